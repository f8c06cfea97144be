#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

// Halves, ones and twos have exact sums and products in any order.
std::vector<knd::array<float>> with_gaps() {
  std::vector<knd::array<float>> all = test::layouts(test::numpy<float>(
      "rng.choice([nan, 0.5, -1, 2, inf], (3, 37, 45), p=[0.25, 0.25, 0.25, 0.249, 0.001])"));
  for (const char* source : {"np.zeros((0, 3))", "nan", "[[nan, nan], [1, nan]]",
                             "np.r_[np.full(9000, nan), 2, 1, 2, 1, np.full(9000, nan)]"}) {
    all.push_back(test::numpy<float>(source));
  }
  all.push_back(knd::broadcast_to(test::numpy<float>("[1, nan, 3]"), {4, 3}));
  return all;
}

TEST(NanReductions, AgreeWithNumpyOverEveryAxis) {
  for (const auto& x : with_gaps()) {
    EXPECT_NUMPY(knd::nansum(x), "np.nansum(x)", x);
    EXPECT_NUMPY(knd::nanmin(x), "np.nanmin(x)", x);
    EXPECT_NUMPY(knd::nanargmax(x), "np.nanargmax(x)", x);
    for (int axis = 0; axis < x.ndim(); ++axis) {
      EXPECT_NUMPY(knd::nansum(x, axis), "np.nansum(x, axis)", x, axis);
      EXPECT_NUMPY(knd::nanprod(x, axis), "np.nanprod(x, axis)", x, axis);
      EXPECT_NUMPY_ULP(1, knd::nanmean(x, axis), "np.nanmean(x, axis)", x, axis);
      EXPECT_NUMPY(knd::nanmin(x, axis), "np.nanmin(x, axis)", x, axis);
      EXPECT_NUMPY(knd::nanmax(x, axis), "np.nanmax(x, axis)", x, axis);
      EXPECT_NUMPY(knd::nanargmin(x, axis), "np.nanargmin(x, axis)", x, axis);
      EXPECT_NUMPY(knd::nanargmax(x, axis), "np.nanargmax(x, axis)", x, axis);
    }
  }
}

// A lane or a thread that took every other factor would overflow, and its neighbour underflow.
TEST(Products, DoNotOverflowOnTheWay) {
  for (const auto& x :
       test::layouts(test::numpy<float>("np.resize([2.0**60, 2.0**-60], (3, 40002)).T"))) {
    EXPECT_NUMPY(knd::prod(x, 0), "np.ones(3, 'f')");
    EXPECT_NUMPY(knd::nanprod(x), "np.float32(1)");
    EXPECT_NUMPY(knd::prod(knd::to_device<test::kernel_space>(x), 0), "np.ones(3, 'f')");
  }
  const auto zero_first = test::numpy<float>("np.r_[0, np.full(5000, 1e30)]");
  EXPECT_NUMPY(knd::prod(zero_first), "zero_first.prod()", zero_first);
  for (const auto& x : test::awkward<float>()) {
    EXPECT_NUMPY_ULP(1, knd::prod(x), "x.prod(dtype=np.longdouble).astype('f')", x);
  }
}

TEST(NanReductions, OfIntegersAreThePlainOnes) {
  for (const auto& x : test::awkward<std::int8_t>()) {
    EXPECT_NUMPY(knd::nansum(x), "np.nansum(x)", x);
    EXPECT_NUMPY(knd::nanmax(x), "np.nanmax(x)", x);
    EXPECT_NUMPY(knd::nanargmin(x), "np.nanargmin(x)", x);
  }
}

TEST(NanReductions, NeverPointAtNan) {
  EXPECT_EQ(knd::nanargmax(test::numpy<float>("[nan, -inf, -inf]")).item(), 1);
  EXPECT_KND_ERROR(value_error, "nanargmin: a slice holds only NaN",
                   knd::nanargmin(test::numpy<float>("[[1, nan], [2, nan]]"), 0));
}

}  // namespace
