// Reductions of truth values. An element is true unless it is zero, so NaN is true.
#pragma once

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

/// The number of true values in a dense row, counted in bytes until they could overflow.
inline index_t count_true(const bool* row, index_t n) {
  constexpr int lanes = 64;
  index_t total = 0;
  index_t i = 0;
  while (i + lanes <= n) {
    std::uint8_t lane[lanes] = {};
    for (int round = 0; round < 255 && i + lanes <= n; ++round, i += lanes) {
#pragma omp simd
      for (int k = 0; k < lanes; ++k) lane[k] += static_cast<std::uint8_t>(read(row, i + k));
    }
    int sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < lanes; ++k) sum += lane[k];
    total += sum;
  }
  for (; i < n; ++i) total += read(row, i) ? 1 : 0;
  return total;
}

struct count_reducer : sum_reducer<bool> {
  static index_t fold(const bool* row, index_t n, index_t /*first*/, index_t /*step*/) {
    return count_true(row, n);
  }
};

}  // namespace detail

KND_REDUCTION(all, false, detail::truth_reducer<detail::conjunction>)
KND_REDUCTION(any, false, detail::truth_reducer<detail::greatest>)
KND_REDUCTION(count_nonzero, false, detail::count_reducer)

}  // namespace knd
