name: triangles
description: Array of structures against structure of arrays, on triangles of nine float32
sizes:
  n: 1_000_000
  pattern: set  # set: vertices become (0,0,0), (1,1,1) and (2,2,2). move: (dx, dy, dz) is added to each.
let: {dx: 0.25, dy: -1.5, dz: 3.0}
buffers:
  triangles: {type: float32, shape: [n, 3, 3], init: {uniform: [-100, 100]}, role: inout}
bytes: "if(pattern == 'move', 72, 36) * n"
items: n
reference: [reference, cpu_reference]
tolerance: {rel: 0, abs: 0}  # A single addition has one correctly rounded result.
variants:
  aos:
    description: The baseline, in which a thread writes its triangle's nine floats
    source: aos.cu
    defines: &pattern {PATTERN: pattern}
    where: &flat_block block.y * block.z == 1
    block: 128
    steps:
      - {launch: triangles_aos, args: [n, dx, dy, dz, triangles], cover: n}
  soa:
    description: Nine arrays, of which a thread writes one element each
    source: soa.cu
    defines: *pattern
    where: *flat_block
    block: 128
    let:
      pitch: 64 * ceil_div(n, 64)  # Aligns each array as an allocation of its own would be.
    buffers:
      arrays: {type: float32, shape: [9, pitch], role: scratch}
    # The untimed conversions let one reference check both layouts.
    before:
      - {launch: split_triangles, args: [n, pitch, triangles, arrays], block: 256, cover: 9 * n}
    steps:
      - {launch: triangles_soa, args: [n, pitch, dx, dy, dz, arrays], cover: n}
    after:
      - {launch: join_triangles, args: [n, pitch, arrays, triangles], block: 256, cover: 9 * n}
  aos_tuned:
    description: The bytes of aos in coalesced 16-byte accesses
    source: aos_tuned.cu
    defines: *pattern
    where: *flat_block
    block: "if(36 * n > l2_bytes, 1024, 256)"  # Large blocks keep accesses closer to address order.
    params: {VECTORS: 1}
    steps:
      - launch: triangles_aos_tuned<VECTORS>
        args: [n, dx, dy, dz, triangles]
        cover: ceil_div(9 * n, 4 * VECTORS)
  cpu:
    description: Array of structures with OpenMP threads and vector instructions
    device: cpu
    source: cpu.cpp
    defines: *pattern
    steps:
      - {call: triangles_cpu, args: [n, dx, dy, dz, triangles]}
  reference:
    description: One coordinate at a time, in float64
    default: false
    source: reference.cu
    defines: *pattern
    steps:
      - {launch: triangles_reference, args: [n, dx, dy, dz, triangles], block: 256, grid: 8 * sm_count}
  cpu_reference:
    description: One coordinate at a time, in float64 on one core
    default: false
    device: cpu
    source: reference.cpp
    defines: *pattern
    steps:
      - {call: triangles_reference, args: [n, dx, dy, dz, triangles]}
