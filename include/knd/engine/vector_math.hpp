// Real math functions that vectorise on the host without -ffast-math, and run on a device.
#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>
#include <knd/config.hpp>

// The vector function ABI is GCC's; other compilers take the scalar functions.
#if KND_HAS_LIBMVEC && defined(__GNUC__) && !defined(__clang__) && !defined(__NVCOMPILER)
#define KND_VECTOR_ABI 1
#else
#define KND_VECTOR_ABI 0
#endif

namespace knd::detail::math {

#if KND_VECTOR_ABI
// A private name for each symbol, so that including knd changes no loop of the user's.
#define KND_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define KND_VECTOR_SYMBOL(declaration, symbol, clauses) \
  KND_PRAGMA(omp declare simd notinbranch clauses)      \
  __attribute__((const, nothrow)) declaration __asm__(symbol);
#define KND_HOST_CALL(name, ...) vector_##name(__VA_ARGS__)
#else
#define KND_VECTOR_SYMBOL(declaration, symbol, clauses)
#define KND_HOST_CALL(name, ...) Kokkos::name(__VA_ARGS__)
#endif

#define KND_MATH_1(name, prefix)                                    \
  KND_VECTOR_SYMBOL(float vector_##name(float), prefix #name "f", ) \
  KND_VECTOR_SYMBOL(double vector_##name(double), prefix #name, )   \
  template <std::floating_point T>                                  \
  KOKKOS_FORCEINLINE_FUNCTION T name(T x) {                         \
    KOKKOS_IF_ON_HOST((return KND_HOST_CALL(name, x);))             \
    KOKKOS_IF_ON_DEVICE((return Kokkos::name(x);))                  \
  }

#define KND_MATH_2(name, prefix)                                           \
  KND_VECTOR_SYMBOL(float vector_##name(float, float), prefix #name "f", ) \
  KND_VECTOR_SYMBOL(double vector_##name(double, double), prefix #name, )  \
  template <std::floating_point T>                                         \
  KOKKOS_FORCEINLINE_FUNCTION T name(T x, T y) {                           \
    KOKKOS_IF_ON_HOST((return KND_HOST_CALL(name, x, y);))                 \
    KOKKOS_IF_ON_DEVICE((return Kokkos::name(x, y);))                      \
  }

// From glibc's libmvec.
KND_MATH_1(exp, )
KND_MATH_1(exp2, )
KND_MATH_1(expm1, )
KND_MATH_1(log, )
KND_MATH_1(log2, )
KND_MATH_1(log10, )
KND_MATH_1(log1p, )
KND_MATH_1(cbrt, )
KND_MATH_1(sin, )
KND_MATH_1(cos, )
KND_MATH_1(tan, )
KND_MATH_1(asin, )
KND_MATH_1(acos, )
KND_MATH_1(atan, )
KND_MATH_1(sinh, )
KND_MATH_1(cosh, )
KND_MATH_1(tanh, )
KND_MATH_1(asinh, )
KND_MATH_1(acosh, )
KND_MATH_1(atanh, )
KND_MATH_1(erf, )
KND_MATH_1(erfc, )
KND_MATH_2(pow, )
KND_MATH_2(hypot, )
KND_MATH_2(atan2, )

// From src/engine/vector_math.cpp: instructions that errno or traps would keep out of a user's
// loop.
KND_MATH_1(sqrt, "knd_")
KND_MATH_1(rsqrt, "knd_")
KND_MATH_1(floor, "knd_")
KND_MATH_1(ceil, "knd_")
KND_MATH_1(trunc, "knd_")
KND_MATH_1(nearbyint, "knd_")
KND_MATH_2(fmod, "knd_")

KND_VECTOR_SYMBOL(float vector_pow_uniform(float x, float y), "knd_pow_uniformf", uniform(y))
KND_VECTOR_SYMBOL(double vector_pow_uniform(double x, double y), "knd_pow_uniform", uniform(y))

#undef KND_MATH_1
#undef KND_MATH_2

/// CUDA's hypot rounds the largest double up to infinity, even beside a side too small to count.
KOKKOS_FORCEINLINE_FUNCTION double hypot(double x, double y) {
  KOKKOS_IF_ON_HOST((return hypot<double>(x, y);))
  KOKKOS_IF_ON_DEVICE(({
    const double length = hypot<double>(x, y);
    const double longer = Kokkos::fmax(Kokkos::fabs(x), Kokkos::fabs(y));
    const double shorter = Kokkos::fmin(Kokkos::fabs(x), Kokkos::fabs(y));
    return shorter < longer * 0x1p-27 ? longer : length;
  }))
}

/// NumPy's short cuts for the exponents that are one correctly rounded operation.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T pow_with_short_cuts(T x, T y) {
  if (y == T{2}) return x * x;
  if (y == T{1}) return x;
  if (y == T{0.5}) return math::sqrt(x);
  if (y == T{-1}) return 1 / x;
  return math::pow(x, y);
}

/// pow with an exponent that is the same for every element.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T pow_uniform(T x, T y) {
#if KND_VECTOR_ABI
  KOKKOS_IF_ON_HOST((return vector_pow_uniform(x, y);))
#endif
  return pow_with_short_cuts(x, y);
}

}  // namespace knd::detail::math
