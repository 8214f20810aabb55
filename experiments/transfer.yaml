description: One long copy and many short ones, in every direction
kernel: transfer
sizes:
  - {bytes: 32Mi, copies: 1, direction: [up, down, both], memory: [pageable, pinned]}
  - {bytes: 32Mi, copies: 1, direction: device}
  - {bytes: 4Ki, copies: 1000, direction: [up, down], memory: pageable}
repetitions: 15
