name: hotspot
description: Rodinia's 3D chip temperature stencil
sizes: {nx: 512, ny: 512, nz: 8, steps: 120}

let:
  cells: nx * ny * nz
  # The chip: 16 mm square, 0.5 mm thick, of conductivity k, in air at 80 degrees.
  h: 0.0005
  k: 100
  dx: 0.016 / nx
  dy: 0.016 / ny
  dz: h / nz
  Cap: 0.5 * 1.75e6 * h * dx * dy
  Rx: dy / (2 * k * h * dx)
  Ry: dx / (2 * k * h * dy)
  Rz: dz / (k * dx * dy)
  # Rodinia's time step, shortened where a fine grid would diverge.
  dt: min(1.4583334e-7, 0.9 * Cap / (2 / Rx + 2 / Ry + 3 / Rz))
  s: dt / Cap
  cx: s / Rx
  cy: s / Ry
  cz: s / Rz
  c0: 1 - (2 * cx + 2 * cy + 3 * cz)
  ambient: cz * 80
  Index: if(cells < 2**30, 'int32', 'int64')
  # For the defaults of the tuned variants. A tile 128 wide is preferred unless one of 64 overhangs much less.
  short: min(ny, nz)
  default_rows: >-
    if(short == 9, 3, if(short <= 11, 2 - short % 2, if(short <= 21, ceil_div(short, 8), min(4, ceil_div(short, 16)))))
  margins: if(default_rows < 4, 16, 8)
  wide_fits: 9 * ceil_div(max(1, nx - margins), 128 - margins) <= 5 * ceil_div(max(1, nx - margins), 64 - margins)

buffers:
  power: {type: float32, shape: [nz, ny, nx], init: {uniform: [0, 1]}}
  temp: {type: float32, shape: [nz, ny, nx], init: {uniform: [320, 340]}, role: inout}

items: cells * steps
reference: [reference, cpu_reference]
# Rounding grows with the steps: 2e-6 at one, 3e-5 at a hundred. That still tells 99 steps from 100.
tolerance:
  rel: min(1.72e-6 + 2.83e-7 * steps, 0.01)

variants:
  baseline:
    description: One launch a step; a thread walks up a column
    source: baseline.cu
    block: 64x4
    let:
      most_rows: 65535 * block.y
    buffers:
      next: {type: float32, shape: [nz, ny, nx], role: scratch}
    steps:
      - repeat: steps
        swap: [temp, next]
        steps:
          - launch: hotspot_step<Index>
            args: [power, temp, next, nx, ny, nz, c0, cx, cy, cz, s, ambient]
            cover: [nx, "min(ny, most_rows)", "ceil_div(ny, most_rows) * block.z"]
            attributes: {carveout: 0}

  tuned:
    description: Keeps a small grid on the chip, whole or in slabs; streams a large one, several steps a pass
    params:
      # 0 never stays on the chip. 1 takes slabs where they are estimated to be faster, and 2 wherever they fit.
      RESIDENT: if(steps >= 12 or cells <= 4096, 1, 0)
      THREADS: 512 # most threads that a resident tile aims for
      SLAB: min(21 * 1024, max_shared_per_block // 5) # most cells of a slab, for each multiprocessor
      # Off the chip, 0 always streams and 2 always takes one launch a step. 1 chooses by estimate.
      STEPWISE: 1
      # The rest shape the stream. Their defaults fill the registers of eight warps, and up to 64 rows they give
      # a tile the whole short axis, where it needs no margin.
      ROWS: default_rows # rows of a thread
      DEPTH: if(default_rows <= 2, 8, 8 - default_rows) # most steps a pass
      WIDTH: if((short <= 20 or short > 64) and (nx <= 128 or wide_fits), 128, 64) # most cells of a tile along x
      AREA: 4096 # most cells of a tile
      AHEAD: if(short <= 32 and shared_per_sm >= 180 * 1024, 2, 1) # slices in flight
      CHUNKS: 0 # pieces of the streamed axis; 0 fills the device
    where:
      - THREADS >= 2 and SLAB >= 1 and ROWS >= 1 and ROWS <= 8 and DEPTH >= 1 and AHEAD >= 1
      - (WIDTH == 32 or WIDTH == 64 or WIDTH == 128) and AREA >= 4 * WIDTH * ROWS
    # resident.cu's tiling. A patch is a thread's cells: four along x, and patch_y by patch_z.
    choose:
      spare_slabs: [0, if(2 * cells > SLAB * sm_count and long >= 16, 1, 0)]
      width_x: [ideal_x, 2 * ideal_x, max(4, ideal_x // 2)]
      # Either as many multiprocessors as can be, or whole lines of memory.
      threads_x: [ceil_div(sx, 4 * (columns // cuts_y)), 2 ** ceil(log2(ceil_div(sx, 4 * cuts_x)))]
      patch_z: {from: 1, to: min(12, least_z)}
      most_threads: [THREADS // 2, 3 * THREADS // 4, THREADS]
    minimize: if(fits, slab_time, 1e99)
    let:
      # Cut a grid that is too large for the chip into slabs, across its longest axis. Loading a slab costs about
      # as much as ten steps, which is weighed against the margins of a longer pass.
      long: max(nx, ny, nz)
      most_length: min(long, max(4, SLAB * sm_count // (cells // long)))
      whole: most_length == long and spare_slabs == 0
      most_reach: if(whole, steps, min(most_length // 4, round(sqrt(4 * most_length))))
      slab_passes: ceil_div(steps, max(1, most_reach))
      reach: if(whole, 0, ceil_div(steps, max(1, slab_passes)))
      fewest_slabs: ceil_div(long - 2 * reach, most_length - 2 * reach)
      length: ceil_div(long - 2 * reach, fewest_slabs + spare_slabs) + 2 * reach
      slabs: ceil_div(long - 2 * reach, length - 2 * reach)
      sx: if(nx > max(ny, nz), length, nx)
      sy: if(ny >= nx and ny > nz, length, ny)
      sz: if(nz == long, length, nz)
      slab_cells: sx * sy * sz
      # Cut a slab into at most one tile a multiprocessor, with little surface. One block is quickest for a few
      # thousand cells, since it waits for no neighbour.
      share: if(slab_cells <= 4096, slab_cells, max(512, slab_cells / sm_count))
      most_tiles: round(slab_cells / share)
      ideal_z: max(16, cbrt(share), share / (sx * sy), sqrt(share / min(sx, sy)))
      cuts_z: max(1, min(most_tiles, round(sz / ideal_z)))
      columns: most_tiles // cuts_z
      area: share * cuts_z / sz
      ideal_x: 2 ** round(log2(max(4, sqrt(2 * area), area / sy)))
      cuts_x: min(columns, ceil_div(sx, width_x))
      cuts_y: columns // cuts_x
      least_y: ceil_div(sy, cuts_y)
      least_z: ceil_div(sz, cuts_z)
      threads_z: ceil_div(least_z, patch_z)
      patch_y: ceil_div(least_y, max(1, most_threads // (threads_x * threads_z)))
      threads_y: ceil_div(least_y, patch_y)
      tile_threads: threads_x * threads_y * threads_z
      tile_x: 4 * threads_x
      tile_y: patch_y * threads_y
      tile_z: patch_z * threads_z
      tile_count: ceil_div(sx, tile_x) * ceil_div(sy, tile_y) * ceil_div(sz, tile_z)
      # Shared memory interleaves layers where a thread has them all.
      pack: if(sz > patch_z or sz % 2 == 1, 1, if(sz % 4 == 0, 4, 2))
      # Pad rows so that each row of threads starts in the bank after the one where the last ended:
      # patch_y * pitch = threads_x (mod 32). An odd number's seventh power is its inverse.
      twos: if(patch_y % 16 == 0, 16, if(patch_y % 8 == 0, 8, if(patch_y % 4 == 0, 4, 2 - patch_y % 2)))
      bank: max(1, threads_x // twos) * (patch_y // twos % 32) ** 7
      pitch: tile_x + 2 + (bank + 31 * (tile_x + 2)) % max(1, 32 // (twos * pack))
      tile_bytes: 4 * (pitch * (tile_y + 2) + 1) * (tile_z + if(sz > tile_z, 2, 0))
      letters: >-
        if(sx > tile_x, ceil_div(tile_y * tile_z, 3), 0) + if(sy > tile_y, ceil_div(tile_x * tile_z, 3), 0)
        + if(sz > tile_z, ceil_div(tile_x * tile_y, 3), 0)
      patch_quads: patch_y * patch_z
      # Beyond 208 by this estimate the compiler spills too much.
      tile_registers: 8 * patch_quads + 40
      fits: >-
        cells < 2**30 and tile_threads <= max_threads_per_block and tile_bytes <= max_shared_per_block
        and letters <= 8 * tile_threads
        and tile_registers <= min(208, registers_per_sm // (128 * ceil_div(tile_threads, 128)))

      # stream.cu. Stream along z, unless z is short enough to be a tile's rows, or y is much the longer.
      along_y: 2 * nz <= ny or (nz <= ny and nz * WIDTH <= AREA)
      rows: if(along_y, nz, ny)
      slices: if(along_y, ny, nz)
      row_stride: if(along_y, nx * ny, nx)
      slice_stride: if(along_y, nx, nx * ny)
      c_row: if(along_y, cz, cy)
      c_slice: if(along_y, cy, cz)
      patch_rows: min(ROWS, rows)
      # A narrow grid takes the least power of two that holds it.
      lanes: min(WIDTH // 4, 2 ** ceil(log2(ceil_div(nx, 4))))
      # Shared memory may bound the tile's height, and then the depth.
      stage_bytes: 32 * patch_rows * (AHEAD + 1)
      level_bytes: 32 * min(patch_rows, 2)
      most_thread_rows: >-
        min(ceil_div(rows, patch_rows), AREA // (4 * lanes * patch_rows),
        max_shared_per_block // (lanes * (stage_bytes + min(DEPTH, 4) * level_bytes)))
      height: most_thread_rows * patch_rows
      most_depth: >-
        min(DEPTH, 2 * slices, if(height >= rows, DEPTH, max(1, height // 4)), if(nx > 4 * lanes, lanes, DEPTH),
        (max_shared_per_block // (lanes * most_thread_rows) - stage_bytes) // level_bytes)
      # Passes differ by at most one step, so that none is left with a poor remainder.
      passes: ceil_div(steps, most_depth)
      depth: max(1, ceil_div(steps, max(1, passes)))
      shallower: max(1, depth - 1)
      deep_passes: steps - passes * (depth - 1)
      width: 4 * lanes
      # Tiles that share a 32-byte sector of a row store more slowly. That outweighs a wider margin where the grid
      # exceeds the cache, and the rows have no margins too.
      grain: if(nx % 8 == 0 and height >= rows and 12 * cells > l2_bytes, 8, 4)
      margin_x: grain * ceil_div(depth, grain)
      tiles_x: if(nx <= width, 1, ceil_div(nx - 2 * margin_x, width - 2 * margin_x))
      tiles_across: if(height >= rows, 1, ceil_div(rows - 2 * depth, height - 2 * depth))
      thread_rows: ceil_div(ceil_div(rows + 2 * depth * (tiles_across - 1), tiles_across), patch_rows)
      last_rows: min(patch_rows, rows - patch_rows * (thread_rows - 1))
      threads: lanes * thread_rows
      narrow: if(nx < width, 1, 0)
      aligned: if(nx % 4 == 0, 1, 0)
      stream_bytes: threads * (stage_bytes + if(thread_rows > 1, depth * level_bytes, 0))
      # Three registers a cell and level, and room to work.
      registers: min(255, 12 * patch_rows * depth + 24 * patch_rows + 16)
      blocks: >-
        max(1, min(16, registers_per_sm // (128 * registers) * 4 // ceil_div(threads, 32),
        max_threads_per_sm // (32 * ceil_div(threads, 32)), shared_per_sm // (stream_bytes + 1024)))
      # One wave of blocks if it nearly fills the device, or chunks would get short; otherwise up to four.
      slots: blocks * sm_count
      tiles: tiles_x * tiles_across
      waves: if(slots % tiles <= slots // 8, 1, max(1, min(4, slices * tiles // (16 * depth * slots))))
      chunk: min(2**30, ceil_div(slices, if(CHUNKS > 0, CHUNKS, max(1, waves * slots // tiles))))

      # stepwise.cu. A thread takes more cells once the device is full, and two rows where a block has too few.
      thread_cells: max(2, min(8, ceil_div(cells, max_threads_per_sm * sm_count)))
      most_layers: if(nx >= 128 and ny >= 16 and nz > thread_cells, min(4, thread_cells), thread_cells)
      stack: ceil_div(nz, most_layers)
      own_layers: ceil_div(nz, stack)
      own_rows: ceil_div(ny, ceil_div(ny, thread_cells // own_layers))
      plane: nx * ceil_div(ny, own_rows)
      step_block: if(thread_cells == 8, 512, 256)
      bands: ceil_div(plane, 32Ki)
      band: if(bands == 1, plane, step_block * ceil_div(plane, step_block * bands))

      # The busiest multiprocessor's time in each design, in nanoseconds. The factors are fitted on an H100,
      # and the stepwise ones on an H200.
      warps: max(4, ceil_div(tile_threads, 32))
      # Shared memory takes most of a step. No pitch avoids bank conflicts unless `twos` divides threads_x, nor in a
      # warp that spans two layers of threads.
      accesses: (6 * patch_quads + 8 * patch_z + if(sz > patch_z, 8 * patch_y, 0)) * if(pack == 4, 0.9, 1)
      conflicts: if(threads_x % twos == 0, 1, max(2, twos / threads_x))
      access_time: warps * (0.2 + 0.35 * conflicts) + if(threads_z > 1 and threads_x * threads_y % 32 > 0, 0.9, 0)
      step_time: accesses * access_time + 17 * patch_quads * ceil_div(warps, 4) + 1.6 * letters
      slab_time: slabs * (steps * step_time + slab_passes * (11_300 + 275 * patch_quads * warps / min(threads_x, 8)))
      pass_cells: ceil_div(tiles * ceil_div(slices, chunk), sm_count) * threads * 4 * patch_rows * (chunk + 2 * depth)
      cell_time: if(thread_rows > 1, 0.25, 0.14) + if(aligned, 0, 0.076) + 0.35 / lanes
      stream_time: passes * pass_cells * cell_time + 72 * steps * (chunk + depth)
      stepwise_time: steps * (1000 + if(12 * cells > l2_bytes, 0.5, 0.38) * cells / sm_count)
      # A single step has nothing to keep for the next. On a small grid, starting the stream's passes counts too.
      stepwise: STEPWISE > 1 or (STEPWISE > 0 and (steps == 1 or stepwise_time < stream_time + 1500 * passes))
      on_chip: >-
        RESIDENT > 0 and steps > 0 and fits
        and (slabs == 1 or RESIDENT > 1 or slab_time < if(stepwise, stepwise_time, stream_time))
    buffers:
      next: {type: float32, shape: [nz, ny, nx], role: scratch}
      mail: {type: float32, count: "if(on_chip, 16 * letters * tile_count, 0)", role: scratch}
    steps:
      - if: on_chip
        steps:
          - {if: letters > 0, fill: mail, value: 0}
          - repeat: slab_passes
            index: pass
            swap: [temp, next]
            steps:
              - repeat: slabs
                index: slab
                steps:
                  - launch: hotspot_resident<nx, ny, nz, sx, sy, sz, patch_y, patch_z, threads_x, threads_y,
                      threads_z, pack, pitch>
                    source: resident.cu
                    args: [power, temp, next, mail, (pass * slabs + slab) * reach, (steps + pass) // slab_passes,
                           slab, slabs, reach, c0, cx, cy, cz, s, ambient]
                    block: tile_threads
                    grid: tile_count
                    shared: tile_bytes
                    attributes: {cooperative: letters > 0}
      - if: stepwise and not on_chip
        repeat: steps
        swap: [temp, next]
        steps:
          - launch: hotspot_stepwise<Index, nx, ny, nz, own_rows, own_layers, band>
            source: stepwise.cu
            args: [power, temp, next, c0, cx, cy, cz, s, ambient]
            block: step_block
            cover: bands * band * stack
            attributes: {overlap: cc >= 90, carveout: 0}
      - if: not stepwise and not on_chip
        steps:
          - repeat: deep_passes
            swap: [temp, next]
            steps:
              - &stream
                launch: hotspot_stream<depth, margin_x, depth, lanes, thread_rows, patch_rows, last_rows, AHEAD,
                  blocks, aligned, narrow>
                source: stream.cu
                args: [power, temp, next, nx, rows, row_stride, slices, slice_stride, tiles_x, tiles_across,
                       chunk, c0, cx, c_row, c_slice, s, ambient]
                block: threads
                grid: tiles * ceil_div(slices, chunk)
                shared: stream_bytes
                attributes: {overlap: cc >= 90}
          - repeat: passes - deep_passes
            swap: [temp, next]
            steps:
              - <<: *stream
                launch: hotspot_stream<shallower, margin_x, depth, lanes, thread_rows, patch_rows, last_rows, AHEAD,
                  blocks, aligned, narrow>

  reference:
    description: float64, rounded once at the end
    default: false
    source: reference.cu
    buffers:
      exact: {type: float64, count: cells, role: scratch}
      exact_next: {type: float64, count: cells, role: scratch}
    steps:
      - {launch: "hotspot_convert<float32, float64>", args: [cells, temp, exact], cover: cells, block: 256}
      - repeat: steps
        swap: [exact, exact_next]
        steps:
          - launch: hotspot_reference
            args: [power, exact, exact_next, nx, ny, nz, c0, cx, cy, cz, s, ambient]
            cover: cells
            block: 256
      - {launch: "hotspot_convert<float64, float32>", args: [cells, exact, temp], cover: cells, block: 256}

  cpu:
    description: Threads and vector instructions, several steps a pass through the cache
    device: cpu
    source: cpu.cpp
    params:
      DEPTH: if(short <= 32, 12, 6) # most steps a pass
      CACHE: 2**20 # bytes of cache that a thread's tile may fill
    where: [DEPTH >= 1 and DEPTH <= 64]
    buffers:
      next: {type: float32, shape: [nz, ny, nx], role: scratch}
    let:
      passes: ceil_div(steps, DEPTH)
    steps:
      - repeat: passes
        index: pass
        swap: [temp, next]
        steps:
          - call: hotspot_pass
            args: [power, temp, next, nx, ny, nz, c0, cx, cy, cz, s, ambient, (steps + pass) // passes, CACHE,
                   cpu_threads]

  openmp:
    description: A plain parallel loop, one pass over memory a step
    device: cpu
    default: false
    source: openmp.cpp
    buffers:
      next: {type: float32, shape: [nz, ny, nx], role: scratch}
    steps:
      - repeat: steps
        swap: [temp, next]
        steps:
          - {call: hotspot_step, args: [power, temp, next, nx, ny, nz, c0, cx, cy, cz, s, ambient]}

  cpu_reference:
    description: float64, rounded once at the end
    device: cpu
    default: false
    source: reference.cpp
    buffers:
      exact: {type: float64, count: 2 * cells, role: scratch}
    steps:
      - {call: hotspot_reference, args: [power, temp, exact, nx, ny, nz, c0, cx, cy, cz, s, ambient, steps]}
