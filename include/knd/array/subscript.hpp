// The kinds of argument that a(...) takes.
#pragma once

#include <Kokkos_Core.hpp>
#include <knd/core/list.hpp>
#include <knd/core/slice.hpp>
#include <knd/expr/array_like.hpp>
#include <utility>

namespace knd::detail {

inline subscript to_subscript(const subscript& part) { return part; }
inline subscript to_subscript(Kokkos::ALL_t /*unused*/) { return _; }

template <integer First, integer Last>
subscript to_subscript(const Kokkos::pair<First, Last>& range) {
  return slice(range.first, range.second);
}

template <integer First, integer Last>
subscript to_subscript(const std::pair<First, Last>& range) {
  return slice(range.first, range.second);
}

/// One that selects a view.
template <class Part>
concept basic_subscript = requires(const Part& part) { to_subscript(part); };

template <class Part>
concept mask_subscript = array_like<Part> && std::is_same_v<value_t<Part>, bool>;

/// One that picks elements, which no view can.
template <class Part>
concept advanced = mask_subscript<Part> || std::is_same_v<Part, list> ||
                   (array_like<Part> && integer<value_t<Part>>);

/// Defined in advanced.hpp, since what it gives is built on arrays.
template <class T, class Space, class... Parts>
struct advanced_subscript;

}  // namespace knd::detail
