#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// memcpy that leaves its target out of this core's cache. A copy engine reads memory much faster than it does
// that cache, and a long copy is spared reading the target before it overwrites it.
inline void copy_past_cache(std::uint8_t* to, const std::uint8_t* from, std::int64_t bytes) {
  std::int64_t done = 0;
#ifdef __SSE2__
  constexpr std::int64_t kLineBytes = 64;
  done = std::min<std::int64_t>(bytes, -reinterpret_cast<std::uintptr_t>(to) % kLineBytes);
  std::memcpy(to, from, done);
  for (; done + kLineBytes <= bytes; done += kLineBytes) {
    const auto* in = reinterpret_cast<const __m128i*>(from + done);
    auto* out = reinterpret_cast<__m128i*>(to + done);
    for (int i = 0; i < 4; ++i) _mm_stream_si128(out + i, _mm_loadu_si128(in + i));
  }
  _mm_sfence();  // Streaming stores are not ordered with the store that announces them.
#endif
  std::memcpy(to + done, from + done, bytes - done);
}
