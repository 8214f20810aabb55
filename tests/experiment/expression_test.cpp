#include "experiment/expression.h"

#include "support/support.h"

namespace runner {
namespace {

Scope scope() {
  return {{"n", 1000},      {"alpha", 2.5},  {"direction", "up"},    {"block.x", 64},
          {"count(a)", 80}, {"Key", "int8"}, {"float64", "float64"}, {"has_file(a)", 1}};
}

// The text shows the kind too: 4 is an integer and 4.0 a real.
void check_values(std::initializer_list<std::pair<std::string, std::string>> rows) {
  for (const auto& row : rows)
    CHECK_MESSAGE(to_string(Expression(row.first).evaluate(scope())) == row.second, row.first);
}

std::string expression_refusal(const std::string& source, const Location& at = {}) {
  return test::refusal([&] { Expression(source, at).integer(scope()); });
}

void check_refused_expressions(std::initializer_list<std::pair<std::string, std::string>> rows) {
  for (const auto& row : rows) {
    CAPTURE(row.first);
    CHECK_CONTAINS(expression_refusal(row.first), row.second);
  }
}

std::string repeated(const std::string& part, int times) { return join(std::vector(times, part), ""); }

}  // namespace

TEST_CASE("every spelling of a number") {
  for (const char* spelling : {"1048576", "1_048_576", "1'048'576", "1.048576e6", "2**20", "2^20", "1<<20",
                               "1Mi", "1MiB", "1 MiB", "1024KiB", "0x100000", "+1048576"}) {
    CHECK_MESSAGE(Expression(spelling).integer({}) == 1048576, spelling);
  }
  check_values({{"010", "10"},
                {"0xfF", "255"},
                {".5", "0.5"},
                {"5.", "5.0"},
                {"2.5f", "2.5"},
                {"1E+3", "1000.0"},
                {"1.5Gi", "1610612736"},
                {"2**-23", "1.1920928955078125e-07"},
                {"true", "1"},
                {"False", "0"},
                {"9223372036854775807", "9223372036854775807"},
                {"2**53 + 1", "9007199254740993"}});
  check_refused_expressions({{"1,000,000", "1_000_000"},
                             {"65,536", "1_000_000"},
                             {"max(n, 1,024)", "commas"},
                             {"min(n, 65,536)", "commas"},
                             {"64MB", "Ki, Mi"},
                             {"4n", "multiply with *"},
                             {"1.2.3", "not a number"},
                             {"0x", "not a number"},
                             {"1_", "not a number"},
                             {"1e", "not a number"},
                             {"1e999", "range"},
                             {"9223372036854775808", "64-bit"},
                             {"9000000Ti", "64-bit"}});
}

TEST_CASE("a whole real serves as an integer unless it may have been rounded") {
  check_values({{"1e9 * 1e12", "1e+21"},
                {"1e6 // 3", "333333"},
                {"1e6 % 7", "1"},
                {"1e3 << 1", "2000"},
                {"ceil_div(1e6, 256)", "3907"},
                {"1e18 // 10", "100000000000000000"},
                {"int(2.0**62)", "4611686018427387904"}});
  CHECK(Expression("8 / 2").integer({}) == 4);
  check_refused_expressions({{"7 / 2", "3.5 is not a whole number"},
                             {"1e9 * 1e9", "rounded"},
                             {"(2**53 + 1) / 1", "rounded"},
                             {"9007199254740993.0", "rounded"},
                             {"(1e17 + 1) % 2", "rounded"},
                             {"1e19", "64-bit"},
                             {"1.5 << 1", "whole"}});
}

TEST_CASE("operators have Python's precedence and rounding") {
  check_values({{"1 + 2 * 3", "7"},      {"-2**2", "-4"},
                {"2**3**2", "512"},      {"2 * 3^2", "18"},
                {"2**-1 * 4", "2.0"},    {"1 << 2 + 1", "8"},
                {"10 - 3 - 2", "5"},     {"-7 // 2", "-4"},
                {"-7 % 3", "2"},         {"7 % -3", "-2"},
                {"7.5 // 2", "3"},       {"-7.5 % 2", "0.5"},
                {"-1 >> 99", "-1"},      {"(-2)**63", "-9223372036854775808"},
                {"not 1 == 2", "1"},     {"1 or 0 and 0", "1"},
                {"!0 && (0 || 5)", "1"}, {"1 < 2 <= 2", "1"},
                {"3 > 2 > 1", "1"},      {"1 < 5 < 3", "0"},
                {"5 < 1 < 3", "0"},      {"2**53 + 1 > 2.0**53", "1"},
                {"2 == 2.0", "1"}});
}

TEST_CASE("functions") {
  check_values({{"min(3, 1, 2)", "1"},
                {"max(64,128)", "128"},
                {"max(3, 0.5)", "3.0"},
                {"ceil_div(n, block.x)", "16"},
                {"ceil_div(-7, 2)", "-3"},
                {"int(-2.7)", "-2"},
                {"floor(-2.5)", "-3"},
                {"ceil(2.1)", "3"},
                {"round(2.5)", "3"},
                {"real(2)", "2.0"},
                {"abs(-3)", "3"},
                {"abs(-alpha)", "2.5"},
                {"sqrt(16)", "4.0"},
                {"cbrt(8)", "2.0"},
                {"log2(1024)", "10.0"},
                {"exp(0) + log(1) + sin(0) + cos(0)", "2.0"},
                {"pow(2, 10)", "1024"},
                {"sizeof(Key) + sizeof(float64)", "9"},
                {"if(has_file(a), count( a ) // 8, 1024)", "10"}});
  check_refused_expressions({{"min(1)", "two or more"},
                             {"sqrt(1, 2)", "one argument"},
                             {"if(1, 2)", "three"},
                             {"if(1, 2, 3, 4)", "three"},
                             {"cell_div(1, 2)", "did you mean 'ceil_div'"},
                             {"count(3)", "buffer's name"},
                             {"sizeof('flot32')", "'float32'"}});
}

TEST_CASE("only the branch taken is evaluated") {
  check_values({{"if(n > 0, 1, 1 // 0)", "1"},
                {"if(0, nowhere, 2)", "2"},
                {"0 and 1 // 0", "0"},
                {"2 or 1 // 0", "1"},
                {"2 < 1 < 1 // 0", "0"}});
}

TEST_CASE("words are compared and chosen, never counted with") {
  check_values({{"direction == 'up'", "1"},
                {"direction != \"up\"", "0"},
                {"direction == 1", "0"},
                {"if(direction == 'down', Key, 'device')", "device"}});
  check_refused_expressions({{"direction + 1", "is a word"},
                             {"direction < 'z'", "is a word"},
                             {"not direction", "is a word"},
                             {"direction", "is a word"}});
}

TEST_CASE("nothing wraps, and nothing is infinite") {
  check_refused_expressions({{"2**62 * 4", "64-bit"},
                             {"2**62 + 2**62", "64-bit"},
                             {"2**63", "64-bit"},
                             {"1 << 63", "64-bit"},
                             {"1 << 999", "64-bit"},
                             {"-(-2)**63", "64-bit"},
                             {"(-2)**63 // -1", "64-bit"},
                             {"abs((-2)**63)", "64-bit"},
                             {"3**(2**62)", "64-bit"},
                             {"floor(1e30)", "64-bit"},
                             {"1 << -1", "shift"},
                             {"1 / 0", "division by zero"},
                             {"1 // 0", "division by zero"},
                             {"1 % 0.0", "division by zero"},
                             {"ceil_div(1, 0)", "division by zero"},
                             {"sqrt(-1)", "not a real number"},
                             {"log(0)", "infinite"},
                             {"0**-1", "infinite"}});
}

TEST_CASE("a broken expression is refused with its cause") {
  check_refused_expressions({{" ", "empty"},
                             {"1 +", "missing at the end"},
                             {"(1", "not closed"},
                             {"min(1", "not closed"},
                             {"1)", "closes nothing"},
                             {"2 n", "operator is missing"},
                             {"n = 1", "=="},
                             {"n & 1", "'and'"},
                             {"n ? 1 : 2", "if(condition"},
                             {"1 if n else 2", "if(condition"},
                             {"'up", "quote is not closed"},
                             {"1 + not 2", "parentheses"},
                             {"n\u00A0* 2", "non-breaking space"},
                             {"direction == \u2018up\u2019", "curly quote"},
                             {"blok.x", "did you mean 'block.x'"}});
}

TEST_CASE("an error points into the expression") {
  const auto source =
      std::make_shared<const SourceText>(SourceText{"a.yaml", "x: 1\ncount: 2 * alpah\nlong: 1 +\n  nn\n"});
  CHECK(expression_refusal("2 * alpah", {source, 2, 8}) ==
        "a.yaml:2:12: error: unknown name 'alpah'\n"
        "  count: 2 * alpah\n"
        "             ^\n"
        "did you mean 'alpha'?");
  CHECK_CONTAINS(expression_refusal("1 + nn", {source, 3, 7}), "a.yaml:3:7:");
}

TEST_CASE("long chains work, and the limits on length and nesting hold") {
  CHECK(Expression(repeated("1+", 4999) + "1").integer({}) == 5000);
  CHECK(Expression(repeated("1<=", 3000) + "1").truth({}));
  CHECK(Expression(repeated("min(9,", 99) + "1" + repeated(")", 99)).integer({}) == 1);
  CHECK_CONTAINS(expression_refusal(repeated("1+", 5000) + "1"), "longer than");
  for (const char* opener : {"(", "-", "not ", "1**", "abs("})
    CHECK_CONTAINS(expression_refusal(repeated(opener, 2000) + "1"), "nests");
}

TEST_CASE("names are listed once, and keywords are not names") {
  CHECK(Expression("if(has_file(a), count(a), n * n + block.x) > min or 'w' == true").names() ==
        std::vector<std::string>{"has_file(a)", "count(a)", "n", "block.x", "min"});
  CHECK(is_identifier("_Tile2"));
  for (const char* other : {"", "2n", "block.x", "a-b", "and", "true"}) CHECK_FALSE(is_identifier(other));
}

}  // namespace runner
