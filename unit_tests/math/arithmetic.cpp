// The operators, and the functions whose results are exact.
#include <knd/array.hpp>

#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using knd::_;

template <class T, class U = T>
std::vector<std::pair<knd::array<T>, knd::array<U>>> pairs() {
  std::vector<std::pair<knd::array<T>, knd::array<U>>> all;
  const auto others = test::awkward<U>(test::values::special, 2);
  for (const auto& x : test::awkward<T>()) all.emplace_back(x, others[all.size()]);
  all.emplace_back(test::sample<T>({40, 1}, test::values::special),
                   test::sample<U>({40}, test::values::special, 2));
  return all;
}

TEST(Arithmetic, OfFloatsAgreesWithNumpy) {
  for (const auto& [x, y] : pairs<float>()) {
    EXPECT_NUMPY(knd::add(x, y), "x + y", x, y);
    EXPECT_NUMPY(knd::subtract(x, y), "x - y", x, y);
    EXPECT_NUMPY(knd::multiply(x, y), "x * y", x, y);
    EXPECT_NUMPY(knd::divide(x, y), "x / y", x, y);
    EXPECT_NUMPY(knd::true_divide(x, y), "x / y", x, y);
    EXPECT_NUMPY(knd::floor_divide(x, y), "x // y", x, y);
    EXPECT_NUMPY(knd::remainder(x, y), "x % y", x, y);
    EXPECT_NUMPY(knd::mod(x, y), "x % y", x, y);
    EXPECT_NUMPY(knd::fmod(x, y), "np.fmod(x, y)", x, y);
    EXPECT_NUMPY(knd::copysign(x, y), "np.copysign(x, y)", x, y);
    EXPECT_NUMPY(knd::nextafter(x, y), "np.nextafter(x, y)", x, y);
    EXPECT_NUMPY(
        knd::fuse(knd::maximum(x, y), knd::minimum(x, y), knd::fmax(x, y), knd::fmin(x, y)),
        "[np.maximum(x, y), np.minimum(x, y), np.fmax(x, y), np.fmin(x, y)]", x, y);
    EXPECT_NUMPY(knd::fuse(knd::positive(x), knd::negative(x), knd::abs(x), knd::absolute(x),
                           knd::sign(x), knd::square(x), knd::reciprocal(x)),
                 "[+x, -x, abs(x), abs(x), np.sign(x), np.square(x), np.reciprocal(x)]", x);
    EXPECT_NUMPY(knd::fuse(knd::floor(x), knd::ceil(x), knd::trunc(x), knd::round(x), knd::rint(x)),
                 "[np.floor(x), np.ceil(x), np.trunc(x), np.round(x), np.rint(x)]", x);
    EXPECT_NUMPY(knd::fuse(knd::isnan(x), knd::isinf(x), knd::isfinite(x), knd::signbit(x)),
                 "[np.isnan(x), np.isinf(x), np.isfinite(x), np.signbit(x)]", x);
    EXPECT_NUMPY_ULP(1, knd::fuse(knd::deg2rad(x), knd::rad2deg(x)),
                     "[np.deg2rad(x), np.rad2deg(x)]", x);
  }
}

TEST(Arithmetic, RemaindersOfFloatsAreExactAtEveryScale) {
  const auto x = test::numpy<double>("rng.normal(size=3000) * 2.0 ** rng.integers(-30, 70, 3000)");
  const auto y = test::numpy<double>("rng.choice([0.1, -3, 1, 2e-310, 1e300, np.pi], 3000)");
  const auto multiples = knd::copy(knd::round(x / 4096) * y);
  for (const auto& n : {x, multiples}) {
    EXPECT_NUMPY(knd::fmod(n, y), "np.fmod(n, y)", n, y);
    const knd::array<float> a = knd::astype<float>(n), b = knd::astype<float>(y);
    EXPECT_NUMPY(a % b, "a % b", a, b);
    EXPECT_NUMPY(knd::floor_divide(a, b), "a // b", a, b);
  }
}

template <class T>
void expect_integer_arithmetic() {
  for (const auto& [x, y] : pairs<T>()) {
    EXPECT_NUMPY(knd::fuse(x + y, x - y, x * y), "[x + y, x - y, x * y]", x, y);
    EXPECT_NUMPY(knd::fuse(-x, +x, knd::abs(x), knd::sign(x)), "[-x, +x, abs(x), np.sign(x)]", x);
    EXPECT_NUMPY(knd::fuse(x / y, x % y, knd::floor_divide(x, y), knd::fmod(x, y)),
                 "[x / y, x % y, x // y, np.fmod(x, y)]", x, y);
    EXPECT_NUMPY(knd::fuse(x & y, x | y, x ^ y, x << y, x >> y),
                 "[x & y, x | y, x ^ y, x << y, x >> y]", x, y);
    EXPECT_NUMPY(knd::pow(x, y & 127), "x ** (y & 127)", x, y);
    for (const int p : {0, 2, 3, 77}) EXPECT_NUMPY(knd::pow(x, p), "x ** p", x, p);
  }
}

TEST(Arithmetic, OfIntegersWrapsAndNeverTraps) {
  expect_integer_arithmetic<std::int64_t>();
  expect_integer_arithmetic<std::uint8_t>();
  const knd::array<std::int64_t> bases{-2, -1, 0, 1, 2}, negative{{-3}, {-2}};
  EXPECT_NUMPY(knd::pow(bases, -1), "bases ** -1", bases);
  EXPECT_NUMPY(knd::pow(bases, negative), "np.array([[0, -1, 0, 1, 0], [0, 1, 0, 1, 0]])");
}

TEST(Arithmetic, BitwiseFunctionsAgreeWithNumpy) {
  for (const auto& [x, y] : pairs<std::int16_t>()) {
    EXPECT_NUMPY(knd::fuse(~x, knd::bitwise_invert(x), knd::invert(x)), "[~x] * 3", x);
    EXPECT_NUMPY(knd::fuse(knd::bitwise_and(x, y), knd::bitwise_or(x, y), knd::bitwise_xor(x, y),
                           knd::bitwise_left_shift(x, y), knd::bitwise_right_shift(x, y),
                           knd::left_shift(x, y), knd::right_shift(x, y)),
                 "[x & y, x | y, x ^ y] + [x << y, x >> y] * 2", x, y);
  }
}

TEST(Arithmetic, CompoundOperatorsWriteInPlace) {
  const auto x = test::sample<std::int16_t>({5, 7}), y = test::sample<std::int16_t>({7});
  EXPECT_NUMPY(((x += y) *= y) -= 3, "(x + y) * y - 3", x, y);
  EXPECT_NUMPY((((x <<= 3) |= y) ^= 77) &= 0x3fd, "((x << 3 | y) ^ 77) & 0x3fd", x, y);
  EXPECT_NUMPY((x >>= 1) %= y, "(x >> 1) % y", x, y);
  const auto z = test::sample<float>({5, 7});
  EXPECT_NUMPY(z /= y, "z / y", z, y);
}

TEST(Comparisons, AgreeWithNumpy) {
  for (const auto& [x, y] : pairs<float>()) {
    EXPECT_NUMPY(knd::fuse(knd::equal(x, y), knd::not_equal(x, y), knd::less(x, y),
                           knd::less_equal(x, y), knd::greater(x, y), knd::greater_equal(x, y)),
                 "[x == y, x != y, x < y, x <= y, x > y, x >= y]", x, y);
    EXPECT_NUMPY(knd::fuse(knd::logical_and(x, y), knd::logical_or(x, y), knd::logical_xor(x, y),
                           x && y, x || y),
                 "a = np.logical_and(x, y); o = np.logical_or(x, y); [a, o, o & ~a, a, o]", x, y);
    EXPECT_NUMPY(knd::fuse(knd::logical_not(x), !x), "[x == 0] * 2", x);
  }
  for (const auto& [x, y] : pairs<bool>()) {
    EXPECT_NUMPY(knd::fuse(x + y, x * y, x ^ y, ~x & y, x < y),
                 "[x + y, x * y, x ^ y, ~x & y, x < y]", x, y);
  }
}

TEST(Comparisons, OfSignedAndUnsignedGoByValue) {
  for (const auto& [x, y] : pairs<std::int64_t, std::uint64_t>()) {
    EXPECT_NUMPY(knd::fuse(x == y, x != y, x<y, x <= y, x> y, x >= y),
                 "[x == y, x != y, x < y, x <= y, x > y, x >= y]", x, y);
    EXPECT_NUMPY(y > -1, "y > -1", y);
  }
}

TEST(Comparisons, WithATolerance) {
  for (const auto& [x, y] : pairs<float>()) {
    EXPECT_NUMPY(knd::isclose(x, y, 0.25, 1), "np.isclose(x, y, 0.25, 1)", x, y);
    for (const bool same : {false, true}) {
      const knd::array<float> near = x * 1.000001;
      for (const auto& z : {x, y, near}) {
        EXPECT_NUMPY(knd::allclose(x, z, 1e-5, 1e-8, same), "np.allclose(x, z, equal_nan=same)", x,
                     z, same);
        EXPECT_NUMPY(knd::array_equal(x, z, same), "np.array_equal(x, z, same)", x, z, same);
      }
    }
  }
  const knd::array<std::int64_t> large{INT64_MAX};
  const knd::array<std::uint64_t> less{INT64_MAX - 1};
  EXPECT_NUMPY(knd::array_equal(large, less), "False");
}

TEST(Choices, AgreeWithNumpy) {
  for (const auto& [x, y] : pairs<float>()) {
    EXPECT_NUMPY(knd::where(x > y, x, y), "np.where(x > y, x, y)", x, y);
    EXPECT_NUMPY(knd::where(x, 1, 0.5), "np.where(x, 1, 0.5)", x);
    EXPECT_NUMPY(knd::clip(x, y, 2), "np.clip(x, y, 2)", x, y);
    EXPECT_NUMPY(knd::fuse(knd::clip(x, -1), knd::clip(x, _, 1)), "[x.clip(-1), x.clip(None, 1)]",
                 x);
    EXPECT_NUMPY(knd::nan_to_num(x), "np.nan_to_num(x)", x);
    EXPECT_NUMPY(knd::nan_to_num(x, 1, 2, 3), "np.nan_to_num(x, True, 1, 2, 3)", x);
  }
  for (const auto& x : test::awkward<std::uint8_t>()) {
    EXPECT_NUMPY(knd::clip(x, -5, 300), "np.clip(x, -5, 300)", x);
  }
}

TEST(Rounding, ToDecimalsAgreesWithNumpy) {
  const auto x =
      test::numpy<double>("np.append(rng.normal(size=99) * 500, [0.125, 250, inf, nan])");
  const auto n = test::numpy<int>("np.arange(-300, 300, 5)");
  for (const int decimals : {-2, 0, 2, 7}) {
    EXPECT_NUMPY(knd::round(x, decimals), "x.round(decimals)", x, decimals);
    EXPECT_NUMPY(knd::round(n, decimals), "n.round(decimals)", n, decimals);
  }
  EXPECT_NUMPY(knd::round(knd::array<double>{1.7e308, -3}, -309), "np.zeros(2)");
}

struct scaled_gap {
  KOKKOS_FUNCTION double operator()(float a, std::int16_t b, double scale) const {
    return (double{a} - b) * scale;
  }
};

TEST(Map, BroadcastsOperandsOfAnyTypes) {
  for (const auto& [x, n] : pairs<float, std::int16_t>()) {
    EXPECT_NUMPY(knd::map(scaled_gap{}, x, n, 0.5), "(x.astype(float) - n) * 0.5", x, n);
  }
}

}  // namespace
