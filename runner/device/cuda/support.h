// What the runner's own kernels and the host agree on.
#pragma once

namespace runner::cuda {

// In pinned memory. Gates are numbered from 1.
struct GateState {
  volatile unsigned opened;   // the host has queued the samples up to this gate
  volatile unsigned expired;  // some gate gave up waiting
};

}  // namespace runner::cuda
