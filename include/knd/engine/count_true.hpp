#pragma once

#include <knd/engine/ports.hpp>

namespace knd::detail {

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

}  // namespace knd::detail
