# Plain C++ functions, checked and timed as kernels are. On a machine with a GPU, add `--device cpu`.
description: A matrix transpose on the CPU, by rows and by tiles
kernel:
  name: transpose
  sizes: {rows: 2000, columns: 3000}
  buffers:
    matrix: {type: int32, shape: [rows, columns], init: iota}
    transposed: {type: int32, shape: [columns, rows], role: out}
  bytes: 8 * rows * columns
  reference: [reference]
  variants:
    baseline:
      device: cpu
      source: transpose.cpp
      steps:
        - {call: transpose_rows, args: [rows, columns, matrix, transposed]}
    tiled:
      device: cpu
      source: transpose.cpp
      params: {TILE: 32}
      where: TILE >= 1
      steps:  # TILE is an argument, so the whole sweep needs one compile.
        - {call: transpose_tiles, args: [rows, columns, matrix, transposed, TILE]}
    reference:
      default: false
      device: cpu
      source: transpose.cpp
      steps:
        - {call: transpose_reference, args: [rows, columns, matrix, transposed]}
params:
  TILE: {from: 8, to: 256, times: 2}
repetitions: 20
