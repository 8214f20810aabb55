// Content hashes: XXH3-128 as 32 hexadecimal digits. They detect change and damage, not forgery.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace runner {

std::string hash_text(std::string_view content);
std::string hash_file(const std::filesystem::path& path);

// The seed of the random stream called `name`, independent of those with other names.
uint64_t derive_seed(uint64_t seed, std::string_view name);

}  // namespace runner
