#include "run/devices.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "base/log.h"
#include "base/text.h"
#include "worker/bench.h"

namespace runner {
namespace {

constexpr const char* kQueues = "CUDA_DEVICE_MAX_CONNECTIONS";

bool times_single_launches(const Experiment& experiment) {
  return std::ranges::all_of(experiment.selections, [&](const Selection& selection) {
    const Variant& variant = *named(experiment.kernel.variants, selection.name);
    const Steps& timed = variant.lists.timed;
    return variant.device != DeviceKind::kCuda ||
           (timed.size() == 1 && std::holds_alternative<LaunchStep>(timed[0].action));
  });
}

std::vector<size_t> indices_in(const std::string& devices) {
  std::vector<size_t> indices;
  for (const std::string& item : split(devices == "cuda" ? "cuda:0" : devices, ',')) {
    std::string_view number = trim(item);
    if (number.starts_with("cuda:")) number.remove_prefix(std::string_view("cuda:").size());
    size_t index = 0;
    const auto [end, error] = std::from_chars(number.begin(), number.end(), index);
    if (error != std::errc() || end != number.end() || std::ranges::contains(indices, index)) {
      throw InputError(text("'{}' is no choice of devices", devices),
                       "write auto, all, cpu, cuda:0, or a list such as cuda:0,cuda:2");
    }
    indices.push_back(index);
  }
  return indices;
}

}  // namespace

std::vector<DeviceFacts> choose_gpus(const std::string& devices, const std::string& arch,
                                     std::unique_ptr<Child>& worker) {
  if (!arch.empty()) nominal_gpu(arch);
  if (devices == "cpu") return {};
  const bool any = devices == "auto" || devices == "all";
  const std::vector<size_t> indices = any ? std::vector<size_t>{0} : indices_in(devices);
  const std::vector<DeviceFacts> visible = discover_gpus(worker);
  if (visible.empty() && any) {
    log::info("there is no NVIDIA driver here, so this runs on the CPU");
    return {};
  }
  std::vector<DeviceFacts> chosen;
  for (const size_t index : indices) {
    if (index >= visible.size()) {
      throw MachineError(text("there is no cuda:{}: {}", index,
                              visible.empty() ? "this machine has no NVIDIA driver"
                                              : plural(std::ssize(visible), "GPU") + " can be seen"));
    }
    chosen.push_back(visible[index]);
  }
  if (devices == "all") chosen = visible;
  for (DeviceFacts& gpu : chosen) {
    if (!arch.empty()) gpu = emulating(gpu, arch);
  }
  return chosen;
}

std::vector<DeviceFacts> nominal_gpus(const Recipe& recipe) {
  const DeviceFacts gpu = recipe.arch.empty() ? nominal_gpu() : nominal_gpu(recipe.arch);
  return recipe.devices == "cpu" ? std::vector<DeviceFacts>() : std::vector{gpu};
}

QueueLimit::QueueLimit(const Experiment& experiment)
    : is_set_(std::getenv(kQueues) == nullptr && times_single_launches(experiment)) {
  if (is_set_) ::setenv(kQueues, "1", 1);
}

QueueLimit::~QueueLimit() {
  if (is_set_) ::unsetenv(kQueues);
}

}  // namespace runner
