#include "support/support.h"

namespace runner {

TEST_CASE("an input error gives the place, the line, a caret and the mend") {
  const auto source = std::make_shared<const SourceText>(SourceText{"a.yaml", "first: 1\r\nnäme: kernl\r\n"});
  CHECK(std::string(InputError({source, 2, 8}, "unknown kernel", "did you mean 'kernel'?").what()) ==
        "a.yaml:2:8: error: unknown kernel\n"
        "  näme: kernl\n"
        "        ^\n"
        "did you mean 'kernel'?");
}

TEST_CASE("a misspelt name gets the nearest one, and a strange one the choices") {
  CHECK(suggest("repetiitons", {"name", "repetitions"}) == "did you mean 'repetitions'?");
  CHECK(suggest("zzzzzz", {"name", "sizes"}) == "choose from: name, sizes");
}

TEST_CASE("a write that fails leaves the old file") {
  const test::Sandbox sandbox;
  const fs::path path = sandbox.write("deep/file", "old");
  CHECK_THROWS(replace_file(path, [](std::ostream& out) {
    out << "half";
    throw MachineError("stopped");
  }));
  CHECK(read_file(path) == "old");
  CHECK(std::distance(fs::directory_iterator(path.parent_path()), {}) == 1);
}

}  // namespace runner
