#include "gpu/gpu.h"

namespace runner::test {

TEST_CASE("wrong answers, faults and hangs on the GPU leave the other cases ok") {
  if (!has_gpu()) return;
  const Sandbox box;
  write_gpu_lab(box, R"(
__global__ void poke(float* where) { *where += 1; }
__device__ int launches;
__global__ void tires(int n, const float* x, float* y) { if (launches++ < 4) for (int i = 0; i < n; ++i) y[i] = 2 * x[i]; }
)",
                R"(
first: {source: gpu.cu, grid: 8, steps: [*twice]}
nothing: {source: gpu.cu, grid: 1, steps: [{launch: spin, args: [0]}]}
past: {source: gpu.cu, grid: 1, steps: [*twice, {launch: poke, args: [y + n], block: 1}]}
input: {source: gpu.cu, grid: 1, steps: [*twice, {launch: poke, args: [x + 5], block: 1}]}
tires: {source: gpu.cu, grid: 1, steps: [{launch: tires, args: [n, x, y], block: 1}]}
null_write: {source: gpu.cu, grid: 1, steps: [{launch: poke, args: [0]}]}
hangs: {source: gpu.cu, grid: 1, steps: [{launch: spin, args: [3e9], block: 1}]}
last: {source: gpu.cu, grid: resident, steps: [*twice]}
)",
                "repetitions: 6\ntimeout: 1s");
  CHECK(box.runner({"gpu.yaml"}).status == 1);
  CHECK(box.column("SELECT status FROM results ORDER BY case_id") ==
        Words{"ok", "wrong", "wrong", "wrong", "wrong", "fault", "timeout", "ok"});
  CHECK_CONTAINS(of(box, "nothing", "message"), "(never written)");
  CHECK(of(box, "past", "message") == "wrote past the end of 'y'");
  CHECK_CONTAINS(of(box, "null_write", "message"), "ILLEGAL_ADDRESS");
  CHECK(box.column("SELECT DISTINCT timer FROM results WHERE status = 'ok'") == Words{"cupti"});
}

TEST_CASE("what the GPU cannot take is skipped with the limit") {
  if (!has_gpu()) return;
  const Sandbox box;
  write_gpu_lab(box, R"(
__global__ void __launch_bounds__(64) bounded() {}
__global__ void hungry(float* y) {
  float kept[150];
  for (int i = 0; i < 150; ++i) kept[i] = ((volatile float*)y)[i];
  for (int i = 0; i < 150; ++i) ((volatile float*)y)[i] = kept[149 - i];
}
template <int kCount> __global__ void hoards(float* y) { __shared__ volatile float all[kCount]; y[0] = all[threadIdx.x]; }
)",
                R"(
threads: {source: gpu.cu, grid: 1, block: 64x32, steps: [*twice]}
bounds: {source: gpu.cu, grid: 1, steps: [{launch: bounded}]}
registers: {source: gpu.cu, grid: 1, block: 1024, steps: [{launch: hungry, args: [y]}]}
dynamic: {source: gpu.cu, grid: 1, steps: [{<<: *twice, shared: 1Mi}]}
static: {source: gpu.cu, grid: 1, steps: [{launch: hoards<100000>, args: [y]}]}
grid: {source: gpu.cu, grid: 1x70000, steps: [*twice]}
memory: {source: gpu.cu, grid: 1, buffers: {big: {type: uint8, count: memory_bytes - 1Mi, role: scratch}}, steps: [*twice]}
)",
                "");
  CHECK(box.runner({"gpu.yaml"}).status == 3);
  CHECK(box.column("SELECT variant || ': ' || status || ifnull(message, '') FROM results WHERE status != "
                   "'skipped' OR message NOT LIKE '%limit%'") == Words{});
}

TEST_CASE("structs, constants, large shared memory, clusters and tensor maps reach the kernel") {
  if (!has_gpu()) return;
  const Sandbox box;
  write_gpu_lab(box, R"(
#include <stdio.h>
#include <cuda.h>
#include <cuda_fp16.h>
#include <cooperative_groups.h>
struct Job { char factor; double unused[2]; const float* x; int n; };
__global__ void by_struct(Job job, float* y) { const int n = job.n; EACH y[i] = job.factor * job.x[i]; }
namespace ns {
__constant__ float copied[1000];
template <class T, int kFactor> __global__ void constant(int n, float* y) { EACH y[i] = float(T(kFactor)) * copied[i]; }
}
extern "C" __global__ void roomy(int n, const float* x, float* y) {
  extern __shared__ volatile float room[];
  EACH y[i] = room[15000 + threadIdx.x] = 2 * x[i];
  cooperative_groups::this_grid().sync();
}
__global__ void mapped(const __grid_constant__ CUtensorMap map, int n, float* y) {
#if __CUDA_ARCH__ >= 900
  __shared__ alignas(128) float tile[1000];
  __shared__ unsigned long long arrived;
  const unsigned barrier = __cvta_generic_to_shared(&arrived), to = __cvta_generic_to_shared(tile);
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async; mbarrier.arrive.expect_tx.shared.b64 _, [%0], 4000;" ::"r"(barrier));
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, 0}], [%2];"
               ::"r"(to), "l"(&map), "r"(barrier) : "memory");
  for (int done = 0, tries = 0; !done && tries < 100; ++tries)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }" : "=r"(done) : "r"(barrier) : "memory");
  for (int i = 0; i < n; ++i) y[i] = 2 * tile[i];
#endif
}
int main() { puts("not run"); }
)",
                R"(
struct: {source: gpu.cu, grid: 2, steps: [{launch: by_struct, args: [{struct: [2, [0, 0], x, n]}, y]}]}
constant: {source: gpu.cu, setup: [{copy: x, to: {symbol: ns::copied}}], steps: [{launch: ns::constant<half, 2>, args: [n, y], cover: n}]}
roomy: {source: gpu.cu, grid: resident, steps: [{launch: roomy, args: [n, x, y], shared: 62Ki, attributes: {cooperative: true}}]}
cluster: {source: gpu.cu, where: cc >= 90, grid: resident, steps: [{<<: *twice, attributes: {cluster: 2}}]}
mapped:
  source: gpu.cu
  where: cc >= 90
  steps: [{launch: mapped, block: 1, grid: 1, args: [{tensor_map: {buffer: x, shape: [10, 100], box: [10, 100]}}, n, y]}]
)",
                "repetitions: 2");
  const Outcome outcome = box.runner({"gpu.yaml"});
  CHECK_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
  CHECK(box.value("SELECT count(*) >= 3 AND min(verified) AND min(compiler LIKE 'nvcc%') FROM results") ==
        "1");
}

}  // namespace runner::test
