// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>

namespace knd::detail {

/// Four words: a counter, or the random bits that it gives.
struct philox_block {
  std::uint32_t a, b, c, d;
};

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t low_word(std::uint64_t x) {
  return static_cast<std::uint32_t>(x);
}
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t high_word(std::uint64_t x) { return low_word(x >> 32); }

// Recursion, since a loop within a loop keeps the outer one from being vectorised.
template <int Rounds>
KOKKOS_FORCEINLINE_FUNCTION philox_block philox_rounds(philox_block x, std::uint32_t key0,
                                                       std::uint32_t key1) {
  if constexpr (Rounds == 0) {
    return x;
  } else {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * x.a;
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * x.c;
    return philox_rounds<Rounds - 1>({high_word(second) ^ x.b ^ key0, low_word(second),
                                      high_word(first) ^ x.d ^ key1, low_word(first)},
                                     key0 + 0x9E3779B9, key1 + 0xBB67AE85);
  }
}

/// A place in a sequence of 2^64 blocks. The seed is the key; the position and the stream are the
/// low and high halves of the counter.
struct philox {
  /// The block that lies this far ahead.
  KOKKOS_FORCEINLINE_FUNCTION philox_block operator()(std::int64_t ahead) const {
    const std::uint64_t at = position + static_cast<std::uint64_t>(ahead);
    return philox_rounds<10>({low_word(at), high_word(at), low_word(stream), high_word(stream)},
                             low_word(seed), high_word(seed));
  }

  std::uint64_t seed, stream, position;
};

}  // namespace knd::detail
