description: The classic comparison of layouts, in ten repetitions less the first
kernel: triangles
sizes: {n: 1_000_000, pattern: set}
variants: [aos, soa]
launch: {block: 128}
warmup: 1
repetitions: 9
