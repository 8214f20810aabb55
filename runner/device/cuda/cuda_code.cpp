#include "device/cuda/cuda_code.h"

#include "base/outcome.h"
#include "base/text.h"
#include "device/functions.h"

namespace runner::cuda {
namespace {

[[noreturn]] void skip(const std::string& reason) { throw CaseError(Status::kSkipped, reason); }

int64_t attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  check(driver().cuFuncGetAttribute(&value, attribute, function), "reading a kernel's attributes");
  return value;
}

CUtensorMap encode(const TensorMap& map) {
  // In the order of Type. The narrow signed integers move as unsigned ones.
  constexpr std::array kTypes = {
      CU_TENSOR_MAP_DATA_TYPE_UINT8,    CU_TENSOR_MAP_DATA_TYPE_UINT16,  CU_TENSOR_MAP_DATA_TYPE_INT32,
      CU_TENSOR_MAP_DATA_TYPE_INT64,    CU_TENSOR_MAP_DATA_TYPE_UINT8,   CU_TENSOR_MAP_DATA_TYPE_UINT16,
      CU_TENSOR_MAP_DATA_TYPE_UINT32,   CU_TENSOR_MAP_DATA_TYPE_UINT64,  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
      CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, CU_TENSOR_MAP_DATA_TYPE_FLOAT64};
  const CUtensorMapDataType type = kTypes[static_cast<size_t>(map.view.type)];
  const int size = size_of(map.view.type);
  const std::vector<cuuint64_t> shape(map.shape.rbegin(), map.shape.rend());
  const std::vector<cuuint32_t> box(map.box.rbegin(), map.box.rend());
  const std::vector<cuuint32_t> steps(shape.size(), 1);
  std::vector<cuuint64_t> strides;
  strides.reserve(shape.size());
  for (const cuuint64_t length : shape) strides.push_back(length * (strides.empty() ? size : strides.back()));
  const auto swizzle =
      static_cast<CUtensorMapSwizzle>(std::min<int64_t>(map.swizzle / 32, CU_TENSOR_MAP_SWIZZLE_128B));

  CUtensorMap encoded;
  const CUresult result = driver().cuTensorMapEncodeTiled(
      &encoded, type, shape.size(), map.view.data, shape.data(), strides.data(), box.data(), steps.data(),
      CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result != CUDA_SUCCESS) {
    skip(
        text("the tensor map is beyond the limits (sm_90, rows and box rows in multiples of 16 bytes, box "
             "sides up to 256): {}",
             describe(result)));
  }
  return encoded;
}

// A launch with nothing left to do but start it. It points into itself, so it stays where it is made.
struct ReadyLaunch {
  CUfunction function = nullptr;
  CUlaunchConfig config{};
  std::vector<CUlaunchAttribute> attributes;
  std::vector<std::string> arguments;
  std::vector<void*> pointers;
  LaunchFacts facts;
};

class CudaCode final : public Code {
 public:
  CudaCode(const Gpu& gpu, Device& device, std::vector<Unit> units, std::vector<Artifact> artifacts)
      : gpu_(gpu), device_(device), units_(std::move(units)), artifacts_(std::move(artifacts)) {}

  std::function<void()> prepare(const Operation& operation) override {
    using Action = std::function<void()>;
    return std::visit(Overloaded{[&](const Launch& launch) -> Action {
                                   return [ready = make_ready(launch)] {
                                     check(driver().cuLaunchKernelEx(&ready->config, ready->function,
                                                                     ready->pointers.data(), nullptr),
                                           "launching");
                                   };
                                 },
                                 [&](const Call& call) -> Action {
                                   return functions_.prepare(call, artifacts_[call.unit], gpu_.stream());
                                 },
                                 [&](const Copy& copy) -> Action {
                                   return [this, to = destination(copy), from = copy.from] {
                                     device_.copy(to, from);
                                   };
                                 },
                                 [&](const Fill& fill) -> Action {
                                   return [this, fill] { device_.fill(fill.view, fill.value); };
                                 }},
                      operation);
  }

  LaunchFacts describe(const Launch& launch) override { return make_ready(launch)->facts; }

 private:
  const Module& module_of(size_t unit) {
    if (!modules_.contains(unit)) modules_.emplace(unit, load_module(artifacts_[unit].image));
    return modules_.at(unit);
  }

  void* destination(const Copy& copy) {
    const auto* variable = std::get_if<Copy::Variable>(&copy.to);
    if (variable == nullptr) return std::get<void*>(copy.to);
    CUdeviceptr address = 0;
    size_t bytes = 0;
    const std::string& symbol = artifacts_[variable->unit].symbols[variable->entry].name;
    check(driver().cuModuleGetGlobal(&address, &bytes, module_of(variable->unit).get(), symbol.c_str()),
          "finding the symbol");
    if (bytes < bytes_of(copy.from)) {
      throw CaseError(Status::kCompileError,
                      text("the copy has {} bytes, and '{}' holds {}", bytes_of(copy.from),
                           units_[variable->unit].entries[variable->entry].name, bytes));
    }
    return pointer_to(address);
  }

  // Holds the launch against the kernel's and the device's limits, and gives how many blocks fit on a
  // multiprocessor.
  int fit(const Launch& launch, CUfunction function, LaunchFacts& facts) const {
    facts.registers = attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS);
    facts.shared_bytes = attribute_of(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + launch.shared;
    if (const int64_t most = attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        volume(launch.block) > most) {
      skip(text(
          "a block of {} has {} threads; at {} registers each, and with any launch bounds, the limit is {}",
          shape_text(launch.block), volume(launch.block), facts.registers, most));
    }
    if (facts.shared_bytes > gpu_.facts().max_shared_per_block) {
      skip(text("a block needs {} bytes of shared memory; the limit is {}", facts.shared_bytes,
                gpu_.facts().max_shared_per_block));
    }
    const auto set = [&](CUfunction_attribute attribute, int64_t value) {
      check(driver().cuFuncSetAttribute(function, attribute, static_cast<int>(value)),
            "setting a kernel's attributes");
    };
    if (launch.shared > attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)) {
      set(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, launch.shared);
    }
    if (launch.carveout) set(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, *launch.carveout);
    if ((launch.cluster || launch.overlap) && gpu_.facts().cc < 90)
      skip("'cluster' and 'overlap' need compute capability 9.0");
    if (launch.cluster && volume(*launch.cluster) > 8)
      set(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);

    int blocks = 0;
    check(driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(
              &blocks, function, static_cast<int>(volume(launch.block)), launch.shared),
          "working out the occupancy");
    if (blocks == 0)
      skip(text("a block of {} at {} registers a thread is beyond a multiprocessor's limit",
                shape_text(launch.block), facts.registers));
    const int64_t warps = (volume(launch.block) + kWarpSize - 1) / kWarpSize;
    facts.occupancy = std::min(1.0, static_cast<double>(blocks * warps * kWarpSize) /
                                        static_cast<double>(gpu_.facts().max_threads_per_sm));
    return blocks;
  }

  static void set_shape(ReadyLaunch& ready, const Dim3& grid) {
    ready.facts.grid = grid;
    std::tie(ready.config.gridDimX, ready.config.gridDimY, ready.config.gridDimZ) = std::tuple_cat(grid);
    std::tie(ready.config.blockDimX, ready.config.blockDimY, ready.config.blockDimZ) =
        std::tuple_cat(ready.facts.block);
  }

  static void add_attributes(const Launch& launch, ReadyLaunch& ready) {
    const auto add = [&](CUlaunchAttributeID id) -> CUlaunchAttributeValue& {
      return ready.attributes.emplace_back(CUlaunchAttribute{.id = id}).value;
    };
    if (launch.cooperative) add(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
    if (launch.overlap)
      add(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION).programmaticStreamSerializationAllowed = 1;
    if (launch.cluster) {
      auto& cluster = add(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim;
      std::tie(cluster.x, cluster.y, cluster.z) = std::tuple_cat(*launch.cluster);
    }
    ready.config.attrs = ready.attributes.data();
    ready.config.numAttrs = ready.attributes.size();
  }

  Dim3 resident_grid(const Launch& launch, ReadyLaunch& ready, int blocks_per_sm) const {
    if (!launch.cluster) return {blocks_per_sm * gpu_.facts().sm_count, 1, 1};
    int clusters = 0;
    set_shape(ready, *launch.cluster);
    check(driver().cuOccupancyMaxActiveClusters(&clusters, ready.function, &ready.config),
          "working out the occupancy");
    if (clusters == 0)
      skip(text("a cluster of {} is beyond the device's limit", shape_text(*launch.cluster)));
    return {clusters * (*launch.cluster)[0], (*launch.cluster)[1], (*launch.cluster)[2]};
  }

  std::shared_ptr<ReadyLaunch> make_ready(const Launch& launch) {
    const Symbol& symbol = artifacts_[launch.unit].symbols[launch.entry];
    auto ready = std::make_shared<ReadyLaunch>();
    ready->function = function_in(module_of(launch.unit), symbol.name);
    ready->facts = {.block = launch.block, .spill_bytes = symbol.spill_bytes};
    const int blocks_per_sm = fit(launch, ready->function, ready->facts);
    ready->config.sharedMemBytes = launch.shared;
    ready->config.hStream = gpu_.stream();
    add_attributes(launch, *ready);

    const Dim3 grid = launch.grid ? *launch.grid : resident_grid(launch, *ready, blocks_per_sm);
    for (size_t axis = 0; axis < 3; ++axis) {
      if (grid[axis] > kLargestGrid[axis] || launch.block[axis] > kLargestBlock[axis]) {
        skip(text("a grid of {} with blocks of {} is beyond the limits of {} and {}", shape_text(grid),
                  shape_text(launch.block), shape_text(kLargestGrid), shape_text(kLargestBlock)));
      }
    }
    set_shape(*ready, grid);

    for (const auto& argument : launch.arguments) {
      ready->arguments.push_back(
          std::visit(Overloaded{[](const std::string& bytes) { return bytes; },
                                [](const TensorMap& map) {
                                  const CUtensorMap encoded = encode(map);
                                  return std::string(reinterpret_cast<const char*>(&encoded), sizeof encoded);
                                }},
                     argument));
    }
    for (std::string& argument : ready->arguments) ready->pointers.push_back(argument.data());
    return ready;
  }

  const Gpu& gpu_;
  Device& device_;
  std::vector<Unit> units_;
  std::vector<Artifact> artifacts_;
  std::map<size_t, Module> modules_;
  Functions functions_;
};

}  // namespace

std::unique_ptr<Code> load_code(const Gpu& gpu, Device& device, std::vector<Unit> units,
                                std::vector<Artifact> artifacts) {
  return std::make_unique<CudaCode>(gpu, device, std::move(units), std::move(artifacts));
}

}  // namespace runner::cuda
