name: round_trip
description: Two pageable arrays copied up many times, added once, and copied down as many times
sizes: {n: 1024, copies: 1000}
buffers:
  a: {type: int32, count: n, memory: pageable, init: {uniform: [-1_000_000, 1_000_000]}, role: inout}
  b: {type: int32, count: n, memory: pageable, init: {uniform: [-1_000_000, 1_000_000]}, role: inout}
bytes: 2 * 2 * 4 * n * copies  # two arrays, both ways
items: 2 * 2 * copies
reference: [reference]
variants:
  baseline:
    description: cudaMemcpy in a loop on each side of one kernel
    source: round_trip.cu
    buffers: &far_side
      far_a: {type: int32, count: n, role: scratch}
      far_b: {type: int32, count: n, role: scratch}
    steps:
      - {call: round_trip, args: [n, copies, a, b, far_a, far_b]}
  cpu:
    description: The same copies within host memory
    device: cpu
    source: round_trip.cpp
    buffers: *far_side
    steps:
      - {call: round_trip, args: [n, copies, a, b, far_a, far_b]}
  reference:
    description: The sum, with no copies
    default: false
    device: cpu
    source: round_trip.cpp
    steps:
      - {call: add_in_place, args: [n, a, b]}
