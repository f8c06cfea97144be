// NumPy's arithmetic on single values, with no undefined case.
#pragma once

#include <knd/expr/complex_math.hpp>

namespace knd::detail::scalar {

using math::is_nan;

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

/// Integers compare by value, and complex numbers by their real and then imaginary parts.
template <class T, class U>
KOKKOS_FORCEINLINE_FUNCTION bool less(const T& x, const U& y) {
  if constexpr (is_complex<T>) {
    const bool by_real = both(x.real() < y.real(), !either(is_nan(x.imag()), is_nan(y.imag())));
    return either(by_real, both(x.real() == y.real(), x.imag() < y.imag()));
  } else if constexpr (integer<T>) {
    return integer_less(x, y);
  } else {
    return x < y;
  }
}

template <class T, class U>
KOKKOS_FORCEINLINE_FUNCTION bool equal(const T& x, const U& y) {
  if constexpr (is_complex<T>) {
    return both(x.real() == y.real(), x.imag() == y.imag());
  } else if constexpr (std::is_signed_v<T> != std::is_signed_v<U>) {
    return both(!integer_less(x, y), !integer_less(y, x));
  } else {
    return x == y;
  }
}

template <class T, class U>
KOKKOS_FORCEINLINE_FUNCTION bool less_equal(const T& x, const U& y) {
  if constexpr (std::is_floating_point_v<T>) {
    return x <= y;
  } else {
    return either(less(x, y), equal(x, y));
  }
}

/// NaN propagates.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T maximum(const T& x, const T& y) {
  return choose(either(is_nan(x), less_equal(y, x)), x, y);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T minimum(const T& x, const T& y) {
  return choose(either(is_nan(x), less_equal(x, y)), x, y);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION real_t<T> imag([[maybe_unused]] const T& x) {
  if constexpr (is_complex<T>) {
    return x.imag();
  } else {
    return 0;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T conj(const T& x) {
  if constexpr (is_complex<T>) {
    return T(x.real(), -x.imag());
  } else {
    return x;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T sign(const T& x) {
  static_assert(!std::is_same_v<T, bool>, "knd: bool has no sign; use astype");
  if constexpr (is_complex<T>) {
    return math::direction(x);
  } else {
    const T unit = choose(less(x, T{0}), static_cast<T>(-1), choose(x > 0, T{1}, T{0}));
    return choose(is_nan(x), x, unit);
  }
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
