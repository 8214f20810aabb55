#include "data/files.h"

namespace runner {
namespace {

constexpr std::string_view kSet =
    "         p  c12  n13                       madeup    1.00000e+00\n"
    " 1.000000e+00-2.000000e+00-3.000000D+00 4.000000e+00\n"
    "-5.000000e-01 0.000000e+00 7.000000e+05\n";

}  // namespace

TEST_CASE("both versions of REACLIB give eight values a set") {
  const std::string zeros = " 0.000000e+00 0.000000e+00 0.000000e+00\n";
  const std::string padded = join(split(kSet, '\n'), "     \r\n");
  for (const std::string& content :
       {text("4\n\n\n{0}{0}", kSet), text("4\n{0}11\n{0}\n", kSet),
        text("1  \n  \n  \n2\n\n\n{0}{0}3\n\n\n", kSet), text("4\n{1}{1}{0}{0}", kSet, zeros),
        text("\uFEFF4\r\n{0}\n{1}", padded, trim(kSet))}) {
    CHECK(test::values_in(Format::kReaclib, content) ==
          "1 -2 -3 4 -0.5 0 700000 0 1 -2 -3 4 -0.5 0 700000 0");
  }
}

TEST_CASE("a REACLIB file that is cut anywhere within a set is refused with a line") {
  const std::string whole = text("4\n{0}4\n{0}", kSet);
  for (size_t size = whole.size() / 2 + 1; size < whole.size() - 1; ++size) {
    CAPTURE(size);
    const std::string cut = whole.substr(0, size);
    const size_t last_line = split(cut.substr(0, size - 1), '\n').size();
    CHECK_CONTAINS(test::refusal_of(Format::kReaclib, cut), "cut short");
    CHECK_CONTAINS(test::refusal_of(Format::kReaclib, cut), text("data:{}:", last_line));
  }
  CHECK_CONTAINS(test::refusal_of(Format::kReaclib, "1.5\n2.5\n"), "data:1:1: error: expected a chapter");
}

TEST_CASE("real REACLIB files give pynucastro's rates") {
  const fs::path folder = test::data_folder() / "reaclib";
  if (!fs::exists(folder)) return test::skip(folder.string() + " is absent");
  CHECK(examine({folder / "rp-process-lib", Format::kReaclib}, Type::kFloat32) == Shape{3503, 8});
  const std::vector<std::string> rows = split(trim(read_file(folder / "expected.csv")), '\n');
  for (size_t row = 1; row < rows.size(); ++row) {
    const std::vector<std::string> fields = split(rows[row], ',');
    const DataFile file{folder / fields[0], Format::kReaclib};
    const std::vector<Bits> sets = test::elements_of(file, Type::kFloat64, examine(file, Type::kFloat64));
    const double t9 = std::stod(fields[1]) * 1e-9;
    const std::vector<double> terms = {
        1, 1 / t9, 1 / std::cbrt(t9), std::cbrt(t9), t9, std::pow(t9, 5.0 / 3), std::log(t9)};
    double rate = 0;
    for (size_t set = 0; set < sets.size(); set += 8) {
      double exponent = 0;
      for (size_t k = 0; k < terms.size(); ++k) exponent += to_real(Type::kFloat64, sets[set + k]) * terms[k];
      rate += std::exp(exponent);
    }
    CHECK_MESSAGE(std::fabs(rate - std::stod(fields[2])) <= 1e-9 * rate, rows[row]);
  }
}

}  // namespace runner
