#include "experiment/loaded.h"

namespace runner::test {
namespace {

// "LINE:COLUMN: PROBLEM | MEND", without the quoted line.
std::string complaint_about(const std::string& yaml) {
  const std::vector<std::string> lines = split(refusal([&] { cases_in(yaml); }), '\n');
  const size_t place = lines[0].find("e.yaml:") + std::string_view("e.yaml:").size();
  const size_t label = lines[0].find(" error:");
  return lines[0].substr(place, label - place) + lines[0].substr(label + 7) + " | " + lines.back();
}

std::string adding(const std::string& line) { return complaint_about(kSmallKernel + line + "\n"); }

std::string replacing(const std::string& old, const std::string& replacement) {
  std::string yaml = kSmallKernel;
  return complaint_about(yaml.replace(yaml.find(old), old.size(), replacement));
}

TEST_CASE("a mistake is reported with its file, place, line and mend") {
  CHECK(refusal([] { cases_in(kSmallKernel + std::string("repetitons: 3\n")); }) ==
        "/e.yaml:12:1: error: unknown experiment key 'repetitons'\n  repetitons: 3\n  ^\ndid you mean "
        "'repetitions'?");
}

TEST_CASE("a misspelt name gets the nearest one") {
  CHECK(adding("sizes: {N: 5}") == "12:9: unknown size 'N' | did you mean 'n'?");
  CHECK(adding("variants: [A]") == "12:12: unknown variant 'A' | did you mean 'a'?");
  CHECK(adding("params: {ITEM: 2}") ==
        "12:10: no chosen variant takes the parameter 'ITEM' | did you mean 'ITEMS'?");
  CHECK(adding("where: blockDim.x < 4") == "12:8: unknown name 'blockDim.x' | did you mean 'block.x'?");
  CHECK(replacing("[n, x, y]", "[n, xx, y]") == "11:33: unknown name 'xx' | did you mean 'x'?");
  CHECK(replacing("role: out", "role: output") == "5:40: unknown role 'output' | did you mean 'out'?");
}

TEST_CASE("a C++ type gets its own name, not the nearest spelling") {
  CHECK(replacing("type: float32", "type: float") == "4:15: unknown type 'float' | write 'float32'");
  CHECK(replacing("type: float32", "type: int") == "4:15: unknown type 'int' | write 'int32'");
  CHECK(replacing("type: float32", "type: uint8_t") == "4:15: unknown type 'uint8_t' | write 'uint8'");
  CHECK(adding("sizes: {T: double}") == "12:12: unknown T 'double' | write 'float64'");
}

TEST_CASE("what stands in the wrong place is told where it belongs") {
  CHECK(adding("block: 128") == "12:1: unknown experiment key 'block' | it belongs under 'launch'");
  CHECK(adding("reference: a") == "12:1: unknown experiment key 'reference' | it belongs in the kernel");
  CHECK(adding("  repetitions: 3") ==
        "12:3: unknown kernel key 'repetitions' | it belongs in the experiment, outside 'kernel'");
  CHECK(adding("      cover: n") ==
        "12:7: unknown variant key 'cover' | it belongs in one of the variant's 'steps'");
  CHECK(adding("sizes: {ITEMS: 5}") == "12:9: 'ITEMS' is a parameter, not a size | move it to 'params'");
  CHECK(adding("params: {n: 5}") ==
        "12:10: no chosen variant takes the parameter 'n' | it is a size: move it to 'sizes'");
  CHECK(adding("      block: [16x16, 32x8]") ==
        "12:14: this must be one shape, not a list of them | sweep shapes under the experiment's 'launch'");
  CHECK(replacing("ITEMS: 4", "ITEMS: [1, 2]") ==
        "9:23: a kernel gives 'ITEMS' one default | sweep it under the experiment's own 'params'");
}

TEST_CASE("what would run, but not as it was meant, is refused") {
  CHECK(adding("launch: {block: [16, 16]}") ==
        "12:17: this sweeps a block of 16 threads twice | for one block with two axes, write 16x16");
  CHECK(adding("save: {y: out.npz}") ==
        "12:11: .npz files cannot be written | end the name in .npy, .txt or .bin");
  CHECK(adding("name: ''") == "1:1: the experiment's 'name' is empty | give it one, or leave the key out");
}

TEST_CASE("habits from CUDA and from other tools get advice") {
  for (const std::string name : {"k(n)", "k<<<1>>>"}) {
    CHECK(replacing("launch: k", "launch: " + name) ==
          "11:20: '" + name +
              "' is more than a name | give the arguments under 'args', and the shape under 'block' and "
              "'grid' or 'cover'");
  }
  CHECK(adding("inputs: {x: random}") ==
        "12:13: 'random' is no way to fill a buffer | write a number, iota, {uniform: [a, b]}, {normal: "
        "[mean, sd]} or {file: PATH, format: F}");
  CHECK(adding("sizes: [1000, 2000]") ==
        "12:9: 'sizes' must say which size this is for | write 'sizes: {n: [1000, 2000]}'");
  CHECK(adding("save: {x: x.npy}") ==
        "12:8: 'x' is not an output | give it 'role: out' or 'role: inout' in the kernel");
  CHECK(adding("launch: {block: ITEMS * 32}") ==
        "12:17: a sweep cannot depend on 'ITEMS' | sweep both, and tie them together with 'where'");
  CHECK(adding("params: {ITEMS: block.x}") ==
        "12:17: a sweep cannot depend on 'block.x' | sweep both, and tie them together with 'where'");
  CHECK(replacing(", cover: n", "") ==
        "11:20: this launch does not say how many threads it needs | add 'cover: n', or give it a 'grid'");
}

TEST_CASE("counts that cannot be are refused") {
  CHECK(adding("sizes: {n: -1}") == "4:31: the size of 'x' is -1 | it must be at least 1");
  CHECK_CONTAINS(adding("sizes: {n: 1.5}"), "4:31: 1.5 is not a whole number");
  CHECK_CONTAINS(adding("sizes: {n: 2**62 * 4}"), "12:18: ");
  CHECK(adding("sizes: {n: 2**57}") == "4:31: 'x' has more than 2**56 elements | make it smaller");
  CHECK(adding("repetitions: 0") == "12:14: 'repetitions' is 0 | it must be at least 1");
  CHECK(adding("sizes: {n: []}") ==
        "12:12: 'n' is an empty list | give at least one value, or leave the key out");
  CHECK(adding("sizes: {n: {from: 1, to: 2**60}}") ==
        "12:12: this sweep has more than 100000 values | take larger steps");
  CHECK_CONTAINS(replacing("n: 1000, m: 1", "n: m + 1, m: n + 1"), "depends on itself");
}

TEST_CASE("a byte order mark, CRLF and merges change nothing") {
  const std::string plain = kSmallKernel + std::string("sizes: [{n: 1, m: 2}, {n: 3, m: 2}]\n");
  const auto expected = cases_in(plain);
  REQUIRE(expected.size() == 2);
  CHECK(cases_in("\xEF\xBB\xBF" + join(split(plain, '\n'), "\r\n")) == expected);
  CHECK(cases_in(kSmallKernel + std::string("sizes: [&s {n: 1, m: 2}, {<<: *s, n: 3}]\n")) == expected);
}

}  // namespace
}  // namespace runner::test
