#include <algorithm>
#include <cstdint>

namespace {

// A `call` gets a buffer's address, or the address of an integer argument's int64_t.
struct Job {
  explicit Job(void* const* args)
      : rows(*static_cast<const std::int64_t*>(args[0])),
        columns(*static_cast<const std::int64_t*>(args[1])),
        matrix(static_cast<const int*>(args[2])),
        transposed(static_cast<int*>(args[3])) {}

  std::int64_t rows;
  std::int64_t columns;
  const int* matrix;
  int* transposed;
};

}  // namespace

extern "C" int transpose_rows(void* const* args, void*) {
  const Job job(args);
#pragma omp parallel for
  for (std::int64_t y = 0; y < job.rows; ++y) {
    for (std::int64_t x = 0; x < job.columns; ++x)
      job.transposed[x * job.rows + y] = job.matrix[y * job.columns + x];
  }
  return 0;  // Anything else marks the case as a fault.
}

// A tile's cache lines are used whole before they are evicted.
extern "C" int transpose_tiles(void* const* args, void*) {
  const Job job(args);
  const auto tile = *static_cast<const std::int64_t*>(args[4]);
#pragma omp parallel for collapse(2)
  for (std::int64_t top = 0; top < job.rows; top += tile) {
    for (std::int64_t left = 0; left < job.columns; left += tile) {
      for (std::int64_t x = left; x < std::min(left + tile, job.columns); ++x) {
        for (std::int64_t y = top; y < std::min(top + tile, job.rows); ++y) {
          job.transposed[x * job.rows + y] = job.matrix[y * job.columns + x];
        }
      }
    }
  }
  return 0;
}

extern "C" int transpose_reference(void* const* args, void*) {
  const Job job(args);
  for (std::int64_t i = 0; i < job.rows * job.columns; ++i) {
    job.transposed[i] = job.matrix[i % job.rows * job.columns + i / job.rows];
  }
  return 0;
}
