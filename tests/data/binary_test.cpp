#include "data/files.h"

namespace runner {
namespace {

using namespace std::string_literals;

std::string npy(const std::string& descr, const std::string& shape, const std::string& bytes,
                bool fortran = false, char version = 1) {
  const std::string dict =
      text("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", descr, fortran ? "True" : "False", shape);
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(dict.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + dict + bytes;
}

std::string npy_values(const std::string& content, Type type = Type::kInt32) {
  return test::values_in(Format::kNpy, content, type);
}
std::string npy_refusal(const std::string& content, Type type = Type::kInt32) {
  return test::refusal_of(Format::kNpy, content, type);
}

}  // namespace

TEST_CASE("npy in every version, byte order and axis order") {
  for (const char version : {'\1', '\2', '\3'})
    CHECK(npy_values(npy("'<i2'", "(2,)", "\1\0\xFE\xFF"s, false, version)) == "1 -2");
  CHECK(npy_values(npy("'>i2'", "(2L,)", "\0\1\xFF\xFE"s), Type::kInt16) == "1 -2");
  CHECK(npy_values(npy("'>f4'", "()", "\x3F\xC0\0\0"s), Type::kFloat32) == "1.5");
  CHECK(npy_values(npy("'|b1'", "(3,)", "\1\0\1"s)) == "1 0 1");
  CHECK(npy_values(npy("'|u1'", "(2, 3, 2)", "\0\6\2\10\4\12\1\7\3\11\5\13"s, true)) ==
        "0 1 2 3 4 5 6 7 8 9 10 11");
  CHECK(npy_values(npy("'<f8'", "(0, 3)", "", true)).empty());
}

TEST_CASE("another dtype is converted where each value fits") {
  CHECK(npy_values(npy("'<f8'", "(1,)", "\x9A\x99\x99\x99\x99\x99\xB9\x3F"), Type::kFloat32) == "0.1");
  CHECK(npy_values(npy("'<u8'", "(1,)", "\1\0\0\0\0\0\0\x40"s), Type::kInt64) == "4611686018427387905");
  CHECK_CONTAINS(npy_refusal(npy("'|i1'", "(2,)", "\1\xFF"), Type::kUint8),
                 "element 1 is -1, which does not fit in uint8");
  CHECK_CONTAINS(npy_refusal(npy("'<f2'", "(1,)", "\0\x3E"s)), "1.5, which does not fit");
  CHECK_CONTAINS(npy_refusal(npy("'<u8'", "(1,)", std::string(8, '\xFF')), Type::kInt64), "does not fit");
}

TEST_CASE("a damaged npy file is refused") {
  const std::string whole = npy("'<i2'", "(2,)", "abcd");
  for (size_t size = 6; size < whole.size(); ++size)
    CHECK_CONTAINS(npy_refusal(whole.substr(0, size)), "cut short");
  CHECK_CONTAINS(npy_refusal(whole + "x"), "goes on");
  CHECK_CONTAINS(npy_refusal("PK\3\4"), "npz");
  CHECK_CONTAINS(npy_refusal(npy("'<c8'", "(1,)", "12345678")), "dtype 'c8'");
  CHECK_CONTAINS(npy_refusal(npy("[('a', '<i4')]", "(1,)", "1234")), "structured");
  CHECK_CONTAINS(npy_refusal(npy("'<i4'", "(-1,)", "1234")), "damaged");
  CHECK_CONTAINS(npy_refusal(npy("'<i4'", "(4294967296, 4294967296)", "")), "too many");
  CHECK_CONTAINS(npy_refusal(npy("'<i4'", "(1,)", "1234", false, 4)), "version 4");
}

TEST_CASE("a saved npy file has NumPy's header") {
  const test::Sandbox sandbox;
  test::save({sandbox.path("a.npy"), Format::kNpy}, Type::kInt16, {2}, {1, 2});
  CHECK(read_file(sandbox.path("a.npy")) ==
        "\x93NUMPY\1\0\x76\0"s +
            text("{:117}\n", "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }") + "\1\0\2\0"s);
}

TEST_CASE("a raw file is whole elements and nothing else") {
  CHECK(test::values_in(Format::kRaw, "\1\0\2\1"s, Type::kUint16) == "1 258");
  CHECK_CONTAINS(test::refusal_of(Format::kRaw, "12345", Type::kFloat32), "cut short");
  CHECK_CONTAINS(test::refusal_of(Format::kRaw, "1234", Type::kUint8, {3}),
                 "holds 4 elements, and the buffer has 3");
  CHECK_CONTAINS(test::refusal_of(Format::kRaw, npy("'|u1'", "(1,)", "1"), Type::kUint8), "format: npy");
}

}  // namespace runner
