// Every step in one launch, for a grid that fits in the chip's registers.
//
// Tiling: at most one block a multiprocessor, each with a tile of TX x TY x TZ threads. A thread keeps
// 4 x PY x PZ cells and their power in registers from the first step to the last. In each step it publishes
// its cells in shared memory, and the block mails the tile's faces to its neighbours through L2. A letter
// carries its step's number, so there is no fence and no grid-wide barrier. The terms that a thread has in
// its own registers are summed while the letters travel.
//
// Limit: the latency of a letter, then shared memory bandwidth. The grid is read and written once.

#include "ptx.h"

// The geometry of a tile, and its layout in shared memory with one layer of ghost cells.
template <int NX, int NY, int NZ, int PY, int PZ, int TX, int TY, int TZ, int PITCH>
struct Tile {
  static constexpr int THREADS = TX * TY * TZ, W = 4 * TX, H = PY * TY, D = PZ * TZ;

  __device__ static constexpr int size(int axis) { return axis == 0 ? NX : axis == 1 ? NY : NZ; }
  __device__ static constexpr int extent(int axis) { return axis == 0 ? W : axis == 1 ? H : D; }
  __device__ static constexpr int tiles(int axis) { return (size(axis) - 1) / extent(axis) + 1; }
  __device__ static constexpr int block_stride(int axis) {
    return (axis > 0 ? tiles(0) : 1) * (axis > 1 ? tiles(1) : 1);
  }
  __device__ static int place(int axis) { return blockIdx.x / block_stride(axis) % tiles(axis); }

  // A row holds every thread's last cell, then every thread's third, and so on. Lanes then meet no bank
  // conflict, and the ghosts at the row's two ends continue the sequences that their readers index.
  __device__ static constexpr int slot(int x, int y, int z) {
    const int column = x < 0 ? 0 : x == W ? W + 1 : 1 + (3 - x % 4) * TX + x / 4;
    return ((z + (tiles(2) > 1)) * (H + 2) + y + 1) * PITCH + column;
  }
  __device__ static constexpr int offset(int x, int y, int z) { return slot(x, y, z) - slot(0, 0, 0); }
  __device__ static constexpr int along(int axis, int distance) {
    return offset(axis == 0 ? distance : 0, axis == 1 ? distance : 0, axis == 2 ? distance : 0);
  }

  // A letter is three cells of a face and the step. A mailbox has letters for the low and high face of each
  // axis.
  __device__ static constexpr int face_cells(int axis) { return W * H * D / extent(axis); }
  __device__ static constexpr int letters(int axis) {
    return tiles(axis) > 1 ? (face_cells(axis) + 2) / 3 : 0;
  }
  __device__ static constexpr int first_letter(int axis) {
    return 2 * ((axis > 0) * letters(0) + (axis > 1) * letters(1) + (axis > 2) * letters(2));
  }

  // The slot of a cell of the low face, in the order of the slots.
  __device__ static int face_slot(int axis, int cell) {
    if (axis == 0) return slot(0, cell % H, cell / H);
    return (axis == 1 ? slot(-1, 0, cell / W) : slot(-1, cell / W, 0)) + 1 + cell % W;
  }

  template <typename Visit>
  __device__ __forceinline__ static void each_cell(Visit visit) {
#pragma unroll
    for (int n = 0; n < 4 * PY * PZ; ++n) visit(n % 4, n / 4 % PY, n / (4 * PY));
  }

  // Deals the tile's cells to the threads in the order of memory, so that loads and stores coalesce.
  // Past the grid's end the index is that of the nearest cell.
  template <typename Visit>
  __device__ __forceinline__ static void each_dealt_cell(Visit visit) {
    each_cell([&](int i, int j, int k) {
      const int x = i * TX + threadIdx.x % TX, y = j * TY + threadIdx.x / TX % TY;
      const int z = k * TZ + threadIdx.x / (TX * TY);
      const int gx = place(0) * W + x, gy = place(1) * H + y, gz = place(2) * D + z;
      const int index = (min(gz, NZ - 1) * NY + min(gy, NY - 1)) * NX + min(gx, NX - 1);
      visit(i, j, k, slot(x, y, z), index, gx < NX && gy < NY && gz < NZ);
    });
  }
};

// One thread's part in passing faces between blocks. Steps use two mailboxes in turn: a neighbour cannot post
// step n + 2 before it has this block's step n + 1, which is posted after step n was read.
template <typename T>
struct Courier {
  static constexpr int BOX = T::first_letter(3);
  __device__ static constexpr int rounds(int axis) {
    return (T::letters(axis) + T::THREADS - 1) / T::THREADS;
  }
  static constexpr int ERRANDS = rounds(0) + rounds(1) + rounds(2);

  // An errand is one letter to and from the low neighbour on an axis, and one to and from the high.
  int slots[ERRANDS + 1][3];
  unsigned active = 0;  // bit 2 * errand + side

  __device__ static constexpr int axis_of(int errand) {
    return (errand >= rounds(0)) + (errand >= rounds(0) + rounds(1));
  }
  __device__ static constexpr int letter_of(int errand) {
    const int axis = axis_of(errand);
    return (errand - (axis > 0) * rounds(0) - (axis > 1) * rounds(1)) * T::THREADS;
  }
  __device__ static constexpr int address(int errand, int side) {
    return T::first_letter(axis_of(errand)) + side * T::letters(axis_of(errand)) + letter_of(errand);
  }

  __device__ Courier() {
    static_assert(ERRANDS <= 16);
#pragma unroll
    for (int errand = 0; errand < ERRANDS; ++errand) {
      const int axis = axis_of(errand), letter = letter_of(errand) + threadIdx.x;
#pragma unroll
      for (int n = 0; n < 3; ++n) {
        const int cell = letter + n * T::letters(axis);
        // The last letters of a face repeat their first cell for want of others.
        slots[errand][n] =
            keep(T::face_slot(axis, cell < T::face_cells(axis) ? cell : letter % T::face_cells(axis)));
      }
      if (letter >= T::letters(axis)) continue;
      if (T::place(axis) > 0) active |= 1U << 2 * errand;
      if (T::place(axis) < T::tiles(axis) - 1) active |= 2U << 2 * errand;
    }
    active = keep(active);
  }

  __device__ __forceinline__ void send(const float* tile, float4* box, unsigned step) const {
#pragma unroll
    for (int n = 0; n < 2 * ERRANDS; ++n) {
      const int errand = n / 2, side = n % 2, axis = axis_of(errand);
      const float* face = tile + T::along(axis, side * (T::extent(axis) - 1));
      const int(&slot)[3] = slots[errand];
      const float4 letter = {face[slot[0]], face[slot[1]], face[slot[2]], __uint_as_float(step)};
      if (active >> n & 1)
        store_atomic(box + (side ? BOX : -BOX) * T::block_stride(axis) + address(errand, 1 - side), letter);
    }
  }

  __device__ __forceinline__ void receive(float* tile, const float4* box, unsigned step) const {
    unsigned missing = active;
    for (int polls = 0; missing != 0; ++polls) {
      // The launch is cooperative, so neighbours are running. Seconds of silence are a fault, not a wait.
      if (polls == 1 << 24) __trap();
      float4 letters[2 * ERRANDS + 1] = {};
#pragma unroll
      for (int n = 0; n < 2 * ERRANDS; ++n)
        if (missing >> n & 1) letters[n] = load_atomic(box + address(n / 2, n % 2));
#pragma unroll
      for (int n = 0; n < 2 * ERRANDS; ++n) {
        if (!(missing >> n & 1) || __float_as_uint(letters[n].w) != step) continue;
        const int axis = axis_of(n / 2);
        float* ghosts = tile + T::along(axis, n % 2 ? T::extent(axis) : -1);
        ghosts[slots[n / 2][0]] = letters[n].x;
        ghosts[slots[n / 2][1]] = letters[n].y;
        ghosts[slots[n / 2][2]] = letters[n].z;
        missing &= ~(1U << n);
      }
    }
  }
};

// `mail` holds two mailboxes a block, and starts as zeros.
template <int NX, int NY, int NZ, int PY, int PZ, int TX, int TY, int TZ, int PITCH, int RF>
__global__ void __launch_bounds__(TX* TY* TZ, 1)
    hotspot_resident(const float* power, float* temp, float4* mail, long long steps, float c0, float cx,
                     float cy, float cz, float s, float ambient) {
  using T = Tile<NX, NY, NZ, PY, PZ, TX, TY, TZ, PITCH>;
  extern __shared__ float tile[];

  const int tx = 4 * (threadIdx.x % TX), ty = PY * (threadIdx.x / TX % TY),
            tz = PZ * (threadIdx.x / (TX * TY));
  const int x = T::place(0) * T::W + tx, y = T::place(1) * T::H + ty, z = T::place(2) * T::D + tz;
  // On the grid's edge a thread's neighbour is its own outermost cell.
  float* const own = tile + keep(T::slot(tx, ty, tz));
  const float* const west = tile + keep(T::slot(x > 0 ? tx - 1 : tx, ty, tz));
  const float* const east = tile + keep(T::slot(x + 4 < NX ? tx + 4 : tx + 3, ty, tz));
  const float* const north = tile + keep(T::slot(tx, y > 0 ? ty - 1 : ty, tz));
  const float* const south = tile + keep(T::slot(tx, y + PY < NY ? ty + PY : ty + PY - 1, tz));
  const float* const below = tile + keep(T::slot(tx, ty, z > 0 ? tz - 1 : tz));
  const float* const above = tile + keep(T::slot(tx, ty, z + PZ < NZ ? tz + PZ : tz + PZ - 1));
  constexpr bool OWN_COLUMN = PZ >= NZ;

  float value[PZ][PY][4], heat[PZ][PY][4];
  T::each_dealt_cell([&](int i, int j, int k, int, int index, bool) {
    value[k][j][i] = temp[index];
    heat[k][j][i] = s * power[index] + ambient;
  });
  const auto collect = [&](float(&cells)[PZ][PY][4]) {
    T::each_dealt_cell([&](int i, int j, int k, int slot, int, bool) { tile[slot] = cells[k][j][i]; });
    __syncthreads();
    T::each_cell([&](int i, int j, int k) { cells[k][j][i] = own[T::offset(i, j, k)]; });
    __syncthreads();
  };
  collect(value);
  collect(heat);

  const Courier<T> courier;
  const int even_box = keep(blockIdx.x * courier.BOX + threadIdx.x),
            odd_box = keep(even_box + gridDim.x * courier.BOX);
  for (long long step = 1;; ++step) {
    T::each_cell([&](int i, int j, int k) { own[T::offset(i, j, k)] = value[k][j][i]; });
    __syncthreads();
    if (step > steps) break;
    float4* const box = mail + (step & 1 ? odd_box : even_box);
    courier.send(tile, box, step);

    float sum[PZ][PY][4];
    T::each_cell([&](int i, int j, int k) {
      float total = heat[k][j][i];
      if (k > 0 || OWN_COLUMN) total += cz * value[max(k - 1, 0)][j][i];
      if (k < PZ - 1 || OWN_COLUMN) total += cz * value[min(k + 1, PZ - 1)][j][i];
      if (j > 0) total += cy * value[k][j - 1][i];
      if (j < PY - 1) total += cy * value[k][j + 1][i];
      if (i > 0) total += cx * value[k][j][i - 1];
      if (i < 3) total += cx * value[k][j][i + 1];
      sum[k][j][i] = keep(total + c0 * value[k][j][i]);
    });

    if (RF != 1) courier.receive(tile, box, step);
    __syncthreads();
    T::each_cell([&](int i, int j, int k) {
      float total = sum[k][j][i];
      if (i == 0) total += cx * west[T::offset(0, j, k)];
      if (i == 3) total += cx * east[T::offset(0, j, k)];
      if (j == 0) total += cy * north[T::offset(i, 0, k)];
      if (j == PY - 1) total += cy * south[T::offset(i, 0, k)];
      if (k == 0 && !OWN_COLUMN) total += cz * below[T::offset(i, j, 0)];
      if (k == PZ - 1 && !OWN_COLUMN) total += cz * above[T::offset(i, j, 0)];
      // Where the grid ends inside a thread's cells, the first one beyond repeats the last one within.
      if (i > 0 && i == NX % 4 && x + i == NX) total = value[k][j][i - 1];
      if (j > 0 && j == NY % PY && y + j == NY) total = value[k][j - 1][i];
      if (k > 0 && k == NZ % PZ && z + k == NZ) total = value[k - 1][j][i];
      value[k][j][i] = total;
    });
    __syncthreads();
  }

  T::each_dealt_cell([&](int, int, int, int slot, int index, bool inside) {
    if (inside) temp[index] = tile[slot];
  });
}
