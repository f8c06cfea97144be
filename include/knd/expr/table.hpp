// How an elementwise function is entered: a name, a rule for its operands' types, and a formula.
#pragma once

#include <knd/expr/expression.hpp>

namespace knd::detail {

/// Each rule's `operand<X, All...>` is the type in which a function of All... receives X.
namespace rule {

template <class... All>
using common = promote_t<promoted_as<All>...>;

/// The promoted type.
struct promoted {
  template <class X, class... All>
  using operand = common<All...>;
};

/// The same, but bool is computed as int8.
struct numeric {
  template <class X, class... All>
  using operand = promote_t<common<All...>, std::conditional_t<std::is_same_v<common<All...>, bool>,
                                                               std::int8_t, common<All...>>>;
};

/// Integers become the smallest floating type that holds them.
struct floating {
  template <class X, class... All>
  using operand = std::conditional_t<((array_like<All> && sizeof(value_t<All>) <= 2) && ...), float,
                                     floating_t<common<All...>>>;
};

/// Integers become double.
struct quotient {
  template <class X, class... All>
  using operand = quotient_t<common<All...>>;
};

/// Integers keep their own types, so that they compare by value.
struct compared {
  template <class X, class... All>
  using operand = std::conditional_t<(integer<value_t<All>> && ...), value_t<X>, common<All...>>;
};

struct logical {
  template <class X, class... All>
  using operand = bool;
};

template <class T>
struct not_complex {
  static_assert(!is_complex<T>, "knd: this function takes no complex numbers");
  using type = T;
};

/// Another rule, for a function of real numbers only.
template <class Rule>
struct real {
  template <class X, class... All>
  using operand = typename not_complex<typename Rule::template operand<X, All...>>::type;
};

using real_promoted = real<promoted>;
using real_numeric = real<numeric>;
using real_floating = real<floating>;

}  // namespace rule

template <class Rule, class Function, class... X>
auto elementwise(const char* operation, const Function& function, const X&... x) {
  static_assert((number<value_t<X>> && ...),
                "knd: a struct has no arithmetic; use knd::map or knd::field");
  return apply_as<typename Rule::template operand<X, X...>...>(operation, function, x...);
}

}  // namespace knd::detail

/// Defines knd::name(x) as the formula in `x`.
#define KND_UNARY(name, type_rule, ...)                                                \
  namespace detail::fn {                                                               \
  struct name {                                                                        \
    template <class T>                                                                 \
    KOKKOS_FORCEINLINE_FUNCTION auto operator()([[maybe_unused]] T x) const {          \
      return __VA_ARGS__;                                                              \
    }                                                                                  \
  };                                                                                   \
  }                                                                                    \
  template <array_like X>                                                              \
  auto name(const X& x) {                                                              \
    return detail::elementwise<detail::rule::type_rule>(#name, detail::fn::name{}, x); \
  }

/// Defines knd::name(x, y) as the formula in `x` and `y`.
#define KND_BINARY(name, type_rule, ...)                                                  \
  namespace detail::fn {                                                                  \
  struct name {                                                                           \
    template <class T, class U>                                                           \
    KOKKOS_FORCEINLINE_FUNCTION auto operator()(T x, U y) const {                         \
      return __VA_ARGS__;                                                                 \
    }                                                                                     \
  };                                                                                      \
  }                                                                                       \
  template <class X, class Y>                                                             \
    requires detail::array_operands<X, Y>                                                 \
  auto name(const X& x, const Y& y) {                                                     \
    return detail::elementwise<detail::rule::type_rule>(#name, detail::fn::name{}, x, y); \
  }

/// Defines knd::alias as a second name of knd::name.
#define KND_ALIAS(alias, name)                             \
  template <class... X>                                    \
  auto alias(const X&... x) -> decltype(knd::name(x...)) { \
    return knd::name(x...);                                \
  }
