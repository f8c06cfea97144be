#pragma once

#include <knd/expr/arithmetic.hpp>

namespace knd {

#define KND_UNARY_OPERATOR(symbol, function) \
  template <array_like X>                    \
  auto operator symbol(const X& x) {         \
    return knd::function(x);                 \
  }

#define KND_BINARY_OPERATOR(symbol, function)    \
  template <class X, class Y>                    \
    requires detail::array_operands<X, Y>        \
  auto operator symbol(const X& x, const Y& y) { \
    return knd::function(x, y);                  \
  }

// The target is checked first, because the expression would keep a temporary alive.
#define KND_COMPOUND_OPERATOR(symbol, function)                        \
  KND_BINARY_OPERATOR(symbol, function)                                \
  template <array_like X, class Y>                                     \
    requires detail::array_operands<X, Y>                              \
  X operator symbol## = (X && target, const Y& y) {                    \
    detail::require_updatable<X>(target);                              \
    if constexpr (!array_like<Y> && requires { target.unmasked(); }) { \
      target.replace(knd::function(target.unmasked(), y));             \
    } else {                                                           \
      target.assign(knd::function(target, y));                         \
    }                                                                  \
    return std::forward<X>(target);                                    \
  }

namespace detail {

// A deduced result makes the compiler read the body at once, so its error comes first.
template <class X>
auto require_updatable(const std::remove_reference_t<X>& target) {
  static_assert(
      requires { target.assign(target); },
      "knd: an expression cannot be written to; only an array can");
  if constexpr (is_array<X>) require_lasting(target.untyped());
}

}  // namespace detail

KND_UNARY_OPERATOR(+, positive)
KND_UNARY_OPERATOR(-, negative)
KND_UNARY_OPERATOR(!, logical_not)
KND_UNARY_OPERATOR(~, bitwise_invert)

KND_COMPOUND_OPERATOR(+, add)
KND_COMPOUND_OPERATOR(-, subtract)
KND_COMPOUND_OPERATOR(*, multiply)
KND_COMPOUND_OPERATOR(/, divide)
KND_COMPOUND_OPERATOR(%, remainder)
KND_COMPOUND_OPERATOR(&, bitwise_and)
KND_COMPOUND_OPERATOR(|, bitwise_or)
KND_COMPOUND_OPERATOR(^, bitwise_xor)
KND_COMPOUND_OPERATOR(<<, bitwise_left_shift)
KND_COMPOUND_OPERATOR(>>, bitwise_right_shift)

KND_BINARY_OPERATOR(==, equal)
KND_BINARY_OPERATOR(!=, not_equal)
KND_BINARY_OPERATOR(<, less)
KND_BINARY_OPERATOR(<=, less_equal)
KND_BINARY_OPERATOR(>, greater)
KND_BINARY_OPERATOR(>=, greater_equal)
KND_BINARY_OPERATOR(&&, logical_and)
KND_BINARY_OPERATOR(||, logical_or)

#undef KND_UNARY_OPERATOR
#undef KND_BINARY_OPERATOR
#undef KND_COMPOUND_OPERATOR

}  // namespace knd
