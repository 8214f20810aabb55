description: Vector addition from a size that fits in a cache to one that does not
kernel: vector_add
sizes:
  n: [2**16, 1_000_003, 2**24]
