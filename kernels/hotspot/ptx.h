// The instructions that CUDA C++ has no header-free name for, each with its fallback for older devices.
#pragma once

// Starts a copy from global to shared memory. Before sm_80 it is an ordinary load and store.
template <typename Value>
__device__ inline void start_copy(Value* to, const Value* from) {
#if __CUDA_ARCH__ >= 800
  const unsigned address = __cvta_generic_to_shared(to);
  if constexpr (sizeof(Value) == 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(from) : "memory");
#else
  *to = *from;
#endif
}

__device__ inline void end_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all but the latest PENDING groups of this thread's copies.
template <int PENDING>
__device__ inline void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
#endif
}

// A launch with `overlap` may begin before the last one's stores are visible, and must call this first.
__device__ inline void wait_for_previous_launch() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Sixteen bytes that other blocks see whole or not at all, which a float4 access does not promise.
__device__ inline void store_atomic_if(bool wanted, float4* to, float4 value) {
  asm volatile(
      "{.reg .b64 low, high; .reg .b128 all;"
      "mov.b64 low, {%1, %2}; mov.b64 high, {%3, %4}; mov.b128 all, {low, high};"
      ".reg .pred wanted; setp.ne.s32 wanted, %5, 0;"
      "@wanted st.relaxed.gpu.global.b128 [%0], all;}" ::"l"(to),
      "f"(value.x), "f"(value.y), "f"(value.z), "f"(value.w), "r"(int{wanted})
      : "memory");
}

__device__ inline float4 load_atomic(const float4* from) {
  float4 value;
  asm volatile(
      "{.reg .b64 low, high; .reg .b128 all;"
      "ld.relaxed.gpu.global.b128 all, [%4];"
      "mov.b128 {low, high}, all; mov.b64 {%0, %1}, low; mov.b64 {%2, %3}, high;}"
      : "=f"(value.x), "=f"(value.y), "=f"(value.z), "=f"(value.w)
      : "l"(from)
      : "memory");
  return value;
}

// Makes the compiler work a value out here and hold it, rather than move or repeat that work where it is
// used.
template <typename Value>
__device__ inline Value keep(Value value) {
  asm volatile("" : "+r"(reinterpret_cast<unsigned&>(value)));
  return value;
}
