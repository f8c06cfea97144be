// The inverse circular and hyperbolic functions of complex numbers, by Kahan's formulas.
#pragma once

#include <knd/expr/complex_math.hpp>

namespace knd::detail::math {

/// Whether 1 is lost beside z, so that the first term of a function's expansion is exact.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_far(const complex<T>& z) {
  return either(fabs(z.real()) > 1 / epsilon<T>, fabs(z.imag()) > 1 / epsilon<T>);
}

/// What asin and acos share: the roots of 1 - z and 1 + z, and asin's imaginary part.
template <class T>
struct arc {
  KOKKOS_FORCEINLINE_FUNCTION explicit arc(const complex<T>& z)
      : minus(math::sqrt(complex<T>(1 - z.real(), -z.imag()))),
        plus(math::sqrt(complex<T>(1 + z.real(), z.imag()))),
        far(is_far(z)) {
    const T near = minus.real() * plus.imag() - minus.imag() * plus.real();
    const T half_modulus = math::hypot(z.real() / 2, z.imag() / 2);
    const T size = math::asinh(choose(far, half_modulus, near)) + choose(far, T{ln2<T>}, T{0});
    height = copysign(size, z.imag());
  }

  complex<T> minus, plus;
  bool far;
  T height;
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> asin(const complex<T>& z) {
  const arc<T> a(z);
  const T cosine = a.minus.real() * a.plus.real() - a.minus.imag() * a.plus.imag();
  const T angle = math::atan2(z.real(), choose(a.far, fabs(z.imag()), cosine));
  return {choose(z.real() == 0, z.real(), angle), a.height};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> acos(const complex<T>& z) {
  const arc<T> a(z);
  const T angle = math::atan2(choose(a.far, fabs(z.imag()), a.minus.real()),
                              choose(a.far, z.real(), a.plus.real()));
  return {choose(z.real() == 0, pi<T> / 2, choose(a.far, angle, 2 * angle)), -a.height};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> asinh(const complex<T>& z) {
  return swapped(math::asin(swapped(z)));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> acosh(const complex<T>& z) {
  const complex<T> w = math::acos(z);
  return {fabs(w.imag()), copysign(w.real(), z.imag())};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> atanh(const complex<T>& z) {
  const T x = fabs(z.real());
  const T y = z.imag();
  const bool far = is_far(z);
  const T distance = math::hypot(1 - x, y);
  const bool at_pole = distance < epsilon<T> * epsilon<T>;  // its square could underflow
  const T ratio = x / distance / distance;
  const T grown =
      math::log1p(choose(at_pole, std::numbers::sqrt2_v<T> / math::sqrt(distance), 4 * ratio));
  const T real = choose(at_pole, grown, grown / 4);
  const T angle = math::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  const bool upright = either(is_inf(y), both(far, !is_nan(z)));
  return {copysign(choose(is_inf(z) | (x == 0), T{0}, real), z.real()),
          choose(upright, copysign(pi<T> / 2, y), angle)};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> atan(const complex<T>& z) {
  return swapped(math::atanh(swapped(z)));
}

}  // namespace knd::detail::math
