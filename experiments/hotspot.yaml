description: The 3D heat stencil, textbook against tuned
kernel: hotspot
sizes:
  - {nx: 512, ny: 512, nz: 8, steps: 120}
launch:
  block: [64x4, 32x8, 128x2] # only the baseline takes these
