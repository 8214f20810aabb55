description: The baseline, the tuned kernel and CUB up to 12 GiB of vectors
kernel: vector_add
sizes:
  - n: {from: 2**16, to: 2**30, times: 4}
  - n: 2**28 + 3
