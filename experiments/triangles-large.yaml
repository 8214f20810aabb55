description: Both layouts on 2.4 GB of triangles, far more than a cache holds
kernel: triangles
sizes:
  - {n: 64Mi, pattern: [set, move]}
  - {n: 2**26 + 1, pattern: set}
