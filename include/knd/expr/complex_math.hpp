// Complex functions with the branch cuts, signed zeros and infinities of C's Annex G, which Kokkos'
// own lack. None overflows before its result does, and none has a branch, so that they vectorise.
#pragma once

#include <knd/expr/special_math.hpp>

namespace knd::detail::math {

using Kokkos::complex;

/// i conj(z), which turns an odd hyperbolic function into its circular twin.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> swapped(const complex<T>& z) {
  return {z.imag(), z.real()};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> scaled(const complex<T>& z, T factor) {
  return {z.real() * factor, z.imag() * factor};
}

/// A product in which a zero outweighs an infinity or a NaN.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T times(T a, T b) {
  return choose((a == 0) | (b == 0), copysign(T{0}, a) * copysign(T{1}, b), a * b);
}

/// `factor` or its reciprocal, to bring a z whose modulus would overflow or lose bits into range.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T range_scale(const complex<T>& z, T factor) {
  const T size = fabs(z.real()) + fabs(z.imag());
  constexpr T huge = std::is_same_v<T, float> ? 0x1p120F : static_cast<T>(0x1p1000);
  return choose(size > huge, 1 / factor, choose(size < 1 / huge, factor, T{1}));
}

/// exp(x) as exp(rest) * first * second, so that a small sine can bring a product back into range.
template <class T>
struct exp_factors {
  static constexpr T limit = std::is_same_v<T, float> ? 80 : 700;
  static constexpr T exp_of_limit =
      static_cast<T>(std::is_same_v<T, float> ? 5.5406223843935098e+34 : 1.0142320547350045e+304);

  KOKKOS_FORCEINLINE_FUNCTION explicit exp_factors(T x)
      : rest(x - choose(x > 2 * limit, 2 * limit, choose(x > limit, T{limit}, T{0}))),
        first(choose(x > limit, T{exp_of_limit}, T{1})),
        second(choose(x > 2 * limit, T{exp_of_limit}, T{1})) {}

  T rest, first, second;
};

/// cos(y) + i sin(y). Where x is infinite and y has no value, the angle is taken to be `lost`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> phase(const complex<T>& z, const complex<T>& lost) {
  const complex<T> unit(math::cos(z.imag()), math::sin(z.imag()));
  return choose(both(is_inf(z.real()), !is_finite(z.imag())), lost, unit);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> exp(const complex<T>& z) {
  const T x = z.real();
  const exp_factors<T> factors(x);
  const complex<T> unit = phase(z, {1, choose(x < 0, copysign(T{0}, z.imag()), z.imag() * 0)});
  const complex<T> w = scaled(scaled(unit, factors.first), math::exp(factors.rest));
  return {w.real() * factors.second, choose(z.imag() == 0, z.imag(), w.imag() * factors.second)};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> exp2(const complex<T>& z) {
  return math::exp(scaled(z, ln2<T>));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> expm1(const complex<T>& z) {
  const complex<T> whole = math::exp(z);
  const T half = math::sin(z.imag() / 2);
  const T versine = 2 * half * half;
  const T near = math::expm1(z.real()) * (1 - versine) - versine;
  return {choose(fabs(z.real()) < 1, near, whole.real() - 1), whole.imag()};
}

/// log(z), given |z|^2 - 1 without the cancellation that computing it from z would bring.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> logarithm(const complex<T>& z, T excess) {
  const T scale = range_scale(z, T{0x1p64});
  const T modulus = math::hypot(z.real() * scale, z.imag() * scale);
  const bool near = fabs(excess) < T{0.5};
  const T square = 1 + excess;
  const T raw = math::log(choose(near, square, modulus));
  const T shift = choose(scale == 1, T{0}, copysign(64 * ln2<T>, 1 - scale));
  return {choose(near, (raw + (excess - (square - 1)) / square) / 2, raw + shift),
          math::atan2(z.imag(), z.real())};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> log(const complex<T>& z) {
  const complex<T> wide = choose(fabs(z.real()) < fabs(z.imag()), swapped(z), z);
  return logarithm(z, (wide.real() - 1) * (wide.real() + 1) + wide.imag() * wide.imag());
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> log1p(const complex<T>& z) {
  return logarithm<T>({1 + z.real(), z.imag()}, z.real() * (2 + z.real()) + z.imag() * z.imag());
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> log2(const complex<T>& z) {
  return scaled(math::log(z), std::numbers::log2e_v<T>);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> log10(const complex<T>& z) {
  return scaled(math::log(z), std::numbers::log10e_v<T>);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> sqrt(const complex<T>& z) {
  const complex<T> w = scaled(z, range_scale(z, T{0x1p64}));
  const T mean = (fabs(w.real()) + math::hypot(w.real(), w.imag())) / 2;
  const bool upright = is_inf(z.imag());
  const T height = fabs(z.imag());
  const T major = choose(upright, height, math::sqrt(mean) * range_scale(z, T{0x1p-32}));
  const T minor = choose(upright | (major == 0), height, height / (2 * major));
  const bool left = z.real() < 0;
  return {choose(left, minor, major), copysign(choose(left, major, minor), z.imag())};
}

/// z / |z|, and 0 for 0.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> direction(const complex<T>& z) {
  const complex<T> w = scaled(z, range_scale(z, T{0x1p64}));
  const T modulus = math::hypot(w.real(), w.imag());
  const auto part = [&](T own, T other) {
    const T infinite = choose(is_inf(own), copysign(T{1}, own), T{0});
    return choose((is_inf(own) != is_inf(other)) | (modulus == 0), infinite, own / modulus);
  };
  return {part(w.real(), w.imag()), part(w.imag(), w.real())};
}

/// cosh(x) and sinh(x), each as its member times two large factors; and the phase of y.
template <class T>
struct hyperbolic {
  KOKKOS_FORCEINLINE_FUNCTION explicit hyperbolic(const complex<T>& z)
      : unit(phase(z, {1, z.imag() * 0})), large(fabs(z.real())) {
    const T grown = math::expm1(large.rest);
    const T shrunk = choose(large.first == 1, 1 / (grown + 1), T{0});
    even = (grown + 1 + shrunk) / 2;
    odd = copysign(choose(shrunk == 0, even, (grown + grown * shrunk) / 2), z.real());
  }

  /// The product of one hyperbolic and one circular factor.
  KOKKOS_FORCEINLINE_FUNCTION T product(T growing, T turning) const {
    return times(growing, turning * large.first) * large.second;
  }

  complex<T> unit;
  exp_factors<T> large;
  T even, odd;
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> sinh(const complex<T>& z) {
  const hyperbolic<T> h(z);
  return {h.product(h.odd, h.unit.real()), h.product(h.even, h.unit.imag())};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> cosh(const complex<T>& z) {
  const hyperbolic<T> h(z);
  return {h.product(h.even, h.unit.real()), h.product(h.odd, h.unit.imag())};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> tanh(const complex<T>& z) {
  const hyperbolic<T> h(z);
  const T x = z.real();
  const T y = z.imag();
  const bool flat = fabs(x) > 20;  // the real part is 1 to the last bit, and a square may overflow
  const T cosine = h.unit.real();
  const T inverse = 1 / choose(flat, h.even * h.large.first, h.odd * h.odd + cosine * cosine);
  const T real = h.odd * h.even * inverse + y * 0;
  const T imag = h.unit.imag() * cosine * inverse * choose(flat, inverse, T{1});
  return {
      choose(x == 0, x, choose(flat & either(is_inf(x), is_finite(y)), copysign(T{1}, x), real)),
      choose((y == 0) | both(is_inf(x), !is_finite(y)), copysign(T{0}, y), imag)};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> sin(const complex<T>& z) {
  return swapped(math::sinh(swapped(z)));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> cos(const complex<T>& z) {
  return math::cosh(complex<T>(-z.imag(), z.real()));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION complex<T> tan(const complex<T>& z) {
  return swapped(math::tanh(swapped(z)));
}

}  // namespace knd::detail::math
