// NumPy's arithmetic on single values, with no undefined case.
#pragma once

#include <knd/core/convert.hpp>
#include <knd/engine/vector_math.hpp>

namespace knd::detail::scalar {

/// An integer as an unsigned one that C++ does not promote, so that its arithmetic wraps.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION auto wrapping(const T& x) {
  if constexpr (integer<T>) {
    return static_cast<unsigned_of_size<sizeof(T) == 8 ? 8 : 4>>(x);
  } else {
    return x;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T add(const T& x, const T& y) {
  if constexpr (std::is_same_v<T, bool>) {
    return x | y;
  } else {
    return static_cast<T>(wrapping(x) + wrapping(y));
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T subtract(const T& x, const T& y) {
  static_assert(!std::is_same_v<T, bool>, "knd: bool has no subtraction; use ^ or astype");
  return static_cast<T>(wrapping(x) - wrapping(y));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T multiply(const T& x, const T& y) {
  if constexpr (std::is_same_v<T, bool>) {
    return x & y;
  } else {
    return static_cast<T>(wrapping(x) * wrapping(y));
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T negative(const T& x) {
  static_assert(!std::is_same_v<T, bool>, "knd: bool has no negation; use ! or astype");
  return static_cast<T>(-wrapping(x));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION real_t<T> abs(const T& x) {
  if constexpr (is_complex<T>) {
    return math::hypot(x.real(), x.imag());
  } else if constexpr (std::is_floating_point_v<T>) {
    return Kokkos::fabs(x);
  } else if constexpr (std::is_signed_v<T>) {
    return x < 0 ? negative(x) : x;
  } else {
    return x;
  }
}

/// Complex numbers by Smith's method, which neither overflows nor underflows early.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T divide(const T& x, const T& y) {
  if constexpr (is_complex<T>) {
    const bool tall = abs(y.real()) < abs(y.imag());
    const T a(choose(tall, x.imag(), x.real()), choose(tall, -x.real(), x.imag()));
    const T b(choose(tall, y.imag(), y.real()), choose(tall, -y.real(), y.imag()));
    const auto ratio = choose(b.real() == 0, b.real(), b.imag() / b.real());
    const auto scale = choose(b.real() == 0, abs(b.real()), b.real() + b.imag() * ratio);
    return T((a.real() + a.imag() * ratio) / scale, (a.imag() - a.real() * ratio) / scale);
  } else {
    return x / y;
  }
}

/// Python's %: the result has the sign of the divisor. An integer's remainder by 0 is 0.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T remainder(T x, T y) {
  static_assert(!is_complex<T>, "knd: complex numbers have no remainder");
  if constexpr (std::is_floating_point_v<T>) {
    const T rest = Kokkos::fmod(x, y);
    if (rest == 0) return Kokkos::copysign(T{0}, y);
    return (rest < 0) != (y < 0) ? rest + y : rest;
  } else if constexpr (std::is_signed_v<T>) {
    const auto rest = static_cast<T>(y == 0 || y == -1 ? 0 : x % y);
    return rest != 0 && (rest < 0) != (y < 0) ? add(rest, y) : rest;
  } else {
    return static_cast<T>(y == 0 ? 0 : x % y);
  }
}

/// A negative power of an integer is truncated towards zero, like its quotient.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T integer_power(T x, T y) {
  if constexpr (std::is_signed_v<T>) {
    if (y < 0) return x == 1 || x == -1 ? ((y & 1) != 0 ? x : T{1}) : T{0};
  }
  T result = 1;
  for (; y != 0; y >>= 1, x = multiply(x, x)) {
    if ((y & 1) != 0) result = multiply(result, x);
  }
  return result;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_nan(const T& x) {
  if constexpr (is_complex<T>) {
    return is_nan(x.real()) | is_nan(x.imag());
  } else {
    return x != x;  // NOLINT(misc-redundant-expression)
  }
}

/// Integers compare by value, and complex numbers by their real and then imaginary parts.
template <class T, class U>
KOKKOS_FORCEINLINE_FUNCTION bool less(const T& x, const U& y) {
  if constexpr (is_complex<T>) {
    const bool by_real = (x.real() < y.real()) & !is_nan(x.imag()) & !is_nan(y.imag());
    return by_real | ((x.real() == y.real()) & (x.imag() < y.imag()));
  } else if constexpr (integer<T>) {
    return integer_less(x, y);
  } else {
    return x < y;
  }
}

template <class T, class U>
KOKKOS_FORCEINLINE_FUNCTION bool equal(const T& x, const U& y) {
  if constexpr (is_complex<T>) {
    return (x.real() == y.real()) & (x.imag() == y.imag());
  } else if constexpr (std::is_signed_v<T> != std::is_signed_v<U>) {
    return !integer_less(x, y) & !integer_less(y, x);
  } else {
    return x == y;
  }
}

template <class T, class U>
KOKKOS_FORCEINLINE_FUNCTION bool less_equal(const T& x, const U& y) {
  if constexpr (std::is_floating_point_v<T>) {
    return x <= y;
  } else {
    return less(x, y) | equal(x, y);
  }
}

/// NaN propagates.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T maximum(const T& x, const T& y) {
  return choose(is_nan(x) | less_equal(y, x), x, y);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T minimum(const T& x, const T& y) {
  return choose(is_nan(x) | less_equal(x, y), x, y);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T bits(T x) {
  static_assert(std::is_integral_v<T>, "knd: bitwise operations take integers or bool");
  return x;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T invert(T x) {
  if constexpr (std::is_same_v<T, bool>) {
    return !x;
  } else {
    return static_cast<T>(~bits(x));
  }
}

/// A count that is negative or past the width shifts every bit out.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T shift_left(T x, T count) {
  const auto n = wrapping(bits(count));
  return n < 8 * sizeof(T) ? static_cast<T>(wrapping(x) << n) : T{0};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T shift_right(T x, T count) {
  const auto n = wrapping(bits(count));
  constexpr unsigned last = 8 * sizeof(T) - 1;
  return static_cast<T>(n <= last ? x >> n : x >> last >> 1);
}

}  // namespace knd::detail::scalar
