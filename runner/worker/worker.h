#pragma once

namespace runner {

// A worker's whole life: answers requests until its parent hangs up.
[[noreturn]] void serve();

}  // namespace runner
