name: rates
description: Logarithms of nuclear reaction rates from REACLIB fits, for every set and temperature
sizes:
  nsets: "if(has_file(coeff), count(coeff) // 8, 1024)"
  ncells: "if(has_file(temp), count(temp), 4096)"
  memory: device  # or managed
buffers:
  coeff:
    type: float32
    shape: [nsets, 8]
    memory: memory
    init: {call: make_coefficients, source: coefficients.cpp, args: [nsets, coeff, seed]}
  temp: {type: float32, count: ncells, memory: memory, init: {uniform: [1e7, 1e10]}}  # kelvin
  log_rate: {type: float32, shape: [nsets, ncells], memory: memory, role: out}
bytes: 4 * (nsets * ncells + 8 * nsets + ncells)
flops: 14 * nsets * ncells
items: nsets * ncells
reference: [reference, cpu_reference]
# Terms of 4e5 cancel in real fits, so the error scales with the sum of their magnitudes, not the result.
tolerance:
  abs: 8 * 2**-23 * magnitude
variants:
  baseline:
    description: Grid-stride loops that add each term, a powf or logf, atomically
    source: baseline.cu
    block: 1x128x1
    steps:
      - {fill: log_rate, value: 0}
      - launch: rates
        args: [nsets, ncells, coeff, temp, log_rate]
        # The kernel's loops stride over the rest. A thread for every term would spend half of its time
        # entering them, and a grid is at most 65535 blocks high.
        cover: ["min(nsets, 512)", "min(ncells, 65535 * block.y)", 1]
  tuned:
    description: Powers in registers, coefficients in shared memory, aligned 16-byte stores
    source: tuned.cu
    params:
      THREADS: 128
      ROWS: 8
    let:
      # Enough sets to fill whole 128-byte lines, repeated until they make at least eight tiles.
      aligned_sets: "if(ncells % 32 == 0, 1, if(ncells % 8 == 0, 4, if(ncells % 2 == 0, 16, 32)))"
      row_sets: aligned_sets * ceil_div(8 * 4 * THREADS, aligned_sets * ncells)
      column_tiles: ceil_div(min(row_sets, nsets) * ncells, 4 * THREADS)
      tile_sets: ceil_div(4 * THREADS - 1, ncells) + 1
      tile_rows: max(1, min(ROWS, 4 * THREADS // tile_sets))  # Narrow tables need more coefficients a row.
    steps:
      - launch: rates_tuned<THREADS, tile_rows>
        args: [nsets, ncells, row_sets, column_tiles, tile_sets, coeff, temp, log_rate]
        block: THREADS
        grid: column_tiles * ceil_div(nsets, row_sets * tile_rows)
        shared: 16 * (2 * tile_rows + 1) * tile_sets
  cublas:
    description: A table of powers, then a float32 matrix product in cuBLAS
    source: cublas.cu
    libraries: [cublas]
    buffers:
      powers: {type: float32, shape: [8, ncells], role: scratch}
    setup:
      - {call: open_cublas, args: []}
    steps:
      - {call: rates_cublas, args: [nsets, ncells, coeff, temp, powers, log_rate]}
    teardown:
      - {call: close_cublas, args: []}
  cpu:
    description: A table of powers, then OpenMP threads and vector instructions
    device: cpu
    source: cpu.cpp
    buffers:
      powers: {type: float32, shape: [8, ncells], role: scratch}
    steps:
      - {call: rates_cpu, args: [nsets, ncells, coeff, temp, powers, log_rate]}
  reference:
    description: The formula term by term in float64
    default: false
    source: reference.cu
    buffers: &magnitude
      magnitude: {type: float32, shape: [nsets, ncells], role: scratch}
    steps:
      - launch: rates_reference
        args: [nsets, ncells, coeff, temp, log_rate, magnitude]
        block: 256
        grid: 8 * sm_count
  cpu_reference:
    description: The formula term by term in float64, on the CPU
    default: false
    device: cpu
    source: reference.cpp
    buffers: *magnitude
    steps:
      - {call: rates_reference, args: [nsets, ncells, coeff, temp, log_rate, magnitude]}
