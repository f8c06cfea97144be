// Quotients, remainders, powers and rounding of single values, with no undefined case.
#pragma once

#include <knd/expr/scalar.hpp>

namespace knd::detail::scalar {

/// Whether C++ leaves an integer division undefined for some dividend.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_unsafe_divisor(T y) {
  return (y == 0) | (std::is_signed_v<T> && y == static_cast<T>(-1));
}

/// C's remainder, which has the sign of the dividend. An integer's remainder by 0 is 0.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T fmod(T x, T y) {
  if constexpr (std::is_floating_point_v<T>) {
    return Kokkos::fmod(x, y);
  } else {
    return static_cast<T>(x % choose(is_unsafe_divisor(y), T{1}, y));
  }
}

/// Whether truncation, which left `rest`, gave a quotient one above the floor.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool overshoots(T rest, T y) {
  return (rest != 0) & (less(rest, T{0}) != less(y, T{0}));
}

/// Python's %: the result has the sign of the divisor.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T remainder(T x, T y) {
  const T rest = scalar::fmod(x, y);
  const T result = add(rest, choose(overshoots(rest, y), y, T{0}));
  if constexpr (std::is_floating_point_v<T>) {
    return Kokkos::copysign(result, y);
  } else {
    return result;
  }
}

/// Python's //, which agrees with `remainder`. An integer's quotient by 0 is 0.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T floor_divide(T x, T y) {
  const T rest = scalar::fmod(x, y);
  const T excess = choose(overshoots(rest, y), T{1}, T{0});
  if constexpr (std::is_floating_point_v<T>) {
    const T nearly_whole = (x - rest) / y - excess;
    const T below = math::floor(nearly_whole);
    const T whole = below + choose(nearly_whole - below > T{0.5}, T{1}, T{0});
    return choose(y == 0, x / y, Kokkos::copysign(whole, x / y));
  } else {
    const bool unsafe = is_unsafe_divisor(y);
    const auto truncated = static_cast<T>(x / choose(unsafe, T{1}, y));
    return choose(unsafe, multiply(x, y), subtract(truncated, excess));
  }
}

/// An integer's is truncated towards zero.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T reciprocal(const T& x) {
  if constexpr (inexact<T>) {
    return divide(T(1), x);
  } else {
    return choose(abs(x) == 1, x, T{0});
  }
}

/// x to a power that is not negative.
template <class T, class Count>
KOKKOS_FORCEINLINE_FUNCTION T repeated_product(T x, Count count) {
  if (count == 0) return T(1);
  for (; (count & 1) == 0; count >>= 1) x = multiply(x, x);
  T result = x;  // and not 1 * x, which for a complex infinity is NaN
  while ((count >>= 1) != 0) {
    x = multiply(x, x);
    if ((count & 1) != 0) result = multiply(result, x);
  }
  return result;
}

/// A negative power of an integer is truncated towards zero, like its quotient.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T integer_power(T x, T y) {
  if (less(y, T{0})) return repeated_product(reciprocal(x), 2 - (y & 1));
  return repeated_product(x, y);
}

/// As in NumPy, a small whole power is a product, so that i^2 is exactly -1.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T complex_power(const T& x, const T& y) {
  const auto size = abs(y.real());
  if (equal(x, T(0)) && !equal(y, T(0))) {
    const real_t<T> part = y.real() > 0 ? 0 : x.real() * highest<real_t<T>>;  // or else NaN
    return T(part, part);
  }
  if (y.imag() == 0 && size < 100 && size == Kokkos::floor(size)) {
    const T product = repeated_product(x, static_cast<int>(size));
    return y.real() < 0 ? reciprocal(product) : product;
  }
  const T logarithm = math::log(x);
  const auto term = [](auto a, auto b) { return choose(b == 0, decltype(a){0}, a * b); };
  return math::exp(T(term(logarithm.real(), y.real()) - term(logarithm.imag(), y.imag()),
                     logarithm.imag() * y.real() + term(logarithm.real(), y.imag())));
}

/// Defines a rounding function that leaves integers be, and rounds each part of a complex number.
#define KND_ROUNDING(name)                                  \
  template <class T>                                        \
  KOKKOS_FORCEINLINE_FUNCTION T name(const T& x) {          \
    if constexpr (is_complex<T>) {                          \
      return T(math::name(x.real()), math::name(x.imag())); \
    } else if constexpr (std::is_floating_point_v<T>) {     \
      return math::name(x);                                 \
    } else {                                                \
      return x;                                             \
    }                                                       \
  }
KND_ROUNDING(floor)
KND_ROUNDING(ceil)
KND_ROUNDING(trunc)
KND_ROUNDING(nearbyint)
#undef KND_ROUNDING

}  // namespace knd::detail::scalar
