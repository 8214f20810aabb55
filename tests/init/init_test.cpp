#include "base/library.h"
#include "support/support.h"

namespace runner::test {
namespace {

bool lacks_toolkit() {
  if (!toolkit_folder()) skip("there is no CUDA Toolkit");
  return !toolkit_folder();
}

// The experiment for `source`, once it has passed `check`.
std::string drafted(const std::string& source) {
  const Sandbox box;
  box.write("k.cu", source);
  const Outcome made = box.runner({"init", "k.cu"});
  REQUIRE_MESSAGE(made.status == 0, made.err);
  const std::string yaml = read_file(box.path("k.yaml"));
  const Outcome checked = box.runner({"check", "k.yaml"});
  CHECK_MESSAGE(checked.status == 0, checked.err, yaml);
  return yaml;
}

constexpr const char* kScale = R"(
typedef double real;
__global__ void scale(int n, real factor, const real* __restrict__ x, real y[]) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = factor * x[i];
})";

TEST_CASE("types come from the compiler, and roles from const") {
  if (lacks_toolkit()) return;
  const std::string yaml = drafted(kScale);
  CHECK_CONTAINS(yaml, "    n: 2**22\n");
  CHECK_CONTAINS(yaml, "    factor: 0.5\n");
  CHECK_CONTAINS(yaml, "x: {type: float64, count: n, init: {uniform: [0, 1]}}\n");
  CHECK_CONTAINS(yaml, "y: {type: float64, count: n, init: {uniform: [0, 1]}, role: inout}\n");
  CHECK_CONTAINS(yaml, "args: [n, factor, x, y]\n          cover: n ");
  CHECK_CONTAINS(yaml, "launch:\n  block: [128, 256, 512]");
}

TEST_CASE("what the comments suggest works once they are taken away") {
  if (lacks_toolkit()) return;
  std::vector<std::string> lines = split(drafted(kScale), '\n');
  for (std::string& line : lines) {
    const size_t mark = line.find("# ");
    const std::string rest = mark == std::string::npos ? "" : line.substr(mark + 2);
    const bool is_key = split(trim(rest), ' ').at(0).contains(":") && !rest.starts_with("bytes");
    if (trim(line).starts_with('#') && is_key) line.erase(mark, 2);
  }
  const Sandbox box;
  box.write("k.cu", kScale);
  box.write("expected.cpp", "extern \"C\" int expected(void* const*, void*) { return 0; }");
  box.write("k.yaml", join(lines, "\n"));
  const Outcome checked = box.runner({"check", "k.yaml", "--set", "kernel.reference=on_cpu"});
  CHECK_MESSAGE(checked.out == "k: 6 cases at 2 sizes on sm_90\n", checked.err);
}

TEST_CASE("a tiled matrix product gets square blocks and room for each matrix") {
  if (lacks_toolkit()) return;
  const std::string yaml = drafted(R"(
__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float part[TILE][TILE];
  const int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
  part[threadIdx.y][threadIdx.x] = a[row * k] * b[column];
  c[row * n + column] = part[0][0];
})");
  CHECK_CONTAINS(yaml, "elements: max(n * m, n * k, m * k)");
  CHECK_CONTAINS(yaml, "TILE: block.x\n");
  CHECK_CONTAINS(yaml, "cover: [n, m]");
  CHECK_CONTAINS(yaml, "block: [8x8, 16x16, 32x32]");
}

TEST_CASE("templates, namespaces, macros and dynamic shared memory") {
  if (lacks_toolkit()) return;
  const std::string yaml = drafted(R"(
#ifndef UNROLL
#define UNROLL 8
#endif
namespace lib::detail {
template <typename T, int BLOCK_SIZE, int ITEMS>
__global__ void __launch_bounds__(256) sum(const T* in, REAL* out, unsigned long long count) {
  extern __shared__ char raw[];
#if FAST
  raw[0] = 0;
#endif
  out[blockIdx.x] = in[blockIdx.x * BLOCK_SIZE * ITEMS + threadIdx.x] * UNROLL + raw[0];
}})");
  CHECK_CONTAINS(yaml, "launch: lib::detail::sum<float32, block.x, ITEMS>\n");
  CHECK_CONTAINS(yaml, "cover: ceil_div(count, ITEMS)");
  for (const char* line :
       {"UNROLL: 8\n", "FAST: 0\n", "REAL: float32\n", "shared: 32Ki", "block: [128, 256]"})
    CHECK_CONTAINS(yaml, line);
}

TEST_CASE("structs are spelt out, and pointers to them count all their numbers") {
  if (lacks_toolkit()) return;
  const std::string yaml = drafted(R"(
struct Grid { int nx, ny, nz; __device__ int cells() const { return nx * ny * nz; } };
typedef struct { Grid grid; float3 origin; float weights[2]; bool wrap; } Setup;
struct Particle { float x, y, z; };
struct Tagged { double mass; int id; };
__global__ void step(Setup setup, Particle* particles, const Tagged* tags, const float4* forces) {
  particles[blockIdx.z * blockDim.z + threadIdx.z].x = tags->mass + forces->w + setup.grid.cells();
})");
  CHECK_CONTAINS(yaml,
                 "args: [{struct: [{struct: [nx, ny, nz]}, {struct: [origin_x, origin_y, origin_z]}, "
                 "{struct: [weights0, weights1]}, wrap]}, particles, tags, forces]");
  CHECK_CONTAINS(yaml, "particles: {type: float32, count: 3 * elements,");
  CHECK_CONTAINS(yaml, "tags: {type: uint8, count: 16 * elements, init: 0}");
  CHECK_CONTAINS(yaml, "forces: {type: float32, count: 4 * elements,");
  CHECK_CONTAINS(yaml, "cover: [nx, ny, nz]");
}

TEST_CASE("integer buffers are safe as indices, and names that are taken give way") {
  if (lacks_toolkit()) return;
  const std::string yaml = drafted(R"(
extern "C" __global__ void gather(int rows, const int* starts, const short* columns, float* cc, int seed, int) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = starts[i]; j < starts[i + 1]; ++j) cc[i] += cc[columns[j]];
})");
  CHECK_CONTAINS(yaml, "starts: {type: int32, count: rows + 1, init: iota}");
  CHECK_CONTAINS(yaml, "columns: {type: int16, count: rows, init: {uniform: [0, largest]}}");
  CHECK_CONTAINS(yaml, "args: [rows, starts, columns, cc_, seed_, arg6]");
}

TEST_CASE("a block or a warp for each row gets just the rows") {
  if (lacks_toolkit()) return;
  CHECK_CONTAINS(drafted("__global__ void k(float* x, int rows, int cols) { x[blockIdx.x * cols] = 0; }"),
                 "cover: rows * block.x ");
  CHECK_CONTAINS(
      drafted(
          "__global__ void k(float* y, int rows) { y[(blockIdx.x * blockDim.x + threadIdx.x) / 32] = 0; }"),
      "cover: rows * 32 ");
}

TEST_CASE("a whole program, whose source fixes its sizes and block") {
  if (lacks_toolkit()) return;
  const std::string yaml = drafted(R"cu(#include <stdio.h>
#define WIDTH (2 * 256)
const int kHeight = 128;
constexpr int TILE = 8;
// __global__ void in_comment(int n) {}
#if 0
__global__ void dead(int n) {}
#endif
__global__ void clear(unsigned char* image);
__global__ void clear(unsigned char* image) {
  const int y = blockIdx.y * TILE + threadIdx.y;
  if (y < kHeight) image[y * WIDTH + blockIdx.x * TILE + threadIdx.x] = '}';
}
int main() { puts("__global__ void in_text() {"); }
)cu");
  for (const char* line : {"WIDTH: 512 ", "kHeight: 128 ", "block: 8x8 ", "cover: [WIDTH, kHeight]"})
    CHECK_CONTAINS(yaml, line);
  CHECK(!yaml.contains("\nlaunch:"));
}

TEST_CASE("kernels with the same parameters become variants, and --kernel reaches the others") {
  if (lacks_toolkit()) return;
  const Sandbox box;
  box.write("it's here/k.cu", R"(
__global__ void fast(float* x, int n) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void other(int* y) { y[threadIdx.x] = 1; }
__global__ void naive(float* x, int n) { x[blockIdx.x * 64 + threadIdx.x] = 1; })");
  const Outcome made = box.runner({"init", "it's here/k.cu", "-o", "new/a.yaml"});
  CHECK_CONTAINS(made.out, "Wrote new/a.yaml for fast, naive.\nNot in it: other.");
  CHECK_CONTAINS(read_file(box.path("new/a.yaml")), "# reference: [naive]");
  CHECK(box.runner({"check", "new/a.yaml"}).out == "a: 4 cases at 1 size on sm_90\n");
  CHECK_CONTAINS(box.runner({"init", "it's here/k.cu", "--kernel", "other"}).out,
                 "Wrote it's here/k.yaml for other.");
  CHECK_CONTAINS(box.runner({"init", "it's here/k.cu", "--kernel", "naiv", "-o", "b.yaml"}).err,
                 "did you mean 'naive'?");
}

TEST_CASE("init refuses without writing or replacing anything") {
  const Sandbox box;
  const auto refused = [&](const std::string& source, const std::string& why) {
    box.write("k.cu", source);
    const Outcome outcome = box.runner({"init", "k.cu"});
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.err, why);
  };
  for (const char* source :
       {"", "int main() {}", "__global__ void k(int n);", "/* {", "R\"x(", "struct A { int"})
    refused(source, "k.cu defines no __global__ function");
  if (!lacks_toolkit()) {
    refused("__global__ void k(float** rows) {}", "there is no way to make up 'rows', a float**");
    refused("__global__ void k(float* x) { x[0] = missing(1); }", "\"missing\" is undefined");
  }
  CHECK(!fs::exists(box.path("k.yaml")));
  box.write("k.yaml", "mine");
  refused(kScale, "k.yaml exists already");
  CHECK(read_file(box.path("k.yaml")) == "mine");
}

}  // namespace
}  // namespace runner::test
