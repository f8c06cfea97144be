// Runs the C++ of docs/distributed.md, as a part of test_dist.
#include "dist/world.hpp"

namespace test {
namespace {

TEST(manual, runs) {
  const int rank_count = ranks();
  const auto my_rows = static_cast<std::size_t>(rank()) + 1;
#include "distributed.md.inc"
  EXPECT_EQ(heat, 48 * 100 + 46 * 25);
  EXPECT_TRUE(is_near(dist::load(MPI_COMM_WORLD, "anomaly.npy"), dist::allgather(anomaly)));
  EXPECT_EQ(knd::asarray(own)(1, 0, knd::ellipsis).item(), 47);
}

}  // namespace
}  // namespace test
