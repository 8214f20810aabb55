#include <random>

#include "base/hash.h"
#include "store/made_up.h"
#include "store/tamper.h"
#include "support/support.h"

namespace runner::test {
namespace {

std::string random_bytes(size_t size) {
  std::mt19937 random;
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

void archive(const Sandbox& box, const FilesToArchive& files) {
  store_run(box.database(), made_up_run(), {}, RunStatus::kComplete, files);
}

void unpack(const Sandbox& box) {
  Database database(box.database(), Database::Mode::kRead);
  unpack_archive(database, 1, box.path("out"));
}

TEST_CASE("files of any length come back as they were") {
  const Sandbox box;
  FilesToArchive files;
  for (const size_t size : {0, 1, (1 << 20) - 1, 1 << 20, (2 << 20) + 1}) {
    files[text("/data/{}", size)] = box.write(text("in/{}", size), random_bytes(size));
  }
  files["kernels/k/../common/$(x) 'y'.h"] = box.write("in/header", "// text\r\n");
  archive(box, files);
  unpack(box);
  Database database(box.database(), Database::Mode::kRead);
  for (const auto& file : files) {
    const fs::path name = fs::path(file.first).relative_path().lexically_normal();
    CHECK(hash_file(box.path("out") / name) == hash_file(file.second));
    CHECK(archived_hashes(database, 1).at(file.first) == hash_file(file.second));
  }
}

TEST_CASE("a content is stored once, compressed, and a name keeps its first content") {
  const Sandbox box;
  const fs::path file = box.write("zeros", std::string(3 << 20, '0'));
  archive(box, {{"/a", file}, {"/b", file}});
  archive(box, {{"/c", file}});
  Database database(box.database(), Database::Mode::kWrite);
  archive_files(database, 2, {{"/c", box.write("zeros", "edited")}});
  CHECK(box.rows("SELECT count(*), sum(length(zstd)) < 1000 FROM chunks") == Rows{{"3", "1"}});
  CHECK(box.rows("SELECT count(*), count(DISTINCT hash) FROM files") == Rows{{"3", "1"}});
}

TEST_CASE("damage is found, and no damaged file is left or merged") {
  for (const char* damage : {"DELETE FROM chunks WHERE part = 1",
                             "UPDATE chunks SET zstd = x'00' WHERE part = 0", "DELETE FROM contents"}) {
    const Sandbox box;
    archive(box, {{"/input", box.write("input", random_bytes(3 << 19))}});
    tamper(box.database(), damage);
    CHECK_CONTAINS(refusal([&] { unpack(box); }), "the copy of /input");
    CHECK(fs::is_empty(box.path("out")));
    CHECK_CONTAINS(box.runner({"merge", box.database(), "--db", "other.db"}).err, "is damaged");
  }
}

TEST_CASE("chunks in the wrong order fail the file's hash") {
  const Sandbox box;
  archive(box, {{"/input", box.write("input", random_bytes(2 << 20))}});
  tamper(box.database(), "UPDATE chunks SET part = 2 WHERE part = 0");
  CHECK_CONTAINS(refusal([&] { unpack(box); }), "is damaged");
}

TEST_CASE("unpacking never leaves its folder") {
  for (const char* name : {"../escaped", "kernels/../../escaped", "link/escaped", "", "/", "a/.."}) {
    const Sandbox box;
    fs::create_directories(box.path("out"));
    fs::create_directory_symlink(box.path(), box.path("out/link"));
    archive(box, {{name, box.write("content", "x")}});
    CHECK_CONTAINS(refusal([&] { unpack(box); }), "is not that of a file within");
    CHECK(!fs::exists(box.path("escaped")));
  }
  const Sandbox box;
  archive(box, {{"/../escaped", box.write("content", "x")}});
  fs::create_directories(box.path("out"));
  fs::create_symlink(box.path("escaped"), box.path("out/escaped"));
  unpack(box);
  CHECK(read_file(box.path("out/escaped")) == "x");
  CHECK(!fs::exists(box.path("escaped")));
}

}  // namespace
}  // namespace runner::test
