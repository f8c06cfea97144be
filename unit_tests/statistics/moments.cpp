#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::ddof;
using test::values;

constexpr double infinity = std::numeric_limits<double>::infinity();

TEST(Variance, AgreesWithNumpyOverEveryAxis) {
  for (const values which : {values::ordinary, values::special}) {
    for (const auto& x : test::awkward<float>(which)) {
      EXPECT_NUMPY_ULP(1, knd::var(x), "np.float32(np.var(x, dtype='f8'))", x);
      EXPECT_NUMPY_ULP(1, knd::nanvar(x), "np.float32(np.nanvar(x.astype('f8')))", x);
      for (int axis = 0; axis < x.ndim(); ++axis) {
        EXPECT_NUMPY_ULP(1, knd::var(x, axis, ddof(4), knd::keepdims),
                         "np.float32(np.var(x, axis, 'f8', ddof=4, keepdims=True))", x, axis);
        EXPECT_NUMPY_ULP(1, knd::stddev(x, axis), "np.float32(np.std(x, axis, 'f8'))", x, axis);
        EXPECT_NUMPY_ULP(1, knd::nanstddev(x, axis, ddof(3)),
                         "np.float32(np.nanstd(x.astype('f8'), axis, ddof=3))", x, axis);
      }
    }
  }
}

TEST(Variance, TakesIntegersAndComplexNumbers) {
  const auto i = test::sample<std::int64_t>({40, 50}, values::special);
  const auto z = test::sample<Kokkos::complex<float>>({40, 50});
  for (const int axis : {0, 1}) {
    EXPECT_NUMPY_ULP(16, knd::var(i, axis), "np.var(i, axis)", i, axis);
    EXPECT_NUMPY_ULP(8, knd::var(z, axis), "np.var(z, axis)", z, axis);
  }
}

template <class Space>
class VarianceOfDoubles : public testing::Test {};
TYPED_TEST_SUITE(VarianceOfDoubles, test::both_engines);

TYPED_TEST(VarianceOfDoubles, DoesNotCancel) {
  const auto x = test::numpy<double, TypeParam>("1e14 + rng.integers(0, 9, (9000, 5))");
  EXPECT_NUMPY_ULP(32, knd::var(x), "np.var(x - 1e14)", x);
  EXPECT_NUMPY_ULP(32, knd::var(x, 0), "np.var((x - 1e14).T.copy(), 1)", x);
  EXPECT_NUMPY_ULP(32, knd::var(x, 1), "np.var(x - 1e14, 1)", x);

  const auto outlier = test::numpy<double, TypeParam>("np.r_[1e9 / 7, rng.random(60000)]");
  EXPECT_NUMPY_ULP(64, knd::var(outlier), "np.var(outlier)", outlier);
  EXPECT_EQ(knd::var(knd::full<double, TypeParam>({5000}, 0.1)).item(), 0);
  EXPECT_EQ(knd::var(knd::array<double, TypeParam>{1e200, -1e200, 1e200}).item(), infinity);
}

TEST(Norm, AgreesWithNumpyOverEveryAxis) {
  for (const values which : {values::ordinary, values::special}) {
    for (const auto& x : test::awkward<float>(which)) {
      EXPECT_NUMPY_ULP(1, knd::norm(x), "np.float32(np.linalg.norm(x.astype('f8')))", x);
      for (int axis = 0; axis < x.ndim(); ++axis) {
        for (const double p : {2.0, 1.0, 0.0, infinity, -infinity, 3.0, -0.5}) {
          EXPECT_NUMPY_ULP(1, knd::norm(x, axis, knd::ord(p)),
                           "np.float32(np.linalg.norm(x.astype('f8'), p, axis))", x, axis, p);
        }
      }
    }
  }
}

TEST(Norm, WithAnOrderIsAMatrixNormOverTwoAxes) {
  for (const auto& x : test::awkward<float>(values::whole)) {
    EXPECT_NUMPY_ULP(4, knd::vector_norm(x), "np.linalg.vector_norm(x)", x);
    for (const double p : {1.0, -1.0, infinity, -infinity, 3.0}) {
      const knd::ord order(p);
      if (x.size() == 0 && p > 0) continue;  // NumPy's answer depends on its version
      EXPECT_NUMPY_ULP(2, knd::norm(x, order), "np.linalg.norm(x, p)", x, p);
      EXPECT_NUMPY_ULP(2, knd::norm(x, {-1, 0}, order, knd::keepdims),
                       "np.linalg.norm(x, p, (-1, 0), True)", x, p);
      EXPECT_NUMPY_ULP(1, knd::vector_norm(x, order),
                       "np.float32(np.linalg.vector_norm(x.astype('f8'), ord=p))", x, p);
    }
  }
  EXPECT_KND_ERROR(value_error, "vector_norm", knd::norm(knd::ones<float>({2, 2}), knd::ord(2)));
}

TEST(Norm, NeitherOverflowsNorUnderflows) {
  using complex = Kokkos::complex<double>;
  const auto z = test::sample<complex>({50, 60});
  for (const int exponent : {-1000, -481, 0, 479, 1000}) {
    const double scale = std::ldexp(1, exponent);
    const auto scaled = (z * scale).eval();
    for (const int axis : {0, 1}) {
      EXPECT_NUMPY_ULP(4, knd::norm(scaled, axis), "np.linalg.norm(z, axis=axis) * scale", z, axis,
                       scale);
    }
  }
  for (const auto& x : test::awkward<complex>()) {
    EXPECT_NUMPY_ULP(8, knd::norm(x),
                     "p = np.r_[x.real.ravel(), x.imag.ravel()];"
                     "nan if np.isnan(p).any() else np.hypot.reduce(p)",
                     x);
  }
}

TEST(Logsumexp, AgreesWithScipyOverEveryAxis) {
  for (const values which : {values::ordinary, values::special}) {
    for (const auto& x : test::awkward<float>(which)) {
      EXPECT_NUMPY_NEAR(4, knd::logsumexp(x), "np.float32(np.logaddexp.reduce(x, None, 'f8'))", x);
      for (int axis = 0; axis < x.ndim(); ++axis) {
        EXPECT_NUMPY_NEAR(4, knd::logsumexp(x, axis),
                          "np.float32(np.logaddexp.reduce(x, axis, 'f8'))", x, axis);
      }
    }
  }
  const auto rising = test::numpy<float>("np.linspace(1000, 1010, 60000).reshape(-1, 40)");
  EXPECT_NUMPY_ULP(1, knd::logsumexp(rising, 0), "scipy.special.logsumexp(rising, 0)", rising);
  EXPECT_EQ(knd::logsumexp(knd::full<float>({100}, -infinity)).item(), -infinity);
}

}  // namespace
