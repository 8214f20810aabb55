#include <nlohmann/json.hpp>

#include "data/formats.h"
#include "data/types.h"
#include "device/facts.h"
#include "experiment/keys.h"
#include "support/support.h"

namespace runner::test {
namespace {

using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;

Json schema_named(const std::string& file) {
  return Json::parse(read_file(source_folder() / "schema" / file));
}

// Every kind of map that the schemas describe, by the loader's name for it.
std::map<std::string, Json> described_maps() {
  std::map<std::string, Json> maps;
  for (const std::string kind : {"experiment", "kernel"}) {
    const Json& schema = maps[kind] = schema_named(kind + ".schema.json");
    for (const auto& [name, definition] : schema.at("definitions").items()) {
      const std::string known_as = name.ends_with("_step") ? join(split(name, '_'), " ") : name;
      if (definition.contains("properties")) CHECK(maps.emplace(known_as, definition).second);
    }
  }
  return maps;
}

TEST_CASE("the schemas describe the loader's keys and no others") {
  const auto maps = described_maps();
  REQUIRE(join(keys_of(maps), ", ") == join(keys_of(all_keys()), ", "));
  for (const auto& [kind, keys] : all_keys()) {
    Words described;
    for (const auto& [key, property] : maps.at(kind).at("properties").items()) {
      described.push_back(key);
      CHECK(property.contains("description"));
    }
    CHECK(join(described, ", ") == join(keys, ", "));
    CHECK(maps.at(kind).at("additionalProperties") == false);
  }
}

TEST_CASE("the schemas offer the loader's words") {
  const auto maps = described_maps();
  const auto words_at = [&](const std::string& kind, const std::string& pointer) {
    return maps.at(kind).at(Json::json_pointer(pointer)).get<Words>();
  };
  CHECK(words_at("buffer", "/properties/type/anyOf/0/enum") == type_names());
  CHECK(words_at("buffer", "/properties/memory/anyOf/0/enum") == memory_names());
  CHECK(words_at("variant", "/properties/device/enum") == device_kind_names());
  CHECK(words_at("kernel", "/definitions/format/enum") == format_names());
  CHECK(words_at("experiment", "/properties/cache/enum") == cache_names());
  CHECK(join(words_at("experiment", "/properties/timer/enum"), " ") == "auto " + join(timer_names(), " "));
}

TEST_CASE("every reference in the schemas leads somewhere") {
  for (const std::string file : {"experiment.schema.json", "kernel.schema.json"}) {
    const Json leaves = schema_named(file).flatten();
    for (const auto& [path, value] : leaves.items()) {
      if (!path.ends_with("/$ref")) continue;
      const Words parts = split(value.get<std::string>() + "#", '#');
      CHECK_MESSAGE(schema_named(parts[0].empty() ? file : parts[0]).contains(Json::json_pointer(parts[1])),
                    path);
    }
  }
}

}  // namespace
}  // namespace runner::test
