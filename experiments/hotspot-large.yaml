description: The 3D heat stencil on grids that fill a large GPU
kernel: hotspot
sizes:
  - {nx: 512, ny: 512, nz: 8, steps: 120}
  - {nx: 1024, ny: 1024, nz: 8, steps: 120}
  - {nx: 4096, ny: 4096, nz: 8, steps: 120}
  - {nx: 512, ny: 512, nz: 512, steps: 120}
