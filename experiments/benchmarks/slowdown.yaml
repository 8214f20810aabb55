# With --set kernel.let.work=1.05 the same case, on the same inputs, does 5% more: what `compare` must catch.
description: A vector addition that can be slowed by a known share
kernel:
  name: slowed_add
  sizes: {n: 2**24}
  let: {work: 1}
  buffers:
    a: {type: float32, count: 2 * n, init: {uniform: [-1, 1]}}
    b: {type: float32, count: 2 * n, init: {uniform: [-1, 1]}}
    c: {type: float32, count: 2 * n, role: scratch}
  variants:
    baseline:
      source: ../../kernels/vector_add/baseline.cu
      let: {done: int(n * work)}
      steps:
        - {launch: vector_add, args: [done, a, b, c], cover: done}
