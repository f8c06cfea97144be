// Sorts plain integers on the host. They are signed, which vector units compare best.
#pragma once

#include <knd/core/shape.hpp>
#include <span>

namespace knd::detail {

/// The rows that sort_words takes at a time, if they are short.
inline constexpr index_t rows_in_step = 16;

/// Where to take sample number `s` of `count` elements, so that no period in them biases it.
inline index_t scattered_position(std::uint64_t s, index_t count) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  const std::uint64_t fraction = s * golden_ratio;  // it wraps
  return static_cast<index_t>(__uint128_t{fraction} * static_cast<std::uint64_t>(count) >> 64);
}

/// Sorts each of some dense rows, on this thread.
template <class Word>
void sort_words(Word* words, index_t rows, index_t length);

/// Moves a block of words into parts: those up to the first limit, those up to the next, and so
/// on, and then the rest. Sets where each part ends, and overwrites `from`.
template <class Word>
void split_words(Word* from, Word* to, index_t count, std::span<const Word> limits, int* ends);

}  // namespace knd::detail
