// Reductions of truth values. An element is true unless it is zero, so NaN is true.
#pragma once

#include <knd/engine/count_true.hpp>
#include <knd/ops/reductions.hpp>

namespace knd {
namespace detail {

/// The state is a byte, because GCC vectorises no loop over bool.
template <class Monoid>
using truth_reducer = monoid_reducer<bool, std::uint8_t, bool, Monoid>;

struct conjunction : least {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T identity() {
    return 1;
  }
};

struct count_reducer : sum_reducer<bool> {
  static index_t fold(const term_row<bool>& row) { return count_true(row.values, row.size); }
};

}  // namespace detail

KND_REDUCTION(all, false, detail::truth_reducer<detail::conjunction>)
KND_REDUCTION(any, false, detail::truth_reducer<detail::greatest>)
KND_REDUCTION(count_nonzero, false, detail::count_reducer)

}  // namespace knd
