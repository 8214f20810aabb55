# A pipeline of two launches with a scratch buffer between them, a library call, and a CPU reference.
description: The sum of an array in two passes, beside CUB
kernel:
  name: reduction
  sizes: {n: 2**26}
  buffers:
    # Integers must match exactly, so a single lost element is caught.
    values: {type: int32, count: n, init: {uniform: [1, 1_000_000]}}
    total: {type: int64, count: 1, role: out}
  bytes: 4 * n
  reference: [reference]
  variants:
    two_pass:
      source: reduction.cu
      params: {BLOCKS_PER_SM: 8}
      let: {blocks: BLOCKS_PER_SM * sm_count}
      buffers:
        partial: {type: int64, count: blocks, role: scratch}
      steps:  # timed together, gap included
        - {launch: sum_blocks<int>, args: [n, values, partial], grid: blocks}
        - {launch: sum_blocks<long long>, args: [blocks, partial, total], grid: 1, block: 1024}
    cub:
      source: reduction_cub.cu
      setup:  # untimed, once a case
        - {call: allocate_workspace, args: [n, values, total]}
      steps:
        - {call: sum_cub, args: [n, values, total]}
      teardown:
        - {call: free_workspace, args: []}
    reference:
      default: false
      device: cpu
      source: reduction.cpp
      steps:
        - {call: sum_cpu, args: [n, values, total]}
launch:
  block: [256, 512]  # reaches the first launch; the second fixes its own
params:
  BLOCKS_PER_SM: [4, 8, 16]
