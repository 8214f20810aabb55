#include "search/measured_space.h"

#include "support/support.h"

namespace runner::test {
namespace {

MeasuredSpace read(const std::string& rows) {
  const Sandbox sandbox;
  return read_measured_space(sandbox.write("sweep.csv", "params,block,grid,status,median_us\n" + rows));
}

TEST_CASE("a sweep's parameters and blocks become axes, and a grid that follows from them does not") {
  const MeasuredSpace space = read(R"("{""N"":16,""how"":""a,b""}",32x4,8,ok,1.5
"{""N"":16,""how"":""a,b""}",64,16,fault,
"{""N"":2,""how"":""c""}",64,128,ok,1e-05
)");
  const decltype(space.axes) axes{{{2}, {16}}, {{0}, {1}}, {{32, 4, 1, 128}, {64, 1, 1, 64}}};
  const decltype(space.times) times{{4, 1.5}, {5, std::nullopt}, {3, 1e-5}};
  CHECK((space.axes == axes));
  CHECK((space.times == times));
}

TEST_CASE("rows that are not one measured sweep are refused") {
  CHECK_CONTAINS(refusal([] { read("{},64,1,ok,1\n{},64,1,ok,2\n"); }), "appears twice");
  CHECK_CONTAINS(refusal([] { read("{},64,1,fault,\n"); }), "no row has a time");
  CHECK_CONTAINS(refusal([] { read("{},64,1,ok,\n"); }), "sweep.csv:2");
  CHECK_CONTAINS(refusal([] { read("{},64\n"); }), "is not a row");
}

}  // namespace
}  // namespace runner::test
