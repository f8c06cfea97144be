// Reads and writes along one axis, at the places that indices give.
#pragma once

#include <knd/array/gathered.hpp>

namespace knd {
namespace detail {

template <array_like X, class Indices>
auto taken(const X& x, const Indices& indices, std::optional<index_t> axis, mode how) {
  using space = typename X::space_type;
  using index = index_type_t<Indices>;
  return gather_expression<value_t<X>, space, index>(
      take_picks(x.eval().untyped(), indices_as<index, space>(indices, how), axis, how,
                 gather_kernels_of<space>()));
}

}  // namespace detail

/// The elements at `indices` along an axis, lazily. The indices are an array, an expression, a
/// knd::list or one integer. Only mode::raise makes the host wait, to check them.
template <array_like X, class Indices>
auto take(const X& x, const Indices& indices, index_t axis, mode how = mode::raise) {
  return detail::taken(x, indices, axis, how);
}

/// The same, of all elements in C order.
template <array_like X, class Indices>
auto take(const X& x, const Indices& indices, mode how = mode::raise) {
  return detail::taken(x, indices, std::nullopt, how);
}

/// The elements that `indices`, which have x's rank, pick from each line along an axis, lazily.
template <array_like X, array_like Indices>
auto take_along_axis(const X& x, const Indices& indices, index_t axis = -1) {
  using space = typename X::space_type;
  using index = detail::index_type_t<Indices>;
  return gather_expression<detail::value_t<X>, space, index>(
      detail::picks_along_axis(x.eval().untyped(), detail::indices_as<index, space>(indices), axis,
                               detail::gather_kernels_of<space>(), "take_along_axis"));
}

/// Writes to the elements that take_along_axis would read. The last write to an element stays.
template <array_like X, array_like Indices, class Values>
void put_along_axis(X&& target, const Indices& indices, const Values& values, index_t axis) {
  using target_type = std::remove_cvref_t<X>;
  static_assert(detail::is_array<target_type>, "knd: put_along_axis writes to an array");
  using space = typename target_type::space_type;
  using T = typename target_type::element_type;
  if constexpr (detail::check_write<T, true>()) {
    if constexpr (!std::is_reference_v<X>) detail::require_lasting(target.untyped());
    const detail::picks to = detail::picks_along_axis(
        target.untyped(), detail::indices_as<detail::index_type_t<Indices>, space>(indices), axis,
        detail::gather_kernels_of<space>(), "put_along_axis");
    detail::scatter(to, detail::values_for<T, space>(values), "put_along_axis");
  }
}

}  // namespace knd
