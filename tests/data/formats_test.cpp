#include <rapidcheck.h>

#include <numeric>

#include "data/files.h"

namespace runner {

TEST_CASE("only well-known endings give a format") {
  CHECK(format_of_ending("a.b/C.NPY") == Format::kNpy);
  CHECK(format_of_ending("a.bin") == Format::kRaw);
  CHECK(format_of_ending("a.tsv") == Format::kText);
  CHECK_FALSE(format_of_ending("a.dat"));
}

TEST_CASE("whatever is saved reads back bit for bit") {
  const test::Sandbox sandbox;
  CHECK(rc::check([&](Bits seed) {
    const auto between = [](int least, int end) {
      return *rc::gen::resize(100, rc::gen::inRange(least, end));
    };
    const auto type = static_cast<Type>(between(0, 12));
    const DataFile file{sandbox.path(*rc::gen::element("a.csv", "a.tsv", "a")),
                        static_cast<Format>(between(0, 4))};
    const Shape shape = {between(1, 4), between(1, 4), between(1, 5)};
    std::vector<Bits> elements;
    while (std::ssize(elements) < shape[0] * shape[1] * shape[2]) {
      const Bits element = random_bits(seed++, 0) >> (64 - 8 * size_of(type));
      if (!std::isnan(to_real(type, element))) elements.push_back(element);  // text drops a NaN's payload
    }
    test::save(file, type, shape, elements);
    RC_ASSERT(examine(file, type) == (file.format == Format::kNpy ? shape : Shape{std::ssize(elements)}));
    RC_ASSERT(test::elements_of(file, type, shape) == elements);
  }));
}

TEST_CASE("numbers with decimal commas are refused, whatever parts them") {
  CHECK(rc::check([] {
    const char* gap = *rc::gen::element("\n", " ", "\t", ";", "; ", ", ", "\r\n");
    std::vector<std::string> numbers;
    for (const int hundredths : *rc::gen::nonEmpty<std::vector<int>>()) {
      numbers.push_back(text("{},{}", hundredths / 100, std::abs(hundredths % 100)));
    }
    RC_ASSERT_THROWS_AS(test::values_in(Format::kText, join(numbers, gap)), InputError);
  }));
}

TEST_CASE("a buffer of several pieces keeps its order in every format") {
  const test::Sandbox sandbox;
  const Shape shape = {3, 211, 223};
  std::vector<Bits> elements(shape[0] * shape[1] * shape[2]);
  std::iota(elements.begin(), elements.end(), 0);
  for (const Format format : {Format::kNpy, Format::kRaw, Format::kText, Format::kRodinia}) {
    test::save({sandbox.path("a"), format}, Type::kInt32, shape, elements);
    CHECK(test::elements_of({sandbox.path("a"), format}, Type::kInt32, shape) == elements);
  }
}

TEST_CASE("a save that fails leaves the old file") {
  const test::Sandbox sandbox;
  const fs::path path = sandbox.write("a", "old");
  CHECK_THROWS(test::save({path, Format::kNpy}, Type::kInt8, {3}, {1}));
  CHECK_CONTAINS(test::refusal([&] { test::save({path, Format::kReaclib}, Type::kInt8, {1}, {1}); }),
                 "cannot be written");
  CHECK(read_file(path) == "old");
}

TEST_CASE("what is not a file is refused") {
  const test::Sandbox sandbox;
  CHECK_CONTAINS(test::refusal([&] { examine({sandbox.path("none"), Format::kNpy}, Type::kInt8); }),
                 "No such file");
  CHECK_CONTAINS(test::refusal([&] { examine({sandbox.path(), Format::kRaw}, Type::kInt8); }),
                 "not a regular file");
}

}  // namespace runner
