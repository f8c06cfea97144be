// Quotients, remainders and rounding of single values, with no undefined case.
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
    return math::fmod(x, y);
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
