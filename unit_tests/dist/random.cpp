#include <knd/random.hpp>

#include "dist/world.hpp"

namespace test {
namespace {

template <class Space>
class random_arrays : public testing::Test {};
TYPED_TEST_SUITE(random_arrays, both_engines);

TYPED_TEST(random_arrays, are_those_of_one_process) {
  std::mt19937 random(4);
  knd::random::generator one(7, 3);
  dist::generator many(MPI_COMM_WORLD, 7, 3);
  for (const shape& extents : {shape(), shape(0, 3), shape(2), shape(3001), shape(9, 1027),
                               shape(30, 6), shape(5, 7, 9), shape(6, 6, 8)}) {
    const auto expect_same = [&](auto draw) {
      const dist::split how = any_split(extents.size(), random);
      const auto drawn = draw(many.with(how));
      EXPECT_EQ(drawn.grid(), how.grid);
      EXPECT_TRUE(holds(drawn, draw(one))) << extents << how.grid;
      EXPECT_EQ(many.position(), one.position());
    };
    expect_same([&](auto& g) { return g.template uniform<double, TypeParam>(extents); });
    expect_same([&](auto& g) { return g.template normal<float, TypeParam>(1, 2, extents); });
    expect_same([&](auto& g) { return g.template exponential<double, TypeParam>(extents); });
    expect_same(
        [&](auto& g) { return g.template integers<std::int8_t, TypeParam>(-5, 99, extents); });
  }
}

}  // namespace
}  // namespace test
