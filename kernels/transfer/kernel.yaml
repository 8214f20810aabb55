name: transfer
description: Copies between host and device memory
# Copy i takes piece i of `source` to the i-th piece from the end of `target`, so no two can be merged.
sizes:
  bytes: 64Mi  # of each copy
  copies: 1
  direction: up  # up (host to device), down, both (up and down at once) or device (within it)
  memory: pageable  # of the host's buffers: pageable or pinned
let:
  total: bytes * copies
  return_total: "if(direction == 'both', total, 1)"
buffers:
  source:
    type: uint8
    count: total
    memory: "if(direction == 'up' or direction == 'both', memory, 'device')"
    init: {uniform: [0, 255]}
  target:
    type: uint8
    count: total
    memory: "if(direction == 'down', memory, 'device')"
    role: out
  # The way down of `both`. In other directions these are one byte that nothing touches.
  return_source: {type: uint8, count: return_total, init: {uniform: [0, 255]}}
  return_target:
    type: uint8
    count: return_total
    memory: "if(direction == 'both', memory, 'device')"
    init: 0
    role: inout
# Within the device, its memory both reads and writes every byte.
bytes: "if(direction == 'both' or direction == 'device', 2, 1) * total"
items: "if(direction == 'both', 2, 1) * copies"
reference: [reference, cpu_reference]
variants:
  baseline:
    description: One cudaMemcpy a copy
    source: baseline.cu
    defines: &direction {DIRECTION: direction}
    setup:
      - {call: open_baseline, args: []}
    steps:
      - call: transfer_baseline
        args: &job [bytes, copies, source, target, return_source, return_target]
    teardown:
      - {call: close_baseline, args: []}
  staged:
    description: Pageable memory through a ring of pinned chunks, on several threads
    source: staged.cu
    where: memory == 'pageable' and direction != 'device'
    defines: *direction
    options: &openmp [-Xcompiler=-fopenmp]
    params:
      THREADS: min(cpu_threads, 12)
      STREAMS: 1  # for each direction
      # Long chunks cost less each, but the first and the last overlap nothing.
      CHUNK: min(4Mi, 64Ki * ceil(8 * sqrt(max(1, total / 1Mi))))
      RING: 48Mi  # bytes of all the slots: more than the threads' own caches hold
    setup:
      - {call: open_staged, args: [THREADS, STREAMS, "ceil_div(RING, CHUNK)", CHUNK]}
    steps:
      - {call: transfer_staged, args: *job}
    teardown:
      - {call: close_staged, args: []}
  batched:
    description: Many small copies packed into a few kernel launches
    source: batched.cu
    where: direction != 'device'
    defines: *direction
    options: *openmp
    params:
      THREADS: min(cpu_threads, 12)
      STREAMS: 2  # for each direction
      CHUNK: 1Mi
      RING: 48Mi
    setup:
      - {call: open_batched, args: [THREADS, STREAMS, "ceil_div(RING, CHUNK)", CHUNK, "if(memory == 'pageable', 1, 0)"]}
    steps:
      - {call: transfer_batched, args: *job}
    teardown:
      - {call: close_batched, args: []}
  cpu:
    description: memcpy on OpenMP threads, with every buffer in host memory
    device: cpu
    source: cpu.cpp
    defines: *direction
    steps:
      - {call: transfer_cpu, args: *job}
  reference:
    description: The runner's own copy steps
    default: false
    steps:
      - repeat: copies
        index: i
        steps:
          - {copy: source + i * bytes, to: target + (copies - 1 - i) * bytes, count: bytes}
          - if: direction == 'both'
            copy: return_source + i * bytes
            to: return_target + (copies - 1 - i) * bytes
            count: bytes
  cpu_reference:
    description: A loop over bytes on one core
    default: false
    device: cpu
    source: reference.cpp
    steps:
      - {call: reverse_pieces, args: [bytes, copies, source, target]}
      - if: direction == 'both'
        call: reverse_pieces
        args: [bytes, copies, return_source, return_target]
