# Every case is a compile of its own. Run it with an empty compile cache and take the wall time.
description: Tunes 256 compile-time configurations of a vector addition, each verified
kernel:
  name: tunable_add
  sizes: {n: 2**22}
  buffers:
    a: {type: float32, count: n, init: {uniform: [-1, 1]}}
    b: {type: float32, count: n, init: {uniform: [-1, 1]}}
    c: {type: float32, count: n, role: out}
  bytes: 12 * n
  reference: [reference]
  variants:
    tunable:
      source: tune.cu
      params: {ITEMS: 1, UNROLL: 1}
      defines: {BLOCK: block.x, ITEMS: ITEMS, UNROLL: UNROLL}
      steps:
        - {launch: tunable_add, args: [n, a, b, c], cover: "ceil_div(n, ITEMS)"}
    reference:
      default: false
      source: ../../kernels/vector_add/baseline.cu
      steps:
        - {launch: vector_add, args: [n, a, b, c], block: 256, cover: n}
launch:
  block: {from: 64, to: 1024, step: 64}
params:
  ITEMS: {from: 1, to: 8, step: 1}
  UNROLL: [1, 8]
repetitions: 7  # Kernel Tuner's default
