// Reads and writes along one axis, at the places that indices give.
#pragma once

#include <knd/array/gathered.hpp>
#include <knd/core/unordered.hpp>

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

template <array_like X, class Values, class Pick>
void put_picks(X&& target, const Values& values, const char* operation, const Pick& pick) {
  using target_type = std::remove_cvref_t<X>;
  static_assert(is_array<target_type>, "knd: put and put_along_axis write to an array");
  using T = typename target_type::element_type;
  if constexpr (check_write<T, true>()) {
    if constexpr (!std::is_reference_v<X>) require_lasting(target.untyped());
    const picks to = pick(target.untyped());
    scatter(to, values_for<T, space_t<X>>(values), operation);
  }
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

/// Writes to the elements that take would read. The last write to an element stays; with
/// knd::unordered any one may, which spares a device a pass.
template <array_like X, class Indices, class Values>
void put(X&& target, const Indices& indices, const Values& values, index_t axis,
         mode how = mode::raise, unordered_t any_order = unordered_t(false)) {
  using space = detail::space_t<X>;
  detail::put_picks(std::forward<X>(target), values, "put", [&](const detail::strided& a) {
    detail::picks to = detail::take_picks(
        a, detail::indices_as<detail::index_type_t<Indices>, space>(indices, how), axis, how,
        detail::gather_kernels_of<space>(), "put");
    // A device stores a number whole, so writes that meet there do no harm.
    to.distinct =
        any_order.allowed && !a.where->on_host() && std::is_arithmetic_v<detail::value_t<X>>;
    return to;
  });
}

/// Writes to the elements that take_along_axis would read. The last write to an element stays.
template <array_like X, array_like Indices, class Values>
void put_along_axis(X&& target, const Indices& indices, const Values& values, index_t axis) {
  using space = detail::space_t<X>;
  detail::put_picks(std::forward<X>(target), values, "put_along_axis",
                    [&](const detail::strided& a) {
                      return detail::picks_along_axis(
                          a, detail::indices_as<detail::index_type_t<Indices>, space>(indices),
                          axis, detail::gather_kernels_of<space>(), "put_along_axis");
                    });
}

}  // namespace knd
