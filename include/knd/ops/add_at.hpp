// Sums into the elements that indices pick, where an index may occur many times.
#pragma once

#include <knd/array/advanced.hpp>
#include <knd/engine/count.hpp>
#include <tuple>

namespace knd {
namespace detail {

template <class X>
inline constexpr bool is_std_tuple = false;
template <class... Parts>
inline constexpr bool is_std_tuple<std::tuple<Parts...>> = true;

template <class T, class Space, class Indices>
picks picks_to_add_to(const array<T, Space>& target, const Indices& indices, mode how) {
  if constexpr (is_std_tuple<Indices>) {
    if (how != mode::raise) fail<value_error>("add_at", "only one array of indices takes a mode");
    return std::apply([&](const auto&... parts) { return target(parts...).picked(); }, indices);
  } else {
    if (target.ndim() == 0) fail<index_error>("add_at", "a 0-d array has no axis to index");
    return take_picks(target.untyped(), indices_as<index_type_t<Indices>, Space>(indices, how), 0,
                      how, gather_kernels_of<Space>(), "add_at");
  }
}

}  // namespace detail

/// target(indices) += values, but each repeat of an index adds again. The indices pick along axis
/// 0, or are a std::tuple of a subscript's parts. Only mode::raise makes the host wait.
template <array_like X, class Indices, class Values>
void add_at(X&& target, const Indices& indices, const Values& values, mode how = mode::raise,
            unordered_t any_order = unordered_t(false)) {
  using target_type = std::remove_cvref_t<X>;
  static_assert(detail::is_array<target_type>, "knd: add_at writes to an array");
  using T = typename target_type::element_type;
  static_assert(detail::number<std::remove_const_t<T>>,
                "knd: a struct has no sum; add to one knd::field of it");
  if constexpr (detail::check_write<T, true>()) {
    if constexpr (!std::is_reference_v<X>) detail::require_lasting(target.untyped());
    const detail::strided terms = detail::values_for<T, typename target_type::space_type>(values);
    detail::add_to_picks(detail::picks_to_add_to(target, indices, how), terms, dtype_of<T>,
                         any_order);
  }
}

template <array_like X, class Indices, class Values>
void add_at(X&& target, const Indices& indices, const Values& values, unordered_t any_order) {
  knd::add_at(std::forward<X>(target), indices, values, mode::raise, any_order);
}

}  // namespace knd
