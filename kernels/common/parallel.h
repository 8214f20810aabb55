#pragma once

#include <cstdint>

// One core streams this many bytes in about the time that it takes to wake the others.
constexpr std::int64_t kParallelBytes = 256 << 10;
