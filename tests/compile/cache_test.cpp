#include "compile/cache.h"

#include "base/hash.h"
#include "support/support.h"

namespace runner::test {

TEST_CASE("the compile cache ignores a damaged entry, and trims those used longest ago") {
  const Sandbox box;
  const fs::path source = box.write("a.cpp", "int a;");
  const auto unit = [&](int number) {
    return Unit{
        .kind = Unit::Kind::kHostLibrary, .source = source, .defines = {{"N", std::to_string(number)}}};
  };
  CompileCache cache(box.path("cache"));
  for (int number = 0; number < 3; ++number)
    cache.keep(unit(number),
               {.image = std::string(10'000, 'x'), .dependencies = {{source, hash_file(source)}}});
  for (const auto& entry : fs::directory_iterator(box.path("cache")))
    fs::last_write_time(entry, entry.last_write_time() - std::chrono::hours(1));
  CHECK(cache.find(unit(1))->image.size() == 10'000);

  cache.trim(15'000);
  CHECK_FALSE(cache.find(unit(0)));
  CHECK_FALSE(cache.find(unit(2)));
  REQUIRE(cache.find(unit(1)));
  fs::resize_file(*fs::directory_iterator(box.path("cache")), 5000);
  CHECK_FALSE(cache.find(unit(1)));
}

}  // namespace runner::test
