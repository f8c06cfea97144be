#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using testing::ElementsAre;

template <class Check>
void for_each_axis(int rank, const Check& check) {
  for (int axis = -rank; axis < rank; ++axis) check(axis);
}

TEST(Reductions, OfFloatsPropagateNan) {
  for (const auto& x : test::awkward<float>()) {
    EXPECT_NUMPY(knd::max(x), "x.max()", x);
    EXPECT_NUMPY(knd::argmin(x), "x.argmin()", x);
    EXPECT_NUMPY(knd::min(x, {}), "x.min(())", x);
    for_each_axis(x.ndim(), [&](int axis) {
      EXPECT_NUMPY(knd::min(x, axis), "x.min(axis)", x, axis);
      EXPECT_NUMPY(knd::argmax(x, axis, knd::keepdims), "x.argmax(axis, keepdims=True)", x, axis);
      EXPECT_NUMPY_NEAR(2, knd::mean(x, axis), "x.mean(axis, 'd').astype('f')", x, axis);
    });
  }
}

TEST(Reductions, OfIntegersWidenAndWrap) {
  for (const auto& x : test::awkward<std::uint8_t>()) {
    EXPECT_NUMPY(knd::sum(x, knd::keepdims), "x.sum(keepdims=True)", x);
    EXPECT_NUMPY(knd::sum(x > 4, {0, -1}), "(x > 4).sum((0, -1))", x);
    EXPECT_NUMPY(knd::prod(x), "x.prod()", x);
    EXPECT_NUMPY(knd::mean(x), "x.mean()", x);
  }
}

TEST(Reductions, OfComplexNumbers) {
  for (const auto& z : test::awkward<Kokkos::complex<float>>(test::values::ordinary)) {
    EXPECT_NUMPY_NEAR(2, knd::sum(z), "z.sum(dtype='D').astype('F')", z);
    EXPECT_NUMPY(knd::argmax(z), "z.argmax()", z);
  }
}

TEST(Reductions, WhenEveryValueIsTheIdentity) {
  const auto x = knd::full<float>(300, std::numeric_limits<float>::infinity());
  EXPECT_NUMPY(knd::min(x), "x.min()", x);
  EXPECT_NUMPY(knd::argmin(x), "x.argmin()", x);
}

TEST(Reductions, OfFloatsStayAccurateOnEveryAxis) {
  EXPECT_THAT(knd::mean(knd::ones<float>({20'000'000, 2}), 0).to_vector(), ElementsAre(1, 1));
}

TEST(Reductions, CountPast2To31) {
  const auto a = knd::zeros<std::uint8_t>((knd::index_t{1} << 31) + 9);
  a(-2) = 1;
  EXPECT_EQ(knd::argmax(a).item(), 2147483655);
}

struct exclusive_or {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a ^ b; }
};

TEST(Reductions, TakeAUsersOperator) {
  for (const auto& x : test::awkward<int>()) {
    for_each_axis(x.ndim(), [&](int axis) {
      EXPECT_NUMPY(knd::reduce(x, exclusive_or{}, 64, axis),
                   "np.bitwise_xor.reduce(x, axis, initial=64)", x, axis);
    });
  }
}

}  // namespace
