// Checks of the built-in kernels that hold on either device. `device` is a value of --device.
#pragma once

#include <string>

#include "support/lab.h"

namespace runner::test {

// Runs each case of an experiment once, and checks that all are verified.
void run_verified(const Sandbox& box, const std::string& experiment, Words options);

void check_odd_sizes(const std::string& device, const std::string& arch = "");
void check_random_sizes(const std::string& device, const std::string& arch = "");
// hotspot's two designs for grids off the chip, whichever of them the estimate would take.
void check_hotspot_off_chip(const std::string& arch = "");
void check_classic_rates(const std::string& device);
void check_rodinia_data(const std::string& device);
void check_reaclib_data(const std::string& device);

}  // namespace runner::test
