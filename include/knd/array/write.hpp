// Writes of scalars, arrays and expressions into elements of type T.
#pragma once

#include <knd/array/nested.hpp>
#include <knd/expr/expression.hpp>

namespace knd::detail {

template <class T, bool Convertible>
constexpr bool check_write() {
  static_assert(!std::is_const_v<T>, "knd: an array<const T> is read-only");
  static_assert(Convertible,
                "knd: this write would lose a kind of value, as float to integer or complex to "
                "real does; convert it with knd::astype");
  return !std::is_const_v<T> && Convertible;
}

template <class T, class X>
void write_scalar(const strided& target, const X& x) {
  if constexpr (check_write<T, scalar_for<value_t<X>, std::remove_const_t<T>>>()) {
    const T value = convert_scalar<T, value_t<X>>(x, "assign");
    fill(target, &value);
  }
}

/// The target lies in x's space.
template <class T, array_like X>
void write_within(const strided& target, const X& x) {
  if constexpr (check_write<T, same_kind<value_t<X>, std::remove_const_t<T>>>()) {
    if constexpr (is_array<X> && std::is_same_v<value_t<X>, T>) {
      copy_into(target, x.untyped(), "assign");
    } else if constexpr (std::is_same_v<value_t<X>, T> && requires { x.write_to(target); }) {
      x.write_to(target);  // it only moves elements, which compiled code does for every type
    } else {
      const auto node = converted<T>(x.node());
      assign({&target, 1}, kernel_for<typename X::space_type>("knd::assign", node),
             reads_of("assign", x));
    }
  }
}

/// The target lies in any space.
template <class T, array_like X>
void write_across(const strided& target, const X& x) {
  if constexpr (check_write<T, same_kind<value_t<X>, std::remove_const_t<T>>>()) {
    if constexpr (std::is_same_v<value_t<X>, T>) {
      copy_into(target, x.eval().untyped(), "assign");
    } else {
      copy_into(target, astype<T>(x).eval().untyped(), "assign");
    }
  }
}

/// Throws if `name` wraps the user's memory, which rebinding it would leave unwritten.
void require_rebindable(const strided& name);

}  // namespace knd::detail
