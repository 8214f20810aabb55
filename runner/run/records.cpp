#include "run/records.h"

#include <nlohmann/json.hpp>

#include "base/embedded.h"
#include "base/process.h"
#include "base/text.h"
#include "device/cpu/cpu_device.h"

namespace runner {
namespace {

using Json = nlohmann::ordered_json;

Json object_of(const Scope& values, const std::vector<Definition>& definitions) {
  Json object = Json::object();
  for (const Definition& definition : definitions) {
    if (values.contains(definition.name))
      std::visit([&](const auto& value) { object[definition.name] = value; }, values.at(definition.name));
  }
  return object;
}

Scope scope_of(const Json& object) {
  Scope values;
  for (const auto& [name, value] : object.items()) {
    values[name] = value.is_string()           ? Value(value.get<std::string>())
                   : value.is_number_integer() ? Value(value.get<int64_t>())
                                               : Value(value.get<double>());
  }
  return values;
}

template <class Read>
auto read_json(const std::string& json, const Read& read) {
  try {
    return read(Json::parse(json));
  } catch (const Json::exception& error) {
    throw InputError(text("a stored case is damaged: {}", error.what()));
  }
}

}  // namespace

DeviceRecord record_of(const DeviceFacts& device) {
  DeviceRecord record{.label = label_of(device),
                      .host = system_names().nodename,
                      .name = device.name,
                      .uuid = device.uuid,
                      .arch = system_names().machine,
                      .driver = device.driver,
                      .processors = device.sm_count,
                      .memory_bytes = device.memory_bytes,
                      .cache_bytes = device.l2_bytes};
  if (device.kind == DeviceKind::kCpu) return record;
  record.arch = text("sm_{}", device.cc);
  record.clock_khz = device.clock_khz;
  record.memory_clock_khz = device.memory_clock_khz;
  record.bus_bits = device.bus_bits;
  if (device.memory_clock_khz > 0)
    record.peak_gb_per_s = 2e-6 * static_cast<double>(device.memory_clock_khz * device.bus_bits) / 8;
  // Fused multiply-adds in float32. Turing and the A100 have half as many lanes as later multiprocessors.
  const int64_t lanes = device.cc <= 80 ? 64 : 128;
  if (!device.emulated)
    record.peak_gflop_per_s = 2e-6 * static_cast<double>(device.clock_khz * device.sm_count * lanes);
  return record;
}

RunRecord record_of(const Experiment& experiment) {
  const utsname system = system_names();
  return {.experiment = experiment.name,
          .description = experiment.description,
          .kernel = experiment.kernel.name,
          .host = system.nodename,
          .cpu = cpu_facts().name,
          .os = text("{} {}", system.sysname, system.release),
          .runner_version = std::string(build_facts().version),
          .runner_commit = std::string(build_facts().commit),
          .seed = experiment.seed,
          .experiment_file = archive_name(experiment.roots, experiment.file)};
}

std::string json_of(const Scope& values, const std::vector<Definition>& definitions) {
  return object_of(values, definitions).dump();
}

std::string declared_json(const Case& chosen, const Variant& variant) {
  Json declared = Json::object();
  if (!chosen.params.empty()) declared["params"] = object_of(chosen.params, variant.params);
  if (chosen.block) declared["block"] = shape_text(*chosen.block);
  if (chosen.grid && chosen.grid->kind == LaunchShape::Kind::kResident) declared["grid"] = "resident";
  if (chosen.grid && chosen.grid->kind == LaunchShape::Kind::kAuto) declared["grid"] = "auto";
  // A grid is kept as it was written, since it may depend on the device.
  for (const Expression& axis : chosen.grid.value_or(LaunchShape{}).axes)
    declared["grid"].push_back(trim(axis.source()));
  return declared.dump();
}

Case case_of(const CaseRecord& record) {
  return read_json(record.declared, [&](const Json& declared) {
    Case chosen{record.ordinal, record.variant, scope_of(declared.value("params", Json::object()))};
    if (declared.contains("block"))
      chosen.block = evaluate_block(block_of({.scalar = declared["block"]}), {});
    if (!declared.contains("grid")) return chosen;
    const Json& grid = declared["grid"];
    Node node{.kind = grid.is_array() ? Node::Kind::kList : Node::Kind::kScalar};
    if (grid.is_array()) {
      for (const Json& axis : grid) node.items.push_back({.scalar = axis});
    } else {
      node.scalar = grid;
    }
    chosen.grid = grid_of(node);
    return chosen;
  });
}

Scope sizes_of(const CaseRecord& record) { return read_json(record.sizes, scope_of); }

}  // namespace runner
