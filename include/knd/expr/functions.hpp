// The table of elementwise functions that have no operator.
#pragma once

#include <knd/expr/arithmetic.hpp>
#include <knd/expr/complex_inverses.hpp>
#include <knd/expr/power.hpp>
#include <knd/expr/with_options.hpp>

namespace knd {

KND_UNARY(abs, promoted, scalar::abs(x))
KND_UNARY(sign, promoted, scalar::sign(x))
KND_UNARY(signbit, real_floating, math::copysign(T{1}, x) < 0)
KND_UNARY(conj, numeric, scalar::conj(x))
KND_UNARY(angle, floating, math::atan2(scalar::imag(x), convert<real_t<T>>(x)))
KND_BINARY(copysign, real_floating, math::copysign(x, y))
KND_BINARY(nextafter, real_floating, Kokkos::nextafter(x, y))

KND_UNARY(isnan, promoted, math::is_nan(x))
KND_UNARY(isinf, promoted, math::is_inf(x))
KND_UNARY(isfinite, promoted, math::is_finite(x))
KND_UNARY(isreal, promoted, scalar::imag(x) == 0)

KND_BINARY(maximum, promoted, scalar::maximum(x, y))
KND_BINARY(minimum, promoted, scalar::minimum(x, y))
KND_BINARY(fmax, promoted, choose(math::is_nan(y) | scalar::less_equal(y, x), x, y))
KND_BINARY(fmin, promoted, choose(math::is_nan(y) | scalar::less_equal(x, y), x, y))

KND_UNARY(floor, real_promoted, scalar::floor(x))
KND_UNARY(ceil, real_promoted, scalar::ceil(x))
KND_UNARY(trunc, real_promoted, scalar::trunc(x))
KND_UNARY(round, promoted, scalar::nearbyint(x))
KND_UNARY(rint, floating, scalar::nearbyint(x))
KND_BINARY(floor_divide, real_numeric, scalar::floor_divide(x, y))
KND_BINARY(fmod, real_numeric, scalar::fmod(x, y))

KND_UNARY(square, numeric, scalar::multiply(x, x))
KND_UNARY(reciprocal, numeric, scalar::reciprocal(x))
KND_UNARY(sqrt, floating, math::sqrt(x))
KND_UNARY(rsqrt, real_floating, math::rsqrt(x))
KND_UNARY(cbrt, real_floating, math::cbrt(x))
KND_BINARY(hypot, real_floating, math::hypot(x, y))

KND_UNARY(exp, floating, math::exp(x))
KND_UNARY(exp2, floating, math::exp2(x))
KND_UNARY(expm1, floating, math::expm1(x))
KND_UNARY(log, floating, math::log(x))
KND_UNARY(log2, floating, math::log2(x))
KND_UNARY(log10, floating, math::log10(x))
KND_UNARY(log1p, floating, math::log1p(x))
KND_BINARY(logaddexp, real_floating, math::logaddexp(x, y))
KND_UNARY(log1pexp, real_floating, math::logaddexp(x, T{0}))
KND_UNARY(logistic, real_floating, math::logistic(x))

KND_UNARY(sin, floating, math::sin(x))
KND_UNARY(cos, floating, math::cos(x))
KND_UNARY(tan, floating, math::tan(x))
KND_UNARY(asin, floating, math::asin(x))
KND_UNARY(acos, floating, math::acos(x))
KND_UNARY(atan, floating, math::atan(x))
KND_BINARY(atan2, real_floating, math::atan2(x, y))
KND_UNARY(deg2rad, real_floating, (math::pi<T> / 180) * x)
KND_UNARY(rad2deg, real_floating, (180 / math::pi<T>)*x)

KND_UNARY(sinh, floating, math::sinh(x))
KND_UNARY(cosh, floating, math::cosh(x))
KND_UNARY(tanh, floating, math::tanh(x))
KND_UNARY(asinh, floating, math::asinh(x))
KND_UNARY(acosh, floating, math::acosh(x))
KND_UNARY(atanh, floating, math::atanh(x))

KND_UNARY(erf, real_floating, math::erf(x))
KND_UNARY(erfc, real_floating, math::erfc(x))
KND_UNARY(erfinv, real_floating, math::erfinv(x))
KND_UNARY(lgamma, real_floating, math::lgamma(x))

// NumPy's older names.
KND_ALIAS(absolute, abs)
KND_ALIAS(conjugate, conj)
KND_ALIAS(power, pow)
KND_ALIAS(mod, remainder)
KND_ALIAS(true_divide, divide)
KND_ALIAS(invert, bitwise_invert)
KND_ALIAS(left_shift, bitwise_left_shift)
KND_ALIAS(right_shift, bitwise_right_shift)
KND_ALIAS(arcsin, asin)
KND_ALIAS(arccos, acos)
KND_ALIAS(arctan, atan)
KND_ALIAS(arctan2, atan2)
KND_ALIAS(arcsinh, asinh)
KND_ALIAS(arccosh, acosh)
KND_ALIAS(arctanh, atanh)

}  // namespace knd
