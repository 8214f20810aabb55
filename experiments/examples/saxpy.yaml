# The place to start: two kernels from one file, a sweep, and no host code.
description: y += alpha * x, plain and with several elements a thread
kernel:
  name: saxpy
  sizes: {n: 2**24}
  let: {alpha: 1.75}
  buffers:
    x: {type: float32, count: n, init: {uniform: [-1, 1]}}
    y: {type: float32, count: n, init: {uniform: [-1, 1]}, role: inout}  # restored before every sample
  bytes: 12 * n  # gives the GB/s column
  flops: 2 * n
  reference: [reference]  # every case's `y` must match this variant's
  tolerance: {rel: 1e-6, abs: 1e-6}
  variants:
    baseline:
      source: saxpy.cu
      steps:
        - {launch: saxpy, args: [n, alpha, x, y], cover: n}  # enough blocks for n threads
    unrolled:
      source: saxpy.cu
      params: {ITEMS: 4}
      steps:
        - launch: saxpy_unrolled<ITEMS>
          args: [n, alpha, x, y]
          cover: ceil_div(n, ITEMS)
    reference:
      default: false  # used for checking, not timed
      source: saxpy.cu
      steps:
        - {launch: saxpy_float64, args: [n, alpha, x, y], cover: n}
launch:
  block: [128, 256, 512]
params:
  ITEMS: [2, 4, 8]  # applies to `unrolled`, the one variant that takes it
