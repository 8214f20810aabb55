description: The classic round trip of two 4 KiB arrays, with their sum checked
kernel: ../kernels/transfer/round_trip.yaml
sizes: {n: 1024, copies: 10_000}
warmup: 1
repetitions: 5
