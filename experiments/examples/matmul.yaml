description: A tiled matrix product in a few shapes, beside cuBLAS
kernel: matmul.kernel.yaml
launch:
  block: [16x8, 16x16]
params:
  ROWS: [4, 8]
  COLUMNS: [4, 8]
  DEPTH: [8, 16]
