#include "base/hash.h"

#include <xxhash.h>

#include <memory>

#include "base/files.h"
#include "base/text.h"

namespace runner {
namespace {

std::string digits(XXH128_hash_t hash) { return text("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::string hash_text(std::string_view content) {
  return digits(XXH3_128bits(content.data(), content.size()));
}

std::string hash_file(const fs::path& path) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  read_pieces(path,
              [&](std::string_view piece) { XXH3_128bits_update(state.get(), piece.data(), piece.size()); });
  return digits(XXH3_128bits_digest(state.get()));
}

uint64_t derive_seed(uint64_t seed, std::string_view name) {
  return XXH3_64bits_withSeed(name.data(), name.size(), seed);
}

}  // namespace runner
