// The kinds of argument that a(...) takes.
#pragma once

#include <Kokkos_Core.hpp>
#include <knd/core/slice.hpp>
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

}  // namespace knd::detail
