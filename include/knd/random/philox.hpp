// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>

namespace knd::detail {

/// A counter, or the random bits that it gives.
template <class Word>
struct four_words {
  Word a, b, c, d;
};

using philox_block = four_words<std::uint32_t>;

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t low_word(std::uint64_t x) {
  return static_cast<std::uint32_t>(x);
}
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t high_word(std::uint64_t x) { return low_word(x >> 32); }

template <class Word>
struct halves {
  Word high, low;
};

KOKKOS_FORCEINLINE_FUNCTION halves<std::uint32_t> full_product(std::uint32_t x, std::uint32_t by) {
  const std::uint64_t product = std::uint64_t{x} * by;
  return {high_word(product), low_word(product)};
}

/// A Word is 32 bits, or a vector of them.
template <int Rounds = 10, class Word>
KOKKOS_FORCEINLINE_FUNCTION four_words<Word> philox_rounds(const four_words<Word>& x,
                                                           std::uint32_t key0, std::uint32_t key1) {
  if constexpr (Rounds == 0) {
    return x;
  } else {
    const halves<Word> first = full_product(x.a, 0xD2511F53);
    const halves<Word> second = full_product(x.c, 0xCD9E8D57);
    const four_words<Word> mixed{second.high ^ (x.b ^ key0), second.low, first.high ^ (x.d ^ key1),
                                 first.low};
    return philox_rounds<Rounds - 1>(mixed, key0 + 0x9E3779B9, key1 + 0xBB67AE85);
  }
}

/// A place in a sequence of 2^64 blocks. The seed is the key; the position and the stream are the
/// low and high halves of the counter.
struct philox {
  /// The block that lies this far ahead.
  KOKKOS_FORCEINLINE_FUNCTION philox_block operator()(std::int64_t ahead) const {
    const std::uint64_t at = position + static_cast<std::uint64_t>(ahead);
    const philox_block counter{low_word(at), high_word(at), low_word(stream), high_word(stream)};
    return philox_rounds(counter, low_word(seed), high_word(seed));
  }

  std::uint64_t seed, stream, position;
};

/// The host makes this many blocks at a time, with each word in an array of its own.
inline constexpr int run_length = 64;
struct alignas(64) philox_run : four_words<std::uint32_t[run_length]> {};

/// The blocks from `ahead` on.
void fill_run(const philox& bits, std::int64_t ahead, philox_run& run);

}  // namespace knd::detail
