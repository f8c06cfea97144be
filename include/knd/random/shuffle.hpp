// A random permutation of [0, n) whose every element is computed on its own: a Feistel network.
// It needs no sort and no memory, so the first k elements cost k, whatever n is.
#pragma once

#include <knd/core/strided.hpp>
#include <knd/random/philox.hpp>

namespace knd::detail {

/// Up to this n the halves of a network are too narrow to mix well, and shuffled_on_host serves.
inline constexpr index_t longest_short_shuffle = 4096;

/// The first `count` of [0, n) after Fisher and Yates's shuffle. Moves `bits` on.
strided shuffled_on_host(backend& where, philox& bits, index_t n, index_t count);

/// Permutes a grid of 2^shift columns whose rows just cover [0, n). Each round rotates every row,
/// and then every column, by a random amount.
class grid_shuffle {
 public:
  /// Moves `bits` on.
  grid_shuffle(philox& bits, index_t n);

  bool covers_exactly(index_t n) const {
    return std::uint64_t{rows_} << shift_ == static_cast<std::uint64_t>(n);
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t i) const {
    const auto x = static_cast<std::uint64_t>(i);
    return mixed<0>(low_word(x >> shift_), low_word(x) & column_mask_);
  }

 private:
  static constexpr int rounds = 6;

  // MurmurHash3's finaliser.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t hash(std::uint32_t x) {
    x = (x ^ x >> 16) * 0x85EBCA6B;
    x = (x ^ x >> 13) * 0xC2B2AE35;
    return x ^ x >> 16;
  }

  template <int Round>
  KOKKOS_FORCEINLINE_FUNCTION index_t mixed(std::uint32_t row, std::uint32_t column) const {
    if constexpr (Round == rounds) {
      return static_cast<index_t>(std::uint64_t{row} << shift_ | column);
    } else {
      column = (column + hash(row + keys_[Round][0])) & column_mask_;
      row += high_word(std::uint64_t{hash(column + keys_[Round][1])} * rows_);
      return mixed<Round + 1>(row < rows_ ? row : row - rows_, column);
    }
  }

  std::uint64_t shift_;
  std::uint32_t column_mask_, rows_;
  std::uint32_t keys_[rounds][2] = {};
};

/// Follows the cycle of the rare value that lands past n until it is back. This is a pass of its
/// own, since its loop would keep the first from being vectorised.
struct cycle_walk {
  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t x) const {
    while (x >= n) x = shuffle(x);
    return x;
  }

  grid_shuffle shuffle;
  index_t n;
};

}  // namespace knd::detail
