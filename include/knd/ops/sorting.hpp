// Sorting. NaN comes last, and -0.0 equals 0.0.
#pragma once

#include <knd/array/array.hpp>
#include <knd/engine/sort.hpp>

namespace knd {
namespace detail {

template <array_like X>
constexpr dtype sortable_type() {
  static_assert(number<value_t<X>>, "knd: a struct has no order; sort one knd::field of it");
  return dtype_of<value_t<X>>;
}

}  // namespace detail

/// A copy that is sorted along an axis.
template <array_like X>
detail::array_of<X> sort(const X& x, index_t axis = -1) {
  return detail::array_of<X>(detail::sort(x.eval().untyped(), detail::sortable_type<X>(), axis));
}

/// The positions along an axis that sort it. Equal elements keep their order.
template <array_like X>
array<index_t, typename X::space_type> argsort(const X& x, index_t axis = -1) {
  return array<index_t, typename X::space_type>(
      detail::argsort(x.eval().untyped(), detail::sortable_type<X>(), axis));
}

}  // namespace knd
