#include "experiment/document.h"

#include "experiment/document_outline.h"
#include "support/support.h"

namespace runner {
namespace {

using Table = std::initializer_list<std::pair<std::string, std::string>>;

std::string refusal(const std::string& content) {
  return test::refusal([&] { parse_document(content, "a.yaml"); });
}

void check_trees(Table rows) {
  for (const auto& row : rows) CHECK(test::outline(parse_document(row.first, "a.yaml")) == row.second);
}

void check_refusals(Table rows) {
  for (const auto& row : rows) {
    CAPTURE(row.first);
    CHECK_CONTAINS(refusal(row.first), row.second);
  }
}

std::string utf16(std::u16string_view content, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : content) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

std::string overridden(const std::string& content, const std::string& assignment) {
  Node root = parse_document(content, "a.yaml");
  apply_override(root, assignment);
  return test::outline(root);
}

}  // namespace

TEST_CASE("nodes know their places") {
  const Node root = parse_document("a: 1\nbb: 'two'\nc:\n  - &x three\n", "a.yaml");
  const auto place = [](const Location& at) { return text("{}:{}", at.line, at.column); };
  CHECK(place(root.find("bb")->key_at) == "2:1");
  CHECK(place(root.find("bb")->at) == "2:6");
  CHECK(place(root.find("c")->items[0].at) == "4:8");
  CHECK(root.find("bb")->quoted);
  CHECK_FALSE(root.find("a")->quoted);
  CHECK(root.find("d") == nullptr);
}

TEST_CASE("encodings and line ends change neither the tree nor an error") {
  const std::string plain = refusal("é: 1\nb: {é: 1, é: 2}\n");
  CHECK(plain.contains("  b: {é: 1, é: 2}\n            ^"));
  const std::u16string wide = u"\uFEFFé: 1\r\nb: {é: 1, é: 2}\r\n";
  CHECK(refusal(utf16(wide, false)) == plain);
  CHECK(refusal(utf16(wide, true)) == plain);
  CHECK(refusal("\uFEFFé: 1\r\nb: {é: 1, é: 2}\r\n") == plain);
  check_trees({{utf16(u"\uFEFFa: é\r\nb: 2", false), "{a=é|b=2}"},
               {"\uFEFFa: 1\rb: 2\r", "{a=1|b=2}"},
               {"---\na: 1\n...\n", "{a=1}"},
               {"a: 1\n---\n# end\n", "{a=1}"},
               {"  a: 1\n  b:\t2\n", "{a=1|b=2}"}});
  check_refusals({{"a: 1\nb: \xB5s\n", "a.yaml:2:4: error: the bytes here are not UTF-8"},
                  {utf16(u"a: 1", false), "save the file as UTF-8"}});
}

TEST_CASE("anchors and merges are expanded") {
  check_trees(
      {{"a: &x [1, 2]\nb: *x", "{a=[1|2]|b=[1|2]}"},
       {"- &x {a: 1, b: 2}\n- {b: 3, <<: *x, c: 4}", "[{a=1|b=2}|{b=3|a=1|c=4}]"},
       {"- &x {a: 1}\n- &y {<<: *x, b: 2}\n- <<: [{a: 5}, *y]\n  b: 3", "[{a=1}|{a=1|b=2}|{a=5|b=3}]"},
       {"'<<': 1", "{<<=1}"}});
  check_refusals({{"<<: 1", "merges a map"},
                  {"<<: {a: 1}\n<<: {b: 1}", "<<: [*a, *b]"},
                  {"a: *x", "1:4: error: a value that starts with *"},
                  {"a: * 2", "starts with *"}});
}

TEST_CASE("commas inside parentheses and template names stay in their value") {
  check_trees({{"[min(T, steps - i), 1]", "[min(T, steps - i)|1]"},
               {"[k<float, 4>]", "[k<float, 4>]"},
               {"{launch: ns::k<pair<a,b>, (N>2), 1<<2>, args: [n, 2 * n]}",
                "{launch=ns::k<pair<a,b>, (N>2), 1<<2>|args=[n|2 * n]}"},
               {"{repeat: min(a, b), index: i}", "{repeat=min(a, b)|index=i}"},
               {"{memory: if(d == 'up', m, 'device'), b: 1}", "{memory=if(d == 'up', m, 'device')|b=1}"},
               {"[min(a,\n  b), 1]", "[min(a, b)|1]"},
               {"[if(a < b, c, d), e > f]", "[if(a < b, c, d)|e > f]"},
               {"[a < b, c > d]", "[a < b|c > d]"},
               {"[a<b, c>d, e<<1, f>>1]", "[a<b|c>d|e<<1|f>>1]"},
               {"[a<b, k<c, d>]", "[a<b|k<c, d>]"},
               {"['(', \")\"]", "[(|)]"},
               {"[a, # (\n b, c)]", "[a|b|c)]"},
               {"{a: x(, b: y)}", "{a=x(|b=y)}"},
               {"a: it's (one, two)\nb: |\n  f(x, y)\n", "{a=it's (one, two)|b=f(x, y)\n}"}});
}

TEST_CASE("a number with commas is not taken for a list") {
  check_trees({{"[1,2,4]", "[1|2|4]"},
               {"[64,128,256]", "[64|128|256]"},
               {"[1, 010,]", "[1|010]"},
               {"[16,32, 64,128]", "[16|32|64|128]"}});
  for (const char* content : {"n: [1,000,000]", "n: [1,048,576]", "n: [16,384, 32,768]", "{n: 65,536}"}) {
    CHECK_CONTAINS(refusal(content), "1_000_000");
  }
}

TEST_CASE("mistakes over which yaml-cpp would lose data are refused") {
  check_refusals({{"a: 1\nb: 2\na: 3", "3:1: error: duplicate key 'a': line 1"},
                  {"a: 1\n---\nb: 2", "2:1: error: a second document"},
                  {"a: 1\n...\nb: 2", "a second document"},
                  {"a: 1\n---\n---\nb: 2", "a second document"},
                  {" a: 1\nb: 2", "1:2: error: the first line is indented"},
                  {"a: \"x\nb: 2\n", "1:4: error: this quote is not closed"},
                  {"a: 'x\nb: 2", "1:4: error: this quote is not closed"},
                  {"a: \"x\nb: \"y\"\n", "1:4: error: this quote is not closed"},
                  {"a: 'x\nb: y'\n", "1:4: error: this quote is not closed"},
                  {"where: !a", "1:8: error: YAML reads a leading !"},
                  {"where: ! a", "write 'not'"},
                  {"where: [!a and b]", "write 'not'"},
                  {"where: !(a > 1)", "write 'not'"},
                  {"where: &w !a", "write 'not'"},
                  {"n:\n  - 1024\n   - 512\n", "3:4: error: this item is indented further"},
                  {"where: 'up' == d", "quotes"},
                  {"[a]: 1", "a key cannot be"},
                  {"a: [1, 2\nb: 3", "not closed"},
                  {"a: \"\\0\"", "NUL"}});
  check_trees(
      {{"a: 'it''s\n  long'\nb: \"\\\"\"", "{a=it's long|b=\"}"}, {"- a\n  + b\n- '!a'", "[a + b|!a]"}});
}

TEST_CASE("tabs and look-alike characters are named") {
  check_refusals({{"a:\n\tb: 1\n", "2:1: error: this line is indented with a tab"},
                  {"a:\n\t- 1\n", "tab"},
                  {"a:\n  b: 1\n\tc: 2\n", "tab"},
                  {"a:\n  b: [1]\n\tc: 2\n", "tab"},
                  {"a:\n  \tb: 1\n", "tab"},
                  {"a:\n\u00A0\u00A0b: 1\n", "2:1: error: this is a non-breaking space"},
                  {"a: 1\nb:\u00A02\n", "2:3: error: this is a non-breaking space"},
                  {"a:\u00A01\nb: 2\n", "non-breaking space"},
                  {"a: \u201Cx\u201D", "1:4: error: this is a curly quote"}});
  check_trees(
      {{"a: Ada\u2019s 2\u00D72 tile # \u00A0\nb: '\u00A0'", "{a=Ada\u2019s 2\u00D72 tile|b=\u00A0}"}});
}

TEST_CASE("empty values are refused, and empty lists and maps are not") {
  check_refusals({{"a:\nb: 1", "1:1: error: 'a' has an empty value"},
                  {"a: ~", "empty value"},
                  {"a: null", "empty value"},
                  {"a: [1,,2]", "item 2"},
                  {"a:\n - 1\n -\n", "item 2"},
                  {"{n:5}", "space after the colon"},
                  {"", "nothing in it"},
                  {"# only\n", "nothing in it"}});
  check_trees({{"{args: [], steps: [], let: {}, a: '', b: 'null'}", "{args=[]|steps=[]|let={}|a=|b=null}"}});
}

TEST_CASE("input that would never end is refused") {
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 50; ++i) bomb += text("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", i, i - 1);
  CHECK_CONTAINS(refusal(bomb), "limit of 200000");
  CHECK_CONTAINS(refusal(text("a: &a {}\nb: [{}]", std::string(500'000, 'x'),
                              join(std::vector<std::string>(999, "*a"), ", "))),
                 "16 MiB");
  const auto nested = [](size_t depth, const std::string& inner) {
    return std::string(depth, '[') + inner + std::string(depth, ']');
  };
  CHECK_CONTAINS(refusal(nested(500, "1")), "nest more than 64");
  CHECK_CONTAINS(refusal(text("a: &a {}\nb: {}", nested(40, "1"), nested(40, "*a"))), "nest more than 64");
  check_refusals({{"a: &x [*x]", "inside the value"},
                  {"&x {<<: *x}", "inside the value"},
                  {",", "comma"},
                  {"a: 1\n...\n,", "comma"},
                  {"[1],", "comma"}});
  CHECK_CONTAINS(test::refusal([] { load_document("/dev/zero", "zero"); }), "limit of 1 MiB");
}

TEST_CASE("an override sets a value, makes maps and reaches through lists") {
  CHECK(overridden("sizes: {n: 1, m: 2}", "sizes.n=2**24") == "{sizes={n=2**24|m=2}}");
  CHECK(overridden("a: 1", "launch.block=[128, min(a, b)]") == "{a=1|launch={block=[128|min(a, b)]}}");
  CHECK(overridden("sizes: [{n: 1}, {m: 2}]", "sizes.n=3") == "{sizes=[{n=3}|{m=2|n=3}]}");
  CHECK(overridden("a: 1", "where=n == 2") == "{a=1|where=n == 2}");
  for (const auto& row : Table{{"a", "no ="},
                               {"a=", "empty"},
                               {"b..c=1", "--set:1:3"},
                               {"a.b=1", "not a map"},
                               {"b=[1,000]", "--set:1:4"}}) {
    CHECK_CONTAINS(test::refusal([&] { overridden("a: 1", row.first); }), row.second);
  }
}

}  // namespace runner
