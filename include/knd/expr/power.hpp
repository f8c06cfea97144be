// knd::pow. A scalar exponent of 2 costs what a product does.
#pragma once

#include <knd/expr/arithmetic.hpp>

namespace knd {
namespace detail {
namespace scalar {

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

}  // namespace scalar

namespace fn {

template <bool UniformExponent>
struct pow {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x, T y) const {
    if constexpr (std::is_floating_point_v<T>) {
      return UniformExponent ? math::pow_uniform(x, y) : math::pow(x, y);
    } else if (UniformExponent && scalar::equal(y, T(2))) {
      return scalar::multiply(x, x);
    } else if constexpr (is_complex<T>) {
      if (UniformExponent && scalar::equal(y, T(0.5))) return math::sqrt(x);
      return scalar::complex_power(x, y);
    } else {
      return scalar::integer_power(x, y);
    }
  }
};

struct pow_two {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x) const {
    return scalar::multiply(x, x);
  }
};

}  // namespace fn

/// A power of a constant exponent. It is a node of its own so that it can have a shortcut.
template <class Base, class T = typename Base::value_type>
struct uniform_power : apply<fn::pow<true>, Base, constant<T>> {};

template <class Base, class T>
struct shortcut<uniform_power<Base, T>> {
  static constexpr bool exists = true;
  static bool applies(const uniform_power<Base>& node) {
    return scalar::equal(get<1>(node.children).value, T(2)) &&
           shortcut<Base>::applies(get<0>(node.children));
  }
  static auto take(const uniform_power<Base>& node) {
    return make_apply(fn::pow_two{}, shortcut<Base>::take(get<0>(node.children)));
  }
};

}  // namespace detail

template <class X, class Y>
  requires detail::array_operands<X, Y>
auto pow(const X& x, const Y& y) {
  if constexpr (array_like<Y>) {
    return detail::elementwise<detail::rule::numeric>("pow", detail::fn::pow<false>{}, x, y);
  } else {
    using T = detail::rule::numeric::operand<X, X, Y>;
    if constexpr (detail::integer<T>) {
      if (detail::integer_less<detail::value_t<Y>>(y, 0)) {
        detail::fail<value_error>("pow", "an integer cannot be raised to the negative power ", +y);
      }
    }
    const auto power =
        detail::elementwise<detail::rule::numeric>("pow", detail::fn::pow<true>{}, x, y);
    using base = decltype(detail::node_as<T>(x, "pow"));
    return detail::make_expression<typename X::space_type>(
        detail::uniform_power<base>{power.node()}, power.reads());
  }
}

}  // namespace knd
