description: The classic comparison of five block sizes
kernel: vector_add
sizes: {n: 2**20}
variants: [baseline]
launch:
  block: [32, 64, 128, 256, 512]
