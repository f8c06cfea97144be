// The functions of real numbers. Both kinds of test are here so that they share their kernels.
#include <cmath>
#include <knd/array.hpp>

#include "accuracy.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using Wide = test::wide;

// Room for NumPy's own error beside knd's.
constexpr double both = 8;

TEST(RealFunctions, OfOneArgumentAgreeWithNumpy) {
  for (const auto& x : test::awkward<double>()) {
    EXPECT_NUMPY(knd::sqrt(x), "np.sqrt(x)", x);
    EXPECT_NUMPY_ULP(both, knd::rsqrt(x), "1 / np.sqrt(x)", x);
    EXPECT_NUMPY_ULP(both, knd::cbrt(x), "np.cbrt(x)", x);
    EXPECT_NUMPY_ULP(both, knd::exp(x), "np.exp(x)", x);
    EXPECT_NUMPY_ULP(both, knd::exp2(x), "np.exp2(x)", x);
    EXPECT_NUMPY_ULP(both, knd::expm1(x), "np.expm1(x)", x);
    EXPECT_NUMPY_ULP(both, knd::log(x), "np.log(x)", x);
    EXPECT_NUMPY_ULP(both, knd::log2(x), "np.log2(x)", x);
    EXPECT_NUMPY_ULP(both, knd::log10(x), "np.log10(x)", x);
    EXPECT_NUMPY_ULP(both, knd::log1p(x), "np.log1p(x)", x);
    EXPECT_NUMPY_ULP(both, knd::log1pexp(x), "np.logaddexp(0, x)", x);
    EXPECT_NUMPY_ULP(both, knd::logistic(x), "scipy.special.expit(x)", x);
    EXPECT_NUMPY_ULP(both, knd::sin(x), "np.sin(x)", x);
    EXPECT_NUMPY_ULP(both, knd::cos(x), "np.cos(x)", x);
    EXPECT_NUMPY_ULP(both, knd::tan(x), "np.tan(x)", x);
    EXPECT_NUMPY_ULP(both, knd::asin(x), "np.asin(x)", x);
    EXPECT_NUMPY_ULP(both, knd::acos(x), "np.acos(x)", x);
    EXPECT_NUMPY_ULP(both, knd::atan(x), "np.atan(x)", x);
    EXPECT_NUMPY_ULP(both, knd::sinh(x), "np.sinh(x)", x);
    EXPECT_NUMPY_ULP(both, knd::cosh(x), "np.cosh(x)", x);
    EXPECT_NUMPY_ULP(both, knd::tanh(x), "np.tanh(x)", x);
    EXPECT_NUMPY_ULP(both, knd::asinh(x), "np.asinh(x)", x);
    EXPECT_NUMPY_ULP(both, knd::acosh(x), "np.acosh(x)", x);
    EXPECT_NUMPY_ULP(both, knd::atanh(x), "np.atanh(x)", x);
    EXPECT_NUMPY_ULP(both, knd::erf(x), "scipy.special.erf(x)", x);
    EXPECT_NUMPY_ULP(2 * both, knd::erfc(x), "scipy.special.erfc(x)", x);
    EXPECT_NUMPY_ULP(both, knd::erfinv(x), "scipy.special.erfinv(x)", x);
    EXPECT_NUMPY_NEAR(both, knd::lgamma(x), "np.where(x == -inf, inf, scipy.special.gammaln(x))",
                      x);
  }
}

TEST(RealFunctions, OfTwoArgumentsAgreeWithNumpy) {
  const auto others = test::awkward<double>(test::values::special, 2);
  auto other = others.begin();
  for (const auto& x : test::awkward<double>()) {
    const auto& y = *other++;
    EXPECT_NUMPY_ULP(both, knd::hypot(x, y), "np.hypot(x, y)", x, y);
    EXPECT_NUMPY_ULP(both, knd::atan2(x, y), "np.atan2(x, y)", x, y);
    EXPECT_NUMPY_ULP(both, knd::pow(x, y), "np.pow(x, y)", x, y);
    EXPECT_NUMPY_NEAR(both, knd::logaddexp(x, y), "np.logaddexp(x, y)", x, y);
    for (const double p : {2.0, 0.5, -1.0, 0.0, 1.0})
      EXPECT_NUMPY(knd::pow(x, p), "x[...] ** p", x, p);
    for (const double p : {3.0, -2.5}) EXPECT_NUMPY_ULP(both, knd::pow(x, p), "x ** p", x, p);
  }
}

TEST(RealFunctions, SquaresAndOtherPowersMix) {
  const auto x = test::sample<double>({150}, test::values::whole);
  for (const int p : {2, 3}) {
    for (const int q : {2, -1}) {
      EXPECT_NUMPY_ULP(both, knd::pow(knd::pow(x, p) + 1, q), "(x ** p + 1) ** q", x, p, q);
    }
  }
}

TEST(RealFunctions, HaveNumpysOlderNames) {
  const auto x = test::sample<double>({20}), y = test::sample<double>({3, 1});
  EXPECT_NUMPY_ULP(both, knd::arcsin(x), "np.arcsin(x)", x);
  EXPECT_NUMPY_ULP(both, knd::arccos(x), "np.arccos(x)", x);
  EXPECT_NUMPY_ULP(both, knd::arctan(x), "np.arctan(x)", x);
  EXPECT_NUMPY_ULP(both, knd::arcsinh(x), "np.arcsinh(x)", x);
  EXPECT_NUMPY_ULP(both, knd::arccosh(x), "np.arccosh(x)", x);
  EXPECT_NUMPY_ULP(both, knd::arctanh(x), "np.arctanh(x)", x);
  EXPECT_NUMPY_ULP(both, knd::arctan2(x, y), "np.arctan2(x, y)", x, y);
  EXPECT_NUMPY_ULP(both, knd::power(x, y), "np.power(x, y)", x, y);
}

// Newton's method: on erf near 0, and on the logarithm of erfc in the tails.
Wide inverse_erf(Wide x) {
  const Wide size = std::abs(x);
  if (!(size < 1)) return size == 1 ? x * HUGE_VALL : NAN;
  Wide root = size < 0.5L ? size : std::sqrt(-std::log1p(-size));
  for (int step = 0; step < 6; ++step) {
    const Wide slope = 2 * std::numbers::inv_sqrtpi_v<Wide> * std::exp(-root * root);
    const Wide rest = size < 0.5L ? 0 : std::erfc(root);
    root += (size < 0.5L ? size - std::erf(root) : std::log(rest / (1 - size)) * rest) / slope;
  }
  return std::copysign(root, x);
}

Wide log_of_sum(Wide x, Wide y) {
  if (x == y) return x + std::numbers::ln2_v<Wide>;
  return std::fmax(x, y) + std::log1p(std::exp(-std::abs(x - y)));
}

template <class T>
void expect_accurate_functions() {
  const test::domain positive{.low = 0}, unit{-1, 1}, moderate{-800, 800};
  EXPECT_ACCURATE(0.501, knd::sqrt(x), std::sqrt(x), positive);
  EXPECT_ACCURATE(2, knd::rsqrt(x), 1 / std::sqrt(x), positive);
  EXPECT_ACCURATE(4, knd::cbrt(x), std::cbrt(x));
  EXPECT_ACCURATE(4, knd::hypot(x, y), std::hypot(x, y));
  EXPECT_ACCURATE(4, knd::pow(x, y), std::pow(x, y), {-4, 100});
  EXPECT_ACCURATE(4, knd::exp(x), std::exp(x), moderate);
  EXPECT_ACCURATE(4, knd::exp2(x), std::exp2(x), moderate);
  EXPECT_ACCURATE(4, knd::expm1(x), std::expm1(x), moderate);
  EXPECT_ACCURATE(4, knd::log(x), std::log(x), positive);
  EXPECT_ACCURATE(4, knd::log2(x), std::log2(x), positive);
  EXPECT_ACCURATE(4, knd::log10(x), std::log10(x), positive);
  EXPECT_ACCURATE(4, knd::log1p(x), std::log1p(x), {.low = -1});
  EXPECT_ACCURATE(5, knd::log1pexp(x), log_of_sum(x, 0));
  EXPECT_ACCURATE(4, knd::logaddexp(x, y), log_of_sum(x, y), {}, 1);
  EXPECT_ACCURATE(5, knd::logistic(x), 1 / (1 + std::exp(-x)), moderate);
  EXPECT_ACCURATE(4, knd::sin(x), std::sin(x));
  EXPECT_ACCURATE(4, knd::cos(x), std::cos(x));
  EXPECT_ACCURATE(4, knd::tan(x), std::tan(x));
  EXPECT_ACCURATE(4, knd::asin(x), std::asin(x), unit);
  EXPECT_ACCURATE(4, knd::acos(x), std::acos(x), unit);
  EXPECT_ACCURATE(4, knd::atan(x), std::atan(x));
  EXPECT_ACCURATE(4, knd::atan2(x, y), std::atan2(x, y));
  EXPECT_ACCURATE(4, knd::sinh(x), std::sinh(x), moderate);
  EXPECT_ACCURATE(4, knd::cosh(x), std::cosh(x), moderate);
  EXPECT_ACCURATE(4, knd::tanh(x), std::tanh(x));
  EXPECT_ACCURATE(4, knd::asinh(x), std::asinh(x));
  EXPECT_ACCURATE(4, knd::acosh(x), std::acosh(x), {.low = 1});
  EXPECT_ACCURATE(4, knd::atanh(x), std::atanh(x), unit);
  EXPECT_ACCURATE(4, knd::erf(x), std::erf(x));
  EXPECT_ACCURATE(5, knd::erfc(x), std::erfc(x), {-30, 30});
  EXPECT_ACCURATE(6, knd::erfinv(x), inverse_erf(x), unit);
  EXPECT_ACCURATE(8, knd::lgamma(x), std::lgamma(x), positive);
  EXPECT_ACCURATE(16, knd::lgamma(x), std::lgamma(x), {.high = 0}, 1);  // it crosses zero often
}

TEST(Accuracy, OfFloat) { expect_accurate_functions<float>(); }
TEST(Accuracy, OfDouble) { expect_accurate_functions<double>(); }

TEST(Accuracy, OfErfinvInItsTails) {
  const auto x = test::numpy<double>("1 - 2.0 ** np.linspace(-53, 0, 500)");
  EXPECT_NUMPY_ULP(both, knd::erfinv(x), "scipy.special.erfinv(x)", x);
  const auto y = test::numpy<float>("1 - 2.0 ** np.linspace(-24, 0, 500)");
  EXPECT_NUMPY_ULP(both, knd::erfinv(y), "scipy.special.erfinv(y)", y);
}

}  // namespace
