description: Copies from 4 KiB to 1 GiB, and 4096 short ones
kernel: transfer
sizes:
  - {bytes: [4Ki, 1Mi, 1Mi + 3, 256Mi, 256Mi + 3], copies: 1, direction: [up, down], memory: pageable}
  - {bytes: 256Mi, copies: 1, direction: [up, down, both], memory: pinned}
  - {bytes: 1Gi, copies: 1, direction: device}
  - {bytes: [4Ki, 4Ki + 3], copies: 4096, direction: [up, down], memory: pageable}
repetitions: 10
