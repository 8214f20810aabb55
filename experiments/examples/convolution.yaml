# Constant memory, dynamic shared memory, and a size that the source sees as a macro.
description: A 2D convolution with its filter in constant memory
kernel:
  name: convolution
  sizes: {width: 4096, height: 4096, taps: 9}  # The filter is taps x taps.
  buffers:
    image: {type: float32, shape: [height + taps - 1, width + taps - 1], init: {uniform: [0, 1]}}
    weights: {type: float32, shape: [taps, taps], init: {normal: [0, 1]}}
    result: {type: float32, shape: [height, width], role: out}
  flops: 2 * taps * taps * width * height
  reference: [reference]
  tolerance: {rel: 1e-5, abs: 1e-4 * rms}
  variants:
    tiled:
      source: convolution.cu
      block: 32x8
      params: {ROWS: 4}
      defines: &taps {TAPS: taps}
      setup:
        - {copy: weights, to: {symbol: filter}}
      steps:
        - launch: convolve<block.x, block.y, ROWS>
          args: [width, height, image, result]
          cover: [width, "ceil_div(height, ROWS)"]
          shared: 4 * (block.x + taps - 1) * (block.y * ROWS + taps - 1)
    reference:
      default: false
      source: convolution.cu
      defines: *taps
      steps:
        - launch: convolve_float64
          args: [width, height, image, weights, result]
          block: 32x8
          cover: [width, height]
launch:
  block: {x: [32, 64, 128], y: [2, 4, 8]}
params:
  ROWS: [2, 4, 8]
where: block.x * block.y <= 512
