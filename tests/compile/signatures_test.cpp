// Launch arguments against the kernels' real signatures, with no GPU.
#include "support/lab.h"

namespace runner::test {
namespace {

constexpr const char* kKernels = R"(
namespace ns {
template <class T, int N> __global__ void add(int n, const T* __restrict__ x) {}
__constant__ float filter[4];
}
typedef unsigned char byte;
enum class Mode { kA, kB };
struct Box { char tag; double low[2]; const float* data; };
extern "C" __global__ void plain(int n, const REAL* x) {}
static __global__ void mixed(byte b, bool flag, Mode mode, float4* x, void* any, double* none) { x->x = ns::filter[1]; }
__global__ void boxed(Box box, int2 pair) {}
)";

constexpr const char* kHostCode =
    "#include <stdio.h>\n#include <vector>\nint main() { printf(\"hello\"); }\n";

Outcome check_steps(const Sandbox& box, const std::string& steps, const std::string& prelude = "") {
  box.write("k.cu", prelude + kKernels);
  box.write("k.yaml", text(R"(kernel:
  sizes: {{n: 8, Real: float32}}
  buffers:
    x: {{type: float32, count: 8, init: 1}}
    d: {{type: float64, count: 8, init: 1}}
    h: {{type: float16, count: 8, init: 1}}
  variants:
    only:
      source: k.cu
      grid: 1
      defines: {{REAL: Real}}
      steps: [{}]
)",
                           steps));
  return box.runner({"check", "k.yaml"});
}

}  // namespace

TEST_CASE("templates, namespaces, C names, structs and constants pass with both compilers") {
  const Sandbox box;
  for (std::string prelude : {std::string(), std::string(kHostCode)}) {
    prelude.insert(0, "#include <cuda_fp16.h>\n");
    const Outcome outcome = check_steps(
        box,
        "{launch: ns::add<half, 2>, args: [n, h]}, {launch: ns::add<Real, n>, args: [n, x + 1]}, {launch: "
        "plain, args: [n, x]}, "
        "{launch: mixed, args: [255, true, 1, x, d, 0]}, {copy: x, count: 4, to: {symbol: ns::filter}}, "
        "{launch: boxed, args: [{struct: [7, [0.5, 1], x]}, {struct: [1, 2]}]}",
        prelude);
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
  }
}

TEST_CASE("a mismatch is refused at its place, showing the signature") {
  const Sandbox box;
  CHECK(check_steps(box, "{launch: plain, args: [n, d]}").err ==
        "k.yaml:12:41: error: the float64 buffer 'd' is given for a float const*\n"
        "        steps: [{launch: plain, args: [n, d]}]\n"
        "                                          ^\n"
        "the kernel is plain(int, float const*)\n");
  for (const auto& [step, problem] :
       {std::pair{"plain, args: [n]", "this launch has 1 argument for 2 parameters"},
        {"plain, args: [2**31, x]", "2147483648 does not fit the parameter's type, int"},
        {"plain, args: [2.5, x]", "2.5 does not fit the parameter's type, int"},
        {"plain, args: [x, x]", "the float32 buffer 'x' is given for a int"},
        {"plain, args: [n, 4]", "which needs a buffer"},
        {"plain, args: [{struct: [1]}, x]", "a struct is given for a int"},
        {"mixed, args: [-1, true, 1, x, d, 0]", "-1 does not fit the parameter's type, unsigned char"},
        {"mixed, args: [1, true, 1, d, d, 0]", "the float64 buffer 'd' is given for a float4*"},
        {"boxed, args: [{struct: [7, [0.5, 1], d]}, {struct: [1, 2]}]",
         "the float64 buffer 'd' is given for a float const*"}}) {
    const Outcome outcome = check_steps(box, text("{{launch: {}}}", step));
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.err, problem);
  }
}

TEST_CASE("a kernel that the source does not have is named") {
  const Outcome outcome = check_steps(Sandbox(), "{launch: plane, args: [n, x]}");
  CHECK(outcome.status == 1);
  CHECK_CONTAINS(outcome.err, "k.cu has no single 'plane'");
}

TEST_CASE("a changed header or architecture recompiles device code") {
  const Sandbox box;
  const std::string prelude = "#include \"limit.h\"\nstatic_assert(__CUDA_ARCH__ >= kLeast);\n";
  box.write("limit.h", "constexpr int kLeast = 800;\n");
  CHECK(check_steps(box, "{launch: plain, args: [n, x]}", "#ifdef __CUDA_ARCH__\n" + prelude + "#endif\n")
            .status == 0);
  CHECK(box.runner({"check", "k.yaml", "--arch", "sm_75"}).status == 1);
  box.write("limit.h", "constexpr int kLeast = 1000;\n");
  CHECK(box.runner({"check", "k.yaml"}).status == 1);
}

}  // namespace runner::test
