# One compile serves every case. Run it once to fill the compile cache, then take the wall time.
description: Sweeps 256 launch cases of a vector addition, each verified and stored
kernel: vector_add
sizes:
  n: [1048576, 1198372, 1348168, 1497964, 1647760, 1797556, 1947352, 2097152]
variants: [baseline]
launch:
  block: {from: 32, to: 1024, step: 32}
