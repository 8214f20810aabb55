# 6,108 configurations meet the kernel's conditions. `--set search.strategy=random` gives the comparison.
description: Searches the tiled matrix product's tuning space, trying 5% of it
kernel: matmul.kernel.yaml
sizes: {m: 1024, n: 1024, k: 1024}
variants: [tiled]
launch:
  block: {x: [8, 16, 32], y: [4, 8, 16, 32]}
params:
  ROWS: [1, 2, 4, 8]
  COLUMNS: [1, 2, 4, 8]
  DEPTH: [8, 16, 32]
  PADDING: [0, 4]
  UNROLL: [2, 8, 16]
  PREFETCH: [0, 1]
search: {strategy: guided, budget: 300}
