#include <numeric>

#include "data/files.h"

namespace runner {
namespace {

std::string values(std::string_view content, Type type = Type::kFloat64) {
  return test::values_in(Format::kText, content, type);
}
std::string refusal(std::string_view content, Type type = Type::kFloat64) {
  return test::refusal_of(Format::kText, content, type);
}

}  // namespace

TEST_CASE("text gives the same values however it was saved") {
  for (const char* content :
       {"1.5\n-2\n300\n", "1.5 -2\t300", "\uFEFF1.5\r\n-2\r\n300\r\n\r\n", "1.5\r-2\r300",
        "1.5,-2,300,\n,,\n", "1.5; -2; 300", "# a, b\n  +1.5 # one\n\n-2.\n3e2 #", "0.15D+01 -2.0d0 .3E3",
        "\"1.5\",\"-2\",\"300\""}) {
    CHECK_MESSAGE(values(content) == "1.5 -2 300", content);
  }
  CHECK(values("nan -inf 1e-60", Type::kFloat32) == "nan -inf 0");
}

TEST_CASE("numbers in text are exact, or do not fit") {
  CHECK(values("9007199254740993 -9223372036854775808 9.007199254740993e15 010 1e3", Type::kInt64) ==
        "9007199254740993 -9223372036854775808 9007199254740993 10 1000");
  CHECK(values("18446744073709551615", Type::kUint64) == "18446744073709551615");
  CHECK(values("1.00000005960464477539062500001", Type::kFloat32) == "1.0000001");
  CHECK_CONTAINS(refusal("1\n2 128", Type::kInt8), "data:2:3: error: 128 does not fit in int8");
  CHECK_CONTAINS(refusal("-9223372036854775809", Type::kInt64), "does not fit");
  CHECK_CONTAINS(refusal("-1", Type::kUint64), "does not fit");
  CHECK_CONTAINS(refusal("1.5", Type::kInt32), "does not fit");
  CHECK_CONTAINS(refusal("1e39", Type::kFloat32), "does not fit");
  CHECK_CONTAINS(refusal("70000", Type::kFloat16), "does not fit");
}

TEST_CASE("a comma or space that could be inside a number is never guessed at") {
  for (const char* content :
       {"7\n1,5\n2,25\n", "7\n1,5;2,5", "7\n1,5\t2,5", "7\n1,234\n", "7\n1,234,567.5", "7\n1.234,5",
        "7\n1,000,2,000", "7\n1 000 000", "7\n1,234, 5,678", "7\n-1,5e-3"}) {
    CAPTURE(content);
    CHECK_CONTAINS(refusal(content), "data:2:");
    CHECK_CONTAINS(refusal(content), "decimal comma");
  }
  CHECK_CONTAINS(refusal("999\n1,234\n", Type::kInt32), "thousands");
  CHECK(values("1,2,3\n4,5\n") == "1 2 3 4 5");
  CHECK(values("1,5\n2,0.5\n") == "1 5 2 0.5");
  CHECK(values("1, 5\n001 002") == "1 5 1 2");
  CHECK(values("0,1\n1,234\n", Type::kInt32) == "0 1 1 234");
}

TEST_CASE("broken text is refused with its cause") {
  CHECK_CONTAINS(refusal("x,y\n1,2"), "data:1:1: error: 'x' is not a number");
  CHECK_CONTAINS(refusal("1\r\n2\r\n3.5e"), "data:3:1:");
  CHECK_CONTAINS(refusal("1,,3"), "a value is missing");
  CHECK_CONTAINS(refusal(",2,3"), "a value is missing");
  CHECK_CONTAINS(refusal("1\u00A0234"), "non-breaking space");
  CHECK_CONTAINS(refusal("\u22121"), "minus sign");
  CHECK_CONTAINS(refusal({"\xFF\xFE"
                          "1\0\n\0",
                          6}),
                 "UTF-16");
  CHECK_CONTAINS(refusal("# nothing\n"), "no numbers");
  CHECK_CONTAINS(refusal(std::string(300'000, '1')), "not a number");
  CHECK_CONTAINS(test::refusal_of(Format::kText, "1\n2\n\n", Type::kInt8, {3}),
                 "data:2: error: the file is cut short");
}

TEST_CASE("a cell without a number is never passed over") {
  for (const char* content : {"1,2,3\n4,5,\n", "# a\n1,2,\n4,5,6\n", "1\t2\t3\n4\t\t6", "1\n#N/A\n",
                              "1\n2,#DIV/0!,3", "1\n1.#INF"}) {
    CHECK_CONTAINS(refusal(content), "data:2:");
  }
  CHECK(values("#NOTE\n1, 2, 3,\n4, 5, 6,\n7, 8, 9") == "1 2 3 4 5 6 7 8 9");
}

TEST_CASE("one line may be longer than any piece") {
  std::vector<int> numbers(150'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::string line = fmt::to_string(fmt::join(numbers, ","));
  const bool same = values(line + " #" + line, Type::kInt32) == fmt::to_string(fmt::join(numbers, " "));
  CHECK(same);
  CHECK_CONTAINS(refusal(line + ",x"), text("data:1:{}: error", line.size() + 2));
}

TEST_CASE("rodinia runs by row, column and layer") {
  const std::string content = "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n";
  CHECK(test::values_in(Format::kRodinia, content, Type::kFloat32, {2, 2, 3}) == "0 2 4 6 8 10 1 3 5 7 9 11");
  CHECK_CONTAINS(test::refusal_of(Format::kRodinia, content, Type::kFloat32, {12}), "three axes");
  CHECK_CONTAINS(test::refusal_of(Format::kRodinia, content, Type::kFloat32, {2, 2, 4}),
                 "data:12: error: the file is cut short");
  CHECK_CONTAINS(test::refusal_of(Format::kRodinia, "1\n0,5\n"),
                 "data:2:3: error: a rodinia file has one number");
}

TEST_CASE("Rodinia's own input is read") {
  const DataFile file{test::data_folder() / "hotspot/temp_64x8", Format::kRodinia};
  if (!fs::exists(file.path)) return test::skip(file.path + " is absent");
  CHECK(examine(file, Type::kFloat64) == Shape{32768});
  const std::vector<Bits> cells = test::elements_of(file, Type::kFloat64, {8, 64, 64});
  const std::vector<std::string> lines = split(read_file(file.path), '\n');
  CHECK(to_real(Type::kFloat64, cells[(3 * 64 + 5) * 64 + 7]) == std::stod(lines[(5 * 64 + 7) * 8 + 3]));
}

}  // namespace runner
