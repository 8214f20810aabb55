# With `save: {log_rate: log_rate.npy}` the result is
#    21   43.322   69.648   99.920
#    63  109.273  166.302  232.451
#   105  175.224  262.957  364.982
#   147  241.175  359.612  497.513
description: The classic four sets by four cells, in one block and managed memory
kernel: rates
sizes: {nsets: 4, ncells: 4, memory: managed}
inputs:
  coeff: {file: data/rates-classic-coeff.txt, format: text}
  temp: {file: data/rates-classic-temp.txt, format: text}
launch: {block: 4x4x8}
