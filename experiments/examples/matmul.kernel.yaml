# A kernel in a file of its own, shared by matmul.yaml and matmul-search.yaml.
name: matmul
description: c = a b on row-major float32 matrices
sizes: {m: 2048, n: 2048, k: 2048}
buffers:
  a: {type: float32, shape: [m, k], init: {uniform: [-1, 1]}}
  b: {type: float32, shape: [k, n], init: {uniform: [-1, 1]}}
  c: {type: float32, shape: [m, n], role: out}
flops: 2 * m * n * k
reference: [reference]
tolerance: {abs: 1e-4 * rms}  # Sums cancel, so errors scale with the typical element.
variants:
  tiled:
    source: matmul.cu
    block: 16x16
    params: {ROWS: 8, COLUMNS: 8, DEPTH: 8, PADDING: 4, UNROLL: 8, PREFETCH: 1}
    defines:  # the only macros that the source sees
      THREADS_X: block.x
      THREADS_Y: block.y
      ROWS: ROWS
      COLUMNS: COLUMNS
      DEPTH: DEPTH
      PADDING: PADDING
      UNROLL: UNROLL
      PREFETCH: PREFETCH
    where:
      - UNROLL <= DEPTH
      - 4 * DEPTH * (block.y * ROWS + PADDING + block.x * COLUMNS) <= 48Ki  # static shared memory
    steps:
      - launch: matmul_tiled
        args: [m, n, k, a, b, c]
        cover: ["ceil_div(n, COLUMNS)", "ceil_div(m, ROWS)"]
  cublas:
    source: matmul_cublas.cu
    libraries: [cublas]
    setup:  # untimed, once a case
      - {call: open_cublas, args: []}
    steps:
      - {call: matmul_cublas, args: [m, n, k, a, b, c]}
    teardown:
      - {call: close_cublas, args: []}
  reference:
    default: false
    source: matmul_reference.cu
    steps:
      - {launch: matmul_float64, args: [m, n, k, a, b, c], block: 32x8, cover: [n, m]}
