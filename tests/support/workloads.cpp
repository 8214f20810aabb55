#include "support/workloads.h"

#include <array>
#include <cmath>
#include <numeric>
#include <sstream>

#include "support/dice.h"

namespace runner::test {
namespace {

std::vector<double> numbers_in(const fs::path& file) {
  std::istringstream words(read_file(file));
  std::vector<double> numbers;
  for (double number = 0; words >> number;) numbers.push_back(number);
  return numbers;
}

Words options_for(const std::string& device, const std::string& arch) {
  return arch.empty() ? Words{"--device", device} : Words{"--device", device, "--arch", arch};
}

constexpr int64_t kMostElements = 1 << 23;

std::string random_vector_add(Dice& dice) { return text("n: {}", dice.magnitude(kMostElements)); }

std::string random_triangles(Dice& dice) {
  return text("n: {}, pattern: [set, move]", dice.magnitude(kMostElements / 9));
}

std::string random_rates(Dice& dice) {
  const int64_t sets = dice.magnitude(4096);
  return text("nsets: {}, ncells: {}", sets, dice.magnitude(kMostElements / 8 / sets));
}

std::string random_transfer(Dice& dice) {
  const int64_t copies = dice.magnitude(64);
  return text("bytes: {}, copies: {}, direction: [up, down, both, device], memory: [pageable, pinned]",
              dice.magnitude(8 * kMostElements / copies), copies);
}

std::string random_hotspot(Dice& dice) {
  std::array<int64_t, 3> sides = {dice.magnitude(256), dice.magnitude(256)};
  sides[2] = 1 + kMostElements / dice.magnitude(4096) / (sides[0] * sides[1]);
  std::swap(sides[2], sides[dice.roll(0, 2)]);
  return text("nx: {}, ny: {}, nz: {}, steps: {}", sides[0], sides[1], sides[2], dice.roll(1, 40));
}

}  // namespace

void run_verified(const Sandbox& box, const std::string& experiment, Words options) {
  box.write("work.yaml", experiment + "repetitions: 1\nwarmup: 0\ntimeout: 5min\n");
  options.insert(options.begin(), "work.yaml");
  const Outcome outcome = box.runner(options);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
  CHECK_MESSAGE(box.value("SELECT count(*) FROM results WHERE NOT verified") == "0", outcome.out);
}

void check_odd_sizes(const std::string& device, const std::string& arch) {
  for (const char* experiment :
       {"kernel: vector_add\nsizes: {n: [1, 3, 1025, 100003]}\n",
        "kernel: triangles\nsizes: {n: [1, 7, 10007], pattern: [set, move]}\n",
        "kernel: rates\nsizes: {nsets: [1, 37], ncells: [1, 6, 1001]}\n",
        "kernel: transfer\nsizes: {bytes: [1, 300001], copies: [1, 3], direction: "
        "[up, down, both, device], memory: [pageable, pinned]}\n",
        "kernel: hotspot\nsizes:\n- {nx: 1, ny: 1, nz: 1, steps: [0, 1]}\n- {nx: "
        "67, ny: 35, nz: [1, 5], steps: [1, 13]}\n"
        "- {nx: 131, ny: 33, nz: 61, steps: 7}\n- {nx: 69, ny: 151, nz: 71, steps: 7}\n"}) {
    run_verified(Sandbox(), experiment, options_for(device, arch));
  }
}

void check_random_sizes(const std::string& device, const std::string& arch) {
  Dice dice(1);
  for (const auto& [kernel, random_size] :
       {std::pair{"vector_add", &random_vector_add}, std::pair{"triangles", &random_triangles},
        std::pair{"rates", &random_rates}, std::pair{"transfer", &random_transfer},
        std::pair{"hotspot", &random_hotspot}}) {
    std::string experiment = text("kernel: {}\nseed: {}\nsizes:\n", kernel, dice.roll(2, 1'000'000));
    for (int size = 0; size < 24; ++size) experiment += text("- {{{}}}\n", random_size(dice));
    run_verified(Sandbox(), experiment, options_for(device, arch));
  }
}

void check_hotspot_off_chip(const std::string& arch) {
  Dice dice(2);
  std::string experiment = R"(kernel: hotspot
variants: [tuned]
params: {RESIDENT: 0, STEPWISE: [0, 2]}
sizes:
- {nx: [1, 2], ny: [1, 2], nz: [1, 2], steps: 3}
- {nx: 67, ny: 35, nz: [1, 5], steps: 1}
- {nx: 131, ny: 33, nz: 61, steps: 7}
- {nx: 69, ny: 151, nz: 71, steps: 7}
- {nx: 1000, ny: l2_bytes // 40000, nz: [5, 61], steps: [1, 3, 7]}
)";
  for (int size = 0; size < 24; ++size) experiment += text("- {{{}}}\n", random_hotspot(dice));
  const Sandbox box;
  run_verified(box, experiment, options_for("cuda:0", arch));
  CHECK(box.value("SELECT count(*) FROM results") == "84");
}

void check_classic_rates(const std::string& device) {
  const Sandbox box;
  const Outcome outcome = box.runner({source_folder() / "experiments/rates-classic.yaml", "--device", device,
                                      "--set", "save.log_rate=" + box.path("rates.txt").string()});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const std::vector<double> expected = {21,  43.322,  69.648,  99.920,  63,  109.273, 166.302, 232.451,
                                        105, 175.224, 262.957, 364.982, 147, 241.175, 359.612, 497.513};
  CHECK(std::ranges::equal(numbers_in(box.path("rates.txt")), expected,
                           [](double a, double b) { return std::abs(a - b) < 1e-3; }));
}

void check_rodinia_data(const std::string& device) {
  const fs::path data = data_folder() / "hotspot";
  if (!fs::exists(data)) return skip("Rodinia's inputs are not in " + data.string());
  const Sandbox box;
  run_verified(
      box,
      text(
          "kernel: hotspot\nsizes: {{nx: 64, ny: 64, nz: 8, steps: 100}}\nsave: {{temp: temp.txt}}\ninputs:\n"
          "  power: {{file: '{0}/power_64x8', format: rodinia}}\n  temp: {{file: '{0}/temp_64x8', format: "
          "rodinia}}\n",
          data.string()),
      {"--device", device});
  const std::vector<double> cells = numbers_in(box.path("temp.txt"));
  REQUIRE(cells.size() == 32768);
  CHECK(std::abs(cells[0] - 322.206) < 0.01);
  CHECK(std::abs(std::accumulate(cells.begin(), cells.end(), 0.0) / 32768 - 317.259) < 0.01);
}

void check_reaclib_data(const std::string& device) {
  const fs::path data = data_folder() / "reaclib";
  if (!fs::exists(data)) return skip("the REACLIB fits are not in " + data.string());
  const Sandbox box;
  const auto log_rates = [&](const std::string& fits, const std::string& kelvin) {
    box.write("kelvin.txt", kelvin);
    run_verified(box,
                 text("kernel: rates\nsave: {{log_rate: out.txt}}\ninputs: {{temp: kelvin.txt, coeff: "
                      "{{file: '{}', format: reaclib}}}}\n",
                      (data / fits).string()),
                 {"--device", device});
    return numbers_in(box.path("out.txt"));
  };
  CHECK(log_rates("rp-process-lib", "1e7 1e8 1e9 1e10").size() == size_t{3503} * 4);

  // Rows of file, kelvin and rate, four temperatures to a file.
  const Words lines = split(trim(read_file(data / "expected.csv")), '\n');
  for (size_t row = 1; row + 4 <= lines.size(); row += 4) {
    std::string kelvin;
    for (size_t i = 0; i < 4; ++i) kelvin += split(lines[row + i], ',')[1] + " ";
    const std::vector<double> logs = log_rates(split(lines[row], ',')[0], kelvin);
    for (size_t i = 0; i < 4; ++i) {
      double rate = 0;
      for (size_t set = i; set < logs.size(); set += 4) rate += std::exp(logs[set]);
      CHECK_MESSAGE(std::abs(rate / std::stod(split(lines[row + i], ',')[2]) - 1) < 2e-3, lines[row + i]);
    }
  }
}

}  // namespace runner::test
