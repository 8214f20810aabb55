description: Reaction rates on a square, an odd and a narrow table
kernel: rates
sizes:
  - {nsets: 1024, ncells: 4096}
  - {nsets: 3503, ncells: 1001}
  - {nsets: 82225, ncells: 7}
