// The GPU's wall clock in nanoseconds. It ticks every 32 ns on an H100, and about every microsecond on
// older GPUs, where short spins are inexact.
__device__ long long now() {
  long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

// `waited` leaves out the overshoot, so it equals `nanoseconds` exactly if the kernel waited long enough.
__global__ void spin(long long nanoseconds, long long* waited) {
  const long long start = now();
  long long elapsed = 0;
  while (elapsed < nanoseconds) elapsed = now() - start;
  *waited = min(elapsed, nanoseconds);
}
