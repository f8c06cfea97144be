// The table of elementwise functions that have no operator.
#pragma once

#include <knd/expr/scalar.hpp>
#include <knd/expr/table.hpp>

namespace knd {

KND_UNARY(abs, promoted, scalar::abs(x))
KND_UNARY(sqrt, floating, math::sqrt(x))
KND_UNARY(exp, floating, math::exp(x))
KND_UNARY(log, floating, math::log(x))
KND_UNARY(tanh, floating, math::tanh(x))
KND_BINARY(maximum, promoted, scalar::maximum(x, y))
KND_BINARY(minimum, promoted, scalar::minimum(x, y))

namespace detail::fn {

struct where {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(bool condition, const T& x, const T& y) const {
    return choose(condition, x, y);
  }
};

template <bool UniformExponent>
struct pow {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x, T y) const {
    if constexpr (integer<T>) {
      return scalar::integer_power(x, y);
    } else if constexpr (is_complex<T>) {
      return Kokkos::pow(x, y);
    } else if constexpr (UniformExponent) {
      return math::pow_uniform(x, y);
    } else {
      return math::pow(x, y);
    }
  }
};

}  // namespace detail::fn

template <class X, class Y>
  requires detail::array_operands<X, Y>
auto pow(const X& x, const Y& y) {
  using result = detail::rule::numeric::operand<X, X, Y>;
  if constexpr (!array_like<Y> && detail::integer<result>) {
    if (detail::integer_less<detail::value_t<Y>>(y, 0)) {
      detail::fail<value_error>("pow", "an integer cannot be raised to the negative power ", +y);
    }
  }
  return detail::elementwise<detail::rule::numeric>("pow", detail::fn::pow<!array_like<Y>>{}, x, y);
}

/// x where the condition holds, and y elsewhere.
template <class C, class X, class Y>
  requires(array_like<C> || array_like<X> || array_like<Y>)
auto where(const C& condition, const X& x, const Y& y) {
  using result = detail::rule::common<X, Y>;
  return detail::apply_as<bool, result, result>("where", detail::fn::where{}, condition, x, y);
}

}  // namespace knd
