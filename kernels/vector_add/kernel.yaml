name: vector_add
description: c = a + b in float32, the plainest test of memory bandwidth
sizes: {n: 2**24}
buffers:
  a: {type: float32, count: n, init: {uniform: [-1, 1]}}
  b: {type: float32, count: n, init: {uniform: [-1, 1]}}
  c: {type: float32, count: n, role: out}
bytes: 12 * n
flops: n
items: n
reference: [reference, cpu_reference]
tolerance: {rel: 0, abs: 0}  # A single addition has one correctly rounded result.
variants:
  baseline:
    description: One thread an element
    source: baseline.cu
    where: &flat_block block.y * block.z == 1
    steps:
      - {launch: vector_add, args: [n, a, b, c], cover: n}
  tuned:
    description: 16-byte loads and stores
    source: tuned.cu
    where: *flat_block
    # Bursts of writes pay only once the output overflows the L2 cache, and long ones at four times its size.
    block: "if(n > l2_bytes, 768, 256)"
    params:
      BURST: "if(4 * n > l2_bytes, 1, 0)"
    steps:
      - {launch: vector_add_tuned<BURST>, args: [n, a, b, c], cover: "ceil_div(n, 4)"}
  cub:
    description: CUB's DeviceTransform
    source: cub.cu
    steps:
      - {call: vector_add_cub, args: [n, a, b, c]}
  cpu:
    description: OpenMP threads and vector instructions
    device: cpu
    source: cpu.cpp
    steps:
      - {call: vector_add_cpu, args: [n, a, b, c]}
  reference:
    description: Sums in float64
    default: false
    source: reference.cu
    steps:
      - {launch: vector_add_reference, args: [n, a, b, c], block: 256, grid: 8 * sm_count}
  cpu_reference:
    description: Sums in float64 on one core
    default: false
    device: cpu
    source: reference.cpp
    steps:
      - {call: vector_add_reference, args: [n, a, b, c]}
