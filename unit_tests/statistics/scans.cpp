#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::index_t;
using test::values;

template <class Space>
class Scans : public testing::Test {};
TYPED_TEST_SUITE(Scans, test::both_engines);

TYPED_TEST(Scans, AgreeWithNumpyOnAwkwardArrays) {
  for (const auto& x : test::awkward<float, TypeParam>(values::whole)) {
    EXPECT_NUMPY(knd::cumsum(x), "np.cumsum(x)", x);
    for (int axis = -1; axis <= x.ndim(); ++axis) {
      EXPECT_NUMPY(knd::cumsum(x, axis), "np.cumsum(x, axis)", x, axis);
      EXPECT_NUMPY_ULP(1, knd::cumprod(x, axis), "np.cumprod(x, axis, 'f8').astype('f4')", x, axis);
    }
  }
}

// Tiles and blocks of every kind: one line or many, narrow or in strips, whole or cut short.
TYPED_TEST(Scans, StartAfreshOnEveryLineWhereverTheBlocksFall) {
  const knd::shape shapes[] = {{8449},    {150'001},   {3, 9001},    {9001, 3},   {700, 33},
                               {300, 70}, {5, 77, 63}, {2, 2, 5000}, {270, 1030}, {4100, 65}};
  for (const knd::shape& extents : shapes) {
    const auto x = test::sample<float, TypeParam>(extents, values::whole);
    for (int axis = 0; axis < x.ndim(); ++axis) {
      const auto sums = knd::to_host(knd::cumsum(x, axis));
      const auto terms = knd::to_host(x);
      const index_t step = terms.strides()[axis];
      for (index_t i = 0; i < x.size(); ++i) {
        const float before = i / step % extents[axis] == 0 ? 0 : sums.data()[i - step];
        ASSERT_EQ(sums.data()[i], before + terms.data()[i]) << extents << axis << " at " << i;
      }
    }
  }
  for (const auto& x : test::layouts(test::sample<float, TypeParam>({9, 41, 37}, values::whole))) {
    EXPECT_NUMPY(knd::cumsum(x), "np.cumsum(x)", x);
    EXPECT_NUMPY(knd::cumsum(x, 1), "np.cumsum(x, 1)", x);
  }
}

TYPED_TEST(Scans, FloatSumsAreRoundedOnce) {
  const auto tenths = knd::broadcast_to(knd::full<float, TypeParam>({}, 0.1F), {10'000'000});
  const auto sums = knd::cumsum(tenths)(knd::slice(0, knd::_, 9973));
  EXPECT_NUMPY_ULP(0.6, sums, "(np.arange(1, 1e7, 9973) * float(np.float32(0.1))).astype('f4')");
}

TYPED_TEST(Scans, ProductsSurviveBlocksThatOverflow) {
  const auto x = knd::full<float, TypeParam>({20'000}, 1024.0F);
  x(knd::slice(0, 10'000)) = 1 / 1024.0F;
  EXPECT_NUMPY(knd::cumprod(x), "np.ldexp(np.float32(1), np.log2(x).astype(int).cumsum())", x);
  x(3) = 0;
  EXPECT_NUMPY(knd::cumprod(x), "np.cumprod(x)", x);
}

TEST(Scans, TakeNanAndInfinities) {
  for (const auto& x : test::awkward<float>()) {
    for (int axis = 0; axis < x.ndim(); ++axis) {
      const auto y = knd::where(knd::abs(x) == std::numeric_limits<float>::max(), 2, x).eval();
      EXPECT_NUMPY_NEAR(1, knd::cumsum(y, axis), "np.cumsum(y, axis, 'f8').astype('f4')", y, axis);
      EXPECT_NUMPY_NEAR(1, knd::nancumsum(y, axis), "np.nancumsum(y, axis, 'f8').astype('f4')", y,
                        axis);
      EXPECT_NUMPY_ULP(1, knd::nancumprod(x, axis), "np.nancumprod(x, axis, 'f8').astype('f4')", x,
                       axis);
    }
  }
  EXPECT_TRUE(std::signbit(knd::cumsum(knd::full<float>({40}, -0.0F))(39).item()));
}

TEST(Scans, WidenAndWrapIntegers) {
  for (const auto& x : test::awkward<std::uint8_t>()) {
    EXPECT_NUMPY(knd::cumsum(x), "np.cumsum(x)", x);
    EXPECT_NUMPY(knd::cumprod(x), "np.cumprod(x)", x);
    EXPECT_NUMPY(knd::cumsum(x > 3, -1), "np.cumsum(x > 3, -1)", x);
  }
}

TEST(Scans, TakeComplexNumbers) {
  using complex = Kokkos::complex<double>;
  const auto z = test::sample<complex>({90, 70});
  const auto turns = (z / knd::abs(z)).eval();
  for (const int axis : {0, 1}) {
    EXPECT_NUMPY_NEAR(16, knd::cumsum(z, axis), "np.cumsum(z, axis)", z, axis);
    EXPECT_NUMPY_NEAR(64, knd::cumprod(turns, axis), "np.cumprod(turns, axis)", turns, axis);
  }
}

// Inside a parallel region, the host's work stays on one thread.
TEST(Scans, GiveTheSameBitsOnAnyNumberOfThreadsAndEveryRun) {
  for (const knd::shape& extents : {knd::shape{300'001}, {100'001, 3}, {3001, 100}}) {
    const auto x = test::sample<double, knd::host>(extents);
    knd::host_array<double> alone;
    Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 1),
                         [&](index_t /*unused*/) { alone = knd::cumsum(x, 0); });
    EXPECT_TRUE(knd::cumsum(x, 0).to_vector() == alone.to_vector()) << extents;

    const auto y = knd::to_device<test::kernel_space>(x);
    const std::vector<double> first = knd::cumsum(y, 0).to_vector();
    for (int run = 0; run < 3; ++run) EXPECT_TRUE(knd::cumsum(y, 0).to_vector() == first);
  }
}

TEST(Diff, AgreesWithNumpy) {
  for (const auto& x : test::awkward<float>()) {
    EXPECT_NUMPY(knd::diff(x), "np.diff(x)", x);
    EXPECT_NUMPY(knd::diff(x > 0), "np.diff(x > 0)", x);
    for (const int n : {-1, 0, 2, 40}) EXPECT_NUMPY(knd::diff(x, n, 0), "np.diff(x, n, 0)", x, n);
  }
  const auto bytes = test::sample<std::uint8_t>({40}, values::special);
  EXPECT_NUMPY(knd::diff(bytes), "np.diff(bytes)", bytes);
  EXPECT_KND_ERROR(value_error, "diff: the order -1 is negative", knd::diff(bytes, -1));
}

}  // namespace
