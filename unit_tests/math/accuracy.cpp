#include "accuracy.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <knd/array/asarray.hpp>
#include <knd/ops/copy.hpp>
#include <random>

namespace test {
namespace {

constexpr int real_samples = 10'000;
constexpr int complex_samples = 5'000;
constexpr double wrong = HUGE_VAL;

// One stream for the whole program, so that --gtest_repeat draws new arguments.
double uniform(double low, double high) {
  static std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const double share = std::generate_canonical<double, 53>(random);
  return low * (1 - share) + high * share;
}

template <class Real>
Real draw(domain from) {
  using limits = std::numeric_limits<Real>;
  const double low = std::max<double>(from.low, limits::lowest());
  const double high = std::min<double>(from.high, limits::max());
  if (uniform(0, 1) < 0.5) {
    const double reach = std::exp2(uniform(0, 10));
    return static_cast<Real>(uniform(std::max(low, -reach), std::min(high, reach)));
  }
  for (;;) {
    const double exponent =
        uniform(std::log2(limits::denorm_min()), std::log2(std::max(-low, high)));
    const double x = std::copysign(std::exp2(exponent), uniform(-1, 1));
    if (x >= low && x <= high) return static_cast<Real>(x);
  }
}

template <class Real>
std::vector<std::pair<Real, Real>> special_pairs() {
  using limits = std::numeric_limits<Real>;
  std::vector<Real> values{limits::quiet_NaN()};
  for (const Real size : {Real{0}, limits::min(), Real{0.5}, Real{1}, Real{2}, Real{3},
                          limits::max(), limits::infinity()}) {
    values.insert(values.end(), {size, -size});
  }
  std::vector<std::pair<Real, Real>> pairs;
  for (const Real x : values) {
    for (const Real y : values) pairs.emplace_back(x, y);
  }
  return pairs;
}

// In units in the last place of a Real as large as `size`.
template <class Real>
double error_of(Real actual, wide exact, wide size, bool sign_matters) {
  using limits = std::numeric_limits<Real>;
  const auto rounded = static_cast<Real>(exact);
  if (std::isnan(exact) || std::isnan(actual))
    return std::isnan(exact) == std::isnan(actual) ? 0 : wrong;
  if (!sign_matters && std::abs(actual) == std::abs(rounded)) return 0;
  if (exact == 0 && actual == 0) return std::signbit(exact) == std::signbit(actual) ? 0 : wrong;
  if (std::isinf(rounded)) return actual == rounded ? 0 : wrong;
  const int exponent = std::ilogb(std::clamp<wide>(size, limits::min(), limits::max()));
  return static_cast<double>(std::abs(actual - exact) /
                             std::ldexp(wide{limits::epsilon()}, exponent));
}

// `judge` gives the error of one result.
template <class T, class Judge>
void expect_within(const char* name, double bound, function_of_arrays<T> function,
                   const std::vector<T>& x, const std::vector<T>& y, Judge judge) {
  if (sizeof(wide) == sizeof(double)) GTEST_SKIP() << "long double is no wider than double";
  const std::vector<T> results =
      function(knd::to_device(knd::asarray(x)), knd::to_device(knd::asarray(y))).to_vector();
  double largest = 0;
  int reported = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double error = judge(results[i], x[i], y[i]);
    largest = std::max(largest, error);
    if (error <= bound || ++reported > 4) continue;
    ADD_FAILURE() << std::setprecision(17) << name << " is " << results[i] << ", off by " << error
                  << " ULP, at x = " << x[i] << ", y = " << y[i];
  }
  const std::string key = std::string(knd::name(knd::dtype_of<T>)) + " " + name;
  std::cout << "ULP " << key << " " << largest << "\n";
}

}  // namespace

template <class T>
void expect_accurate(const char* name, double bound, function_of_arrays<T> function,
                     wide (*reference)(wide x, wide y), domain from, wide floor) {
  std::vector<T> x;
  std::vector<T> y;
  for (const auto& [first, second] : special_pairs<T>()) {
    x.push_back(first);
    y.push_back(second);
  }
  for (int i = 0; i < real_samples; ++i) {
    x.push_back(draw<T>(from));
    y.push_back(draw<T>(from));
  }
  expect_within(name, bound, function, x, y, [&](T actual, T first, T second) {
    const wide exact = reference(first, second);
    return error_of(actual, exact, std::max(std::abs(exact), floor), true);
  });
}

template <class T>
void expect_accurate(const char* name, double bound, function_of_arrays<T> function,
                     wide_complex (*reference)(wide_complex x, wide_complex y), domain from,
                     bool special) {
  using real = typename T::value_type;
  std::vector<T> x;
  std::vector<T> y;
  for (const auto& [first, second] : special_pairs<real>()) {
    if (special) x.emplace_back(first, second);
  }
  y = x;
  for (int i = 0; i < complex_samples; ++i) {
    for (auto* values : {&x, &y}) {
      const real first = draw<real>(from);
      values->emplace_back(first, draw<real>(from));
    }
  }
  expect_within(name, bound, function, x, y, [&](const T& actual, const T& first, const T& second) {
    const wide_complex exact =
        reference({first.real(), first.imag()}, {second.real(), second.imag()});
    const auto finite = [](wide part) { return std::isfinite(part) ? std::abs(part) : 0; };
    const wide size = std::max(finite(exact.real()), finite(exact.imag()));
    // C leaves many signs open when a part of the argument or the result is lost.
    const bool signs = std::isfinite(first.real() * 0 + first.imag() * 0) ||
                       !(std::isnan(first.real() + 0 * first.imag()) || std::isnan(exact.real()) ||
                         std::isnan(exact.imag()));
    return std::max(error_of(actual.real(), exact.real(), size, signs),
                    error_of(actual.imag(), exact.imag(), size, signs));
  });
}

#define KND_INSTANTIATE(Real)                                                                   \
  template void expect_accurate(const char*, double, function_of_arrays<Real>,                  \
                                wide (*)(wide, wide), domain, wide);                            \
  template void expect_accurate(const char*, double, function_of_arrays<Kokkos::complex<Real>>, \
                                wide_complex (*)(wide_complex, wide_complex), domain, bool);
KND_INSTANTIATE(float)
KND_INSTANTIATE(double)

}  // namespace test
