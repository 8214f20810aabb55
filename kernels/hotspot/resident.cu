// Many steps in one launch, for a grid that fits in the chip's registers, or for one slab of a longer grid.
//
// Tiling: at most one block a multiprocessor, each with a tile of TX x TY x TZ threads. A thread keeps a
// patch of 4 x PY x PZ cells and their power in registers from the first step to the last. In each step it
// publishes the patch in shared memory, and the block mails the tile's faces to its neighbours through L2. A
// letter carries its step's number, so there is no fence and no grid-wide barrier. Most terms are summed
// while the letters travel. Slabs overlap by the steps of a pass, and compute that margin twice.
//
// Limit: shared memory bandwidth and arithmetic in turn, or a letter's latency when tiles are small. The grid
// is read and written once a pass.

#include "ptx.h"
#include "span.h"

// The geometry of a tile, and its layout in shared memory with one layer of ghost cells. Axes are 0 (x) to 2.
template <int NX, int NY, int NZ, int PY, int PZ, int TX, int TY, int TZ, int PACK, int PITCH>
struct Tile {
  static constexpr int THREADS = TX * TY * TZ, W = 4 * TX, H = PY * TY, D = PZ * TZ;
  static constexpr int LAYER = (H + 2) * PITCH | 1;  // odd, which spreads an x face over the banks
  using Cells = float[PZ][PY][4];

  __device__ static constexpr int size(int axis) { return axis == 0 ? NX : axis == 1 ? NY : NZ; }
  __device__ static constexpr int extent(int axis) { return axis == 0 ? W : axis == 1 ? H : D; }
  __device__ static constexpr int patch(int axis) { return axis == 0 ? 4 : axis == 1 ? PY : PZ; }
  __device__ static constexpr int tiles(int axis) { return (size(axis) - 1) / extent(axis) + 1; }
  __device__ static constexpr int block_stride(int axis) {
    return (axis > 0 ? tiles(0) : 1) * (axis > 1 ? tiles(1) : 1);
  }
  __device__ static int tile_at(int axis) { return blockIdx.x / block_stride(axis) % tiles(axis); }
  __device__ static int thread_at(int axis) {
    return axis == 0 ? threadIdx.x % TX : axis == 1 ? threadIdx.x / TX % TY : threadIdx.x / (TX * TY);
  }

  // A row holds every thread's last cell, then every thread's third, and so on. Lanes then meet no bank
  // conflict, and the ghosts at the row's two ends continue the sequences that their readers index.
  // PACK layers are interleaved, so that one access moves that many cells of a column.
  __device__ static constexpr int slot(int x, int y, int z) {
    const int column = x < 0 ? 0 : x == W ? W + 1 : 1 + (3 - x % 4) * TX + x / 4;
    return ((z / PACK + (tiles(2) > 1)) * LAYER + (y + 1) * PITCH + column) * PACK + z % PACK;
  }
  __device__ static constexpr int offset(int x, int y, int z) { return slot(x, y, z) - slot(0, 0, 0); }
  __device__ static constexpr int along(int axis, int distance) {
    return offset(axis == 0 ? distance : 0, axis == 1 ? distance : 0, axis == 2 ? distance : 0);
  }
  // Holds a slot in a register without hiding its alignment from the compiler.
  __device__ static int keep_slot(const int (&at)[3]) {
    return keep(slot(at[0], at[1], at[2]) / PACK) * PACK;
  }

  __device__ static constexpr int face_cells(int axis) { return W * H * D / extent(axis); }
  __device__ static int low_face_slot(int axis, int cell) {
    if (axis == 0) return slot(0, cell / D, cell % D);
    const int row = cell / (W * PACK);
    return (axis == 1 ? slot(-1, 0, row * PACK) : slot(-1, row, 0)) + PACK + cell % (W * PACK);
  }

  // Calls visit(i, j, k) for each cell of a patch. Around the largest body the compiler refuses to unroll
  // many more than 64 turns, which would put the patch in local memory.
  template <int FIRST = 0, int END = 4 * PY * PZ, typename Visit>
  __device__ __forceinline__ static void each_cell(Visit visit) {
    if constexpr (END - FIRST > 64) {
      each_cell<FIRST, (FIRST + END) / 2>(visit);
      each_cell<(FIRST + END) / 2, END>(visit);
    } else {
#pragma unroll
      for (int n = FIRST; n < END; ++n)
        visit(n / PACK % 4, n / (4 * PACK) % PY, n / (4 * PACK * PY) * PACK + n % PACK);
    }
  }

  // Deals the tile's cells to the threads so that loads and stores coalesce. Calls visit(i, j, k, slot, at),
  // where `at` is the cell's place in the slab, or beyond its end.
  template <typename Visit>
  __device__ __forceinline__ static void each_dealt_cell(Visit visit) {
    each_cell([&](int i, int j, int k) {
      const int x = i * TX + thread_at(0), y = j * TY + thread_at(1), z = k * TZ + thread_at(2);
      const int at[3] = {tile_at(0) * W + x, tile_at(1) * H + y, tile_at(2) * D + z};
      visit(i, j, k, slot(x, y, z), at);
    });
  }
};

// Where the cells of a slab, which T tiles, lie in the grid. It is shorter than the grid on at most one axis.
template <typename T, int NX, int NY, int NZ>
struct Slab {
  static constexpr int AXIS = T::size(0) < NX ? 0 : T::size(1) < NY ? 1 : 2;
  static constexpr int LENGTH = AXIS == 0 ? NX : AXIS == 1 ? NY : NZ;

  const Span<int> span;
  const int origin = span.start * (AXIS > 0 ? NX : 1) * (AXIS > 1 ? NY : 1);

  __device__ Slab(int slab, int slabs, int margin)
      : span(T::size(AXIS) < LENGTH ? tile_span(slab, slabs, LENGTH, T::size(AXIS), margin)
                                    : Span<int>{0, 0, LENGTH}) {}

  // Counted from `origin`. Past the slab's end it is that of the nearest cell.
  __device__ static int index(const int (&at)[3]) {
    return (min(at[2], T::size(2) - 1) * NY + min(at[1], T::size(1) - 1)) * NX + min(at[0], T::size(0) - 1);
  }
  __device__ bool stores(const int (&at)[3]) const {
    return at[0] < T::size(0) && at[1] < T::size(1) && at[2] < T::size(2) &&
           span.stores(span.start + at[AXIS]);
  }
};

// One thread's part in passing faces between blocks. A letter is three cells of a face and the step's number.
// A mailbox has the letters of the low and the high face of each axis. Steps use two mailboxes in turn: a
// neighbour cannot post step n + 2 before it has this block's step n + 1, which is posted after step n was
// read.
template <typename T>
struct Courier {
  __device__ static constexpr int letters(int axis) {
    return T::tiles(axis) > 1 ? (T::face_cells(axis) + 2) / 3 : 0;
  }
  __device__ static constexpr int rounds(int axis) { return (letters(axis) + T::THREADS - 1) / T::THREADS; }
  static constexpr int BOX = 2 * (letters(0) + letters(1) + letters(2));
  // An errand is one letter to and from the low neighbour on an axis, and one to and from the high.
  static constexpr int ERRANDS = rounds(0) + rounds(1) + rounds(2);
  static_assert(ERRANDS <= 16);

  __device__ static constexpr int axis_of(int errand) {
    return (errand >= rounds(0)) + (errand >= rounds(0) + rounds(1));
  }
  // The letter that thread 0 takes, counted within its face and within the mailbox.
  __device__ static constexpr int in_face(int errand) {
    const int axis = axis_of(errand);
    return (errand - (axis > 0) * rounds(0) - (axis > 1) * rounds(1)) * T::THREADS;
  }
  __device__ static constexpr int in_box(int errand, int side) {
    const int axis = axis_of(errand);
    return 2 * ((axis > 0) * letters(0) + (axis > 1) * letters(1)) + side * letters(axis) + in_face(errand);
  }

  int slots[ERRANDS + 1][3];  // one spare, since an array cannot be empty
  unsigned active = 0;        // bit 2 * errand + side
  int even_box, odd_box;

  __device__ Courier() {
#pragma unroll
    for (int errand = 0; errand < ERRANDS; ++errand) {
      const int axis = axis_of(errand), letter = in_face(errand) + threadIdx.x;
      const bool exists = letter < letters(axis);
#pragma unroll
      for (int n = 0; n < 3; ++n) {
        // The last letters of a face repeat their first cell for want of others.
        const int cell =
            letter + n * letters(axis) < T::face_cells(axis) ? letter + n * letters(axis) : letter;
        slots[errand][n] = keep(T::low_face_slot(axis, exists ? cell : 0));
      }
      if (exists && T::tile_at(axis) > 0) active |= 1U << 2 * errand;
      if (exists && T::tile_at(axis) < T::tiles(axis) - 1) active |= 2U << 2 * errand;
    }
    active = keep(active);
    even_box = keep(blockIdx.x * BOX + threadIdx.x);
    odd_box = keep(even_box + gridDim.x * BOX);
  }

  __device__ __forceinline__ void send(const float* tile, float4* mail, unsigned step) const {
    // The branch also stops the scheduler from holding these stores back until after the arithmetic.
    if (active == 0) return;
    float4* const box = mail + (step & 1 ? odd_box : even_box);
#pragma unroll
    for (int n = 0; n < 2 * ERRANDS; ++n) {
      const int errand = n / 2, side = n % 2, axis = axis_of(errand);
      const float* face = tile + T::along(axis, side * (T::extent(axis) - 1));
      const int (&slot)[3] = slots[errand];
      store_atomic_if(active >> n & 1,
                      box + (side ? BOX : -BOX) * T::block_stride(axis) + in_box(errand, 1 - side),
                      {face[slot[0]], face[slot[1]], face[slot[2]], __uint_as_float(step)});
    }
  }

  // Fills the tile's ghosts. `meanwhile` runs once, while the first loads are in flight.
  template <typename Work>
  __device__ __forceinline__ void receive(float* tile, const float4* mail, unsigned step,
                                          Work meanwhile) const {
    const float4* const box = mail + (step & 1 ? odd_box : even_box);
    unsigned stale = 0;
#pragma unroll 1
    for (int polls = 0; keep(polls) == 0 || stale != 0; ++polls) {
      // The launch is cooperative, so neighbours are running. Seconds of silence are a fault, not a wait.
      if (polls == 1 << 24) __trap();
      float4 arrived[2 * ERRANDS + 1];
#pragma unroll
      for (int n = 0; n < 2 * ERRANDS; ++n)
        if (active >> n & 1) arrived[n] = load_atomic(box + in_box(n / 2, n % 2));
      if (keep(polls) == 0) meanwhile();
      stale = 0;
#pragma unroll
      for (int n = 0; n < 2 * ERRANDS; ++n) {
        if (!(active >> n & 1)) continue;
        const int axis = axis_of(n / 2);
        float* ghosts = tile + T::along(axis, n % 2 ? T::extent(axis) : -1);
        ghosts[slots[n / 2][0]] = arrived[n].x;
        ghosts[slots[n / 2][1]] = arrived[n].y;
        ghosts[slots[n / 2][2]] = arrived[n].z;
        stale |= __float_as_uint(arrived[n].w) ^ step;
      }
    }
  }
};

// Face 2 * axis is the low one on an axis, and the next is the high one.
enum Face { kWest, kEast, kNorth, kSouth, kBelow, kAbove };

// A thread's cells, and where their neighbours are.
template <typename T>
struct Patch {
  static constexpr bool WHOLE_COLUMN = T::patch(2) >= T::size(2);

  typename T::Cells value, heat;
  int own, across[6];  // slots: the first cell's, and that of the first cell across each face
  bool ghosts[6];      // the cells across the face come from another block
  bool ends[3];        // the grid ends inside the patch

  __device__ Patch() {
    const int first[3] = {4 * T::thread_at(0), T::patch(1) * T::thread_at(1), T::patch(2) * T::thread_at(2)};
    own = T::keep_slot(first);
#pragma unroll
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2, high = face % 2, origin = T::tile_at(axis) * T::extent(axis);
      int at[3] = {first[0], first[1], first[2]};
      at[axis] += high ? T::patch(axis) : -1;
      // On the grid's edge the neighbour is the patch's own outermost cell.
      if (origin + at[axis] < 0 || origin + at[axis] >= T::size(axis)) at[axis] += high ? -1 : 1;
      across[face] = T::keep_slot(at);
      ghosts[face] = T::tiles(axis) > 1 && keep<int>(at[axis] == (high ? T::extent(axis) : -1));
      ends[axis] = origin + first[axis] + T::size(axis) % T::patch(axis) == T::size(axis);
    }
  }

  __device__ __forceinline__ void publish(float* tile) const {
    T::each_cell([&](int i, int j, int k) { tile[own + T::offset(i, j, k)] = value[k][j][i]; });
  }

  // Starts a step: replaces each value with the sum of the terms that the patch has itself.
  __device__ __forceinline__ void sum_own(float c0, float cx, float cy, float cz) {
    constexpr int TOP = T::patch(2) - 1;
    typename T::Cells sum;
    T::each_cell([&](int i, int j, int k) {
      float total = heat[k][j][i];
      if (k > 0 || WHOLE_COLUMN) total += cz * value[max(k - 1, 0)][j][i];
      if (k < TOP || WHOLE_COLUMN) total += cz * value[min(k + 1, TOP)][j][i];
      if (j > 0) total += cy * value[k][j - 1][i];
      if (j < T::patch(1) - 1) total += cy * value[k][j + 1][i];
      if (i > 0) total += cx * value[k][j][i - 1];
      if (i < 3) total += cx * value[k][j][i + 1];
      sum[k][j][i] = total + c0 * value[k][j][i];
    });
    T::each_cell([&](int i, int j, int k) { value[k][j][i] = keep(sum[k][j][i]); });
  }

  __device__ __forceinline__ void add(Face face, float weight, const float* first) {
    T::each_cell([&](int i, int j, int k) {
      int at[3] = {i, j, k};
      if (at[face / 2] != face % 2 * (T::patch(face / 2) - 1)) return;
      at[face / 2] = 0;
      value[k][j][i] += weight * first[T::offset(at[0], at[1], at[2])];
    });
  }

  // The y faces are the largest, and few warps have ghosts across them. The others add theirs before the
  // letters are in; a weight of zero is quicker than a branch around that.
  __device__ __forceinline__ void add_early(const float* tile, float cy) {
    add(kNorth, ghosts[kNorth] ? 0 : cy, tile + (ghosts[kNorth] ? own : across[kNorth]));
    add(kSouth, ghosts[kSouth] ? 0 : cy, tile + (ghosts[kSouth] ? own : across[kSouth]));
  }

  __device__ __forceinline__ void add_late(const float* tile, float cx, float cy, float cz) {
    add(kWest, cx, tile + across[kWest]);
    add(kEast, cx, tile + across[kEast]);
    if (ghosts[kNorth]) add(kNorth, cy, tile + across[kNorth]);
    if (ghosts[kSouth]) add(kSouth, cy, tile + across[kSouth]);
    if (WHOLE_COLUMN) return;
    add(kBelow, cz, tile + across[kBelow]);
    add(kAbove, cz, tile + across[kAbove]);
  }

  // Where the grid ends inside the patch, the first cell beyond it repeats the last one within.
  __device__ __forceinline__ void repeat_edges() {
    T::each_cell([&](int i, int j, int k) {
      if (i > 0 && i == T::size(0) % T::patch(0) && ends[0]) value[k][j][i] = value[k][j][i - 1];
      if (j > 0 && j == T::size(1) % T::patch(1) && ends[1]) value[k][j][i] = value[k][j - 1][i];
      if (k > 0 && k == T::size(2) % T::patch(2) && ends[2]) value[k][j][i] = value[k - 1][j][i];
    });
  }
};

// Takes `steps` steps on one slab of SX x SY x SZ cells. `mail` holds two mailboxes a block, and starts as
// zeros. Earlier launches have numbered their letters up to `earlier_steps` at most. PACK is 1 unless PZ is
// SZ and a multiple of it.
template <int NX, int NY, int NZ, int SX, int SY, int SZ, int PY, int PZ, int TX, int TY, int TZ, int PACK,
          int PITCH>
__global__ void __launch_bounds__(TX * TY * TZ, 1)
    hotspot_resident(const float* power, const float* temp, float* next, float4* mail,
                     long long earlier_steps, long long steps, int slab_at, int slabs, int margin, float c0,
                     float cx, float cy, float cz, float s, float ambient) {
  using T = Tile<SX, SY, SZ, PY, PZ, TX, TY, TZ, PACK, PITCH>;
  extern __shared__ float4 shared[];
  float* const tile = reinterpret_cast<float*>(shared);

  const Slab<T, NX, NY, NZ> slab(slab_at, slabs, margin);
  Patch<T> patch;
  T::each_dealt_cell([&](int i, int j, int k, int, const int (&at)[3]) {
    patch.value[k][j][i] = (temp + slab.origin)[slab.index(at)];
    patch.heat[k][j][i] = s * (power + slab.origin)[slab.index(at)] + ambient;
  });
  const auto hand_to_owners = [&](typename T::Cells& cells) {
    T::each_dealt_cell([&](int i, int j, int k, int slot, const int (&)[3]) { tile[slot] = cells[k][j][i]; });
    __syncthreads();
    T::each_cell([&](int i, int j, int k) { cells[k][j][i] = tile[patch.own + T::offset(i, j, k)]; });
    __syncthreads();
  };
  hand_to_owners(patch.value);
  hand_to_owners(patch.heat);

  const Courier<T> courier;
  for (long long step = earlier_steps + 1;; ++step) {
    patch.publish(tile);
    __syncthreads();
    if (step > earlier_steps + steps) break;
    courier.send(tile, mail, step);
    patch.sum_own(c0, cx, cy, cz);
    courier.receive(tile, mail, step, [&] { patch.add_early(tile, cy); });
    __syncthreads();
    patch.add_late(tile, cx, cy, cz);
    __syncthreads();
    patch.repeat_edges();
  }

  T::each_dealt_cell([&](int, int, int, int slot, const int (&at)[3]) {
    if (slab.stores(at)) (next + slab.origin)[slab.index(at)] = tile[slot];
  });
}
