// Sorts plain integers on the host. They are signed, which vector units compare best.
#pragma once

#include <knd/core/backend.hpp>
#include <vector>

namespace knd::detail {

/// The rows that sort_words takes at a time, if they are short.
inline constexpr index_t rows_in_step = 16;

/// Where to take sample number `s` of `count` elements, so that no period in them biases it.
inline index_t scattered_position(std::uint64_t s, index_t count) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  return static_cast<index_t>(__uint128_t{s * golden_ratio} * static_cast<std::uint64_t>(count) >>
                              64);
}

/// Sorts each of some dense rows, on this thread.
template <class Word>
void sort_words(Word* words, index_t rows, index_t length);

/// Copies the words into `parts` ranges of near equal size, each of words less than the next's,
/// and returns the parts + 1 bounds. Words that differ only in `low_bits` stay together.
template <class Word>
std::vector<index_t> split_words(backend& where, const char* label, const Word* from, Word* to,
                                 index_t count, index_t parts, int low_bits);

}  // namespace knd::detail
