// The functions of complex numbers. Both kinds of test are here so that they share their kernels.
#include <knd/array.hpp>

#include "accuracy.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using Wide = test::wide_complex;
using complex = Kokkos::complex<double>;

TEST(ComplexFunctions, AgreeWithNumpy) {
  for (const auto& z : test::awkward<complex>(test::values::ordinary)) {
    EXPECT_NUMPY_ULP(8, knd::sqrt(z), "np.sqrt(z)", z);
    EXPECT_NUMPY_ULP(8, knd::exp(z), "np.exp(z)", z);
    EXPECT_NUMPY_ULP(8, knd::exp2(z), "np.exp2(z)", z);
    EXPECT_NUMPY_NEAR(8, knd::expm1(z), "np.expm1(z)", z);
    EXPECT_NUMPY_ULP(8, knd::log(z), "np.log(z)", z);
    EXPECT_NUMPY_ULP(8, knd::log2(z), "np.log2(z)", z);
    EXPECT_NUMPY_ULP(8, knd::log10(z), "np.log10(z)", z);
    EXPECT_NUMPY_NEAR(8, knd::log1p(z), "np.log1p(z)", z);
    EXPECT_NUMPY_ULP(8, knd::sin(z), "np.sin(z)", z);
    EXPECT_NUMPY_ULP(8, knd::cos(z), "np.cos(z)", z);
    EXPECT_NUMPY_ULP(8, knd::tan(z), "np.tan(z)", z);
    EXPECT_NUMPY_ULP(8, knd::asin(z), "np.asin(z)", z);
    EXPECT_NUMPY_ULP(8, knd::acos(z), "np.acos(z)", z);
    EXPECT_NUMPY_ULP(8, knd::atan(z), "np.atan(z)", z);
    EXPECT_NUMPY_ULP(8, knd::sinh(z), "np.sinh(z)", z);
    EXPECT_NUMPY_ULP(8, knd::cosh(z), "np.cosh(z)", z);
    EXPECT_NUMPY_ULP(8, knd::tanh(z), "np.tanh(z)", z);
    EXPECT_NUMPY_ULP(8, knd::asinh(z), "np.asinh(z)", z);
    EXPECT_NUMPY_ULP(8, knd::acosh(z), "np.acosh(z)", z);
    EXPECT_NUMPY_ULP(8, knd::atanh(z), "np.atanh(z)", z);
    const auto w = test::sample<complex>(z.shape(), test::values::ordinary, 2);
    EXPECT_NUMPY_ULP(4, z * w, "z * w", z, w);
    EXPECT_NUMPY_ULP(4, z / w, "z / w", z, w);
    EXPECT_NUMPY_ULP(4, knd::reciprocal(z), "np.reciprocal(z)", z);
    EXPECT_NUMPY_ULP(64, knd::pow(z, w), "z ** w", z, w);
    for (const double p : {2.0, 0.5, -3.0, 0.0, 1.7}) {
      EXPECT_NUMPY_ULP(16, knd::pow(z, p), "z ** p", z, p);
    }
  }
}

TEST(ComplexFunctions, TreatSpecialValuesAsNumpyDoes) {
  const auto others = test::awkward<complex>(test::values::special, 2);
  auto other = others.begin();
  for (const auto& z : test::awkward<complex>()) {
    const auto& w = *other++;
    EXPECT_NUMPY_ULP(4, knd::abs(z), "np.abs(z)", z);
    EXPECT_NUMPY_ULP(4, knd::angle(z), "np.angle(z)", z);
    EXPECT_NUMPY(knd::conj(z), "np.conj(z)", z);
    EXPECT_NUMPY(knd::conjugate(z), "np.conjugate(z)", z);
    EXPECT_NUMPY(knd::fuse(knd::isnan(z), knd::isinf(z), knd::isfinite(z), knd::isreal(z)),
                 "[np.isnan(z), np.isinf(z), np.isfinite(z), np.isreal(z)]", z);
    EXPECT_NUMPY(knd::fuse(z == w, z < w, z >= w), "[z == w, z < w, z >= w]", z, w);
    EXPECT_NUMPY(knd::maximum(z, w), "np.maximum(z, w)", z, w);
    EXPECT_NUMPY(knd::round(z), "np.round(z)", z);
    EXPECT_NUMPY(knd::nan_to_num(z), "np.nan_to_num(z)", z);
  }
  const auto z = test::numpy<complex>("[0, 3 - 4j, complex(-inf, 1), complex(2, inf), nan]");
  EXPECT_NUMPY_ULP(4, knd::sign(z), "np.sign(z)", z);
}

// exp(z) - 1 and log(1 + z), where the plain formulas would cancel.
Wide exp_minus_one(Wide z) {
  return std::abs(z) < 1 ? 2.0L * std::exp(z / 2.0L) * std::sinh(z / 2.0L) : std::exp(z) - 1.0L;
}

Wide log_one_plus(Wide z) {
  return std::abs(z) < 0.5L ? 2.0L * std::atanh(z / (2.0L + z)) : std::log(1.0L + z);
}

template <class T>
void expect_accurate_functions() {
  const test::domain all, moderate{-800, 800};
  EXPECT_ACCURATE(4, knd::sqrt(x), std::sqrt(x));
  EXPECT_ACCURATE(8, knd::exp(x), std::exp(x), moderate);
  EXPECT_ACCURATE(8, knd::expm1(x), exp_minus_one(x), moderate, false);
  EXPECT_ACCURATE(8, knd::log(x), std::log(x));
  EXPECT_ACCURATE(8, knd::log1p(x), log_one_plus(x), all, false);
  EXPECT_ACCURATE(8, knd::sinh(x), std::sinh(x), moderate);
  EXPECT_ACCURATE(8, knd::cosh(x), std::cosh(x), moderate);
  EXPECT_ACCURATE(12, knd::tanh(x), std::tanh(x));
  EXPECT_ACCURATE(8, knd::asin(x), std::asin(x));
  EXPECT_ACCURATE(8, knd::acos(x), std::acos(x));
  EXPECT_ACCURATE(8, knd::atanh(x), std::atanh(x));
}

TEST(Accuracy, OfComplexFloat) { expect_accurate_functions<Kokkos::complex<float>>(); }
TEST(Accuracy, OfComplexDouble) { expect_accurate_functions<complex>(); }

// Each is one of those above with the parts turned, so one precision shows its cuts and signs.
TEST(Accuracy, OfTheirTwins) {
  using T = complex;
  EXPECT_ACCURATE(8, knd::sin(x), std::sin(x), {-800, 800});
  EXPECT_ACCURATE(8, knd::cos(x), std::cos(x), {-800, 800});
  EXPECT_ACCURATE(12, knd::tan(x), std::tan(x));
  EXPECT_ACCURATE(8, knd::asinh(x), std::asinh(x));
  EXPECT_ACCURATE(8, knd::acosh(x), std::acosh(x));
  EXPECT_ACCURATE(8, knd::atan(x), std::atan(x));
}

}  // namespace
