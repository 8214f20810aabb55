description: Reaction rates on a 2 GiB table, with the baseline in three block shapes
kernel: rates
sizes:
  - {nsets: 8192, ncells: 65536}
  - {nsets: 8191, ncells: 65537}
launch:
  block: [1x128x1, 1x32x8, 4x4x8]
repetitions: 10
