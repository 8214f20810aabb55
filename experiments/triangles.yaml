description: Both layouts, written only and then read and written
kernel: triangles
sizes:
  n: [100_003, 2_000_000]
  pattern: [set, move]
