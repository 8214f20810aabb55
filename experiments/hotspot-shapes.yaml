description: The 3D heat stencil on shapes and step counts that suit no tile
kernel: hotspot
sizes:
  # Odd widths
  - {nx: 363, ny: 365, nz: 8, steps: 23}
  - {nx: 1001, ny: 999, nz: 5, steps: 23}
  - {nx: 2047, ny: 2049, nz: 8, steps: 37}
  - {nx: 1023, ny: 1025, nz: 16, steps: 23}
  # Deep
  - {nx: 511, ny: 513, nz: 61, steps: 23}
  - {nx: 101, ny: 103, nz: 107, steps: 29}
  - {nx: 33, ny: 31, nz: 4099, steps: 23}
  # Flat and thin
  - {nx: 1025, ny: 1023, nz: 1, steps: 41}
  - {nx: 4099, ny: 4093, nz: 1, steps: 41}
  - {nx: 3, ny: 1500, nz: 700, steps: 23}
  - {nx: 4000001, ny: 1, nz: 1, steps: 23}
  # Narrow, and long rods
  - {nx: 35, ny: 4000, nz: 21, steps: 23}
  - {nx: 149, ny: 1407, nz: 97, steps: 57}
  - {nx: 16776, ny: 16, nz: 11, steps: 35}
  - {nx: 8323, ny: 19, nz: 21, steps: 31}
  - {nx: 3232, ny: 32, nz: 22, steps: 23}
  # Few steps
  - {nx: 4096, ny: 4096, nz: 8, steps: [1, 2, 3, 7]}
  - {nx: 21, ny: 3678, nz: 47, steps: [1, 2]}
  # Tiny
  - {nx: 1, ny: 1, nz: 1, steps: [1, 7]}
  - {nx: 7, ny: 5, nz: 3, steps: [1, 2, 100]}
  - {nx: 64, ny: 64, nz: 8, steps: [1, 2, 3, 100]}
