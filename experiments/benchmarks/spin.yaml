# The timer's error is the median less `microseconds`.
description: Times a kernel whose duration is known
kernel:
  name: spin
  sizes: {microseconds: 10}
  let: {nanoseconds: 1000 * microseconds}
  buffers:
    waited: {type: int64, count: 1, role: out}
  reference: [reference]
  variants:
    spin:
      source: spin.cu
      steps:
        - {launch: spin, args: [nanoseconds, waited], block: 1, grid: 1}
    reference:
      default: false
      steps:
        - {fill: waited, value: nanoseconds}
sizes:
  microseconds: [2, 10, 100]
