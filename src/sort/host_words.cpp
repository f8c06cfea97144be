#include "sort/host_words.hpp"

#include <algorithm>
#include <bit>
#include <knd/config.hpp>

#include "engine/host_moves.hpp"
#include "engine/host_tasks.hpp"

#if KND_HAS_VQSORT
#include <hwy/contrib/sort/vqsort.h>
#endif

namespace knd::detail {
namespace {

template <class Word>
void sort_one_row(Word* words, index_t length) {
#if KND_HAS_VQSORT
  if (length > 48) {  // vqsort's set-up outweighs less
    thread_local const hwy::Sorter sorter;
    sorter(words, static_cast<std::size_t>(length), hwy::SortAscending());
    return;
  }
#endif
  std::sort(words, words + length);
}

template <class Word>
void order_lanes(Word* __restrict low, Word* __restrict high) {
#pragma omp simd
  for (index_t lane = 0; lane < rows_in_step; ++lane) {
    const Word a = low[lane];
    const Word b = high[lane];
    low[lane] = b < a ? b : a;
    high[lane] = b < a ? a : b;
  }
}

// Batcher's merge exchange. Its comparisons are fixed, so each vector lane can sort its own row.
template <class Word>
void sort_lanes(Word* lanes, index_t length) {
  const auto top = static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(length - 1)));
  for (index_t p = top; p > 0; p /= 2) {
    for (index_t q = 2 * top; q > p; q /= 2) {
      const index_t distance = q == 2 * top ? p : q - p;
      // Every i whose bit p is clear in the first round, and set in the others.
      const index_t skipped = q == 2 * top ? 0 : p;
      for (index_t k = 0; k + skipped + distance < length; k = ((k | p) + 1) & ~p) {
        Word* const low = lanes + (k + skipped) * rows_in_step;
        order_lanes(low, low + distance * rows_in_step);
      }
    }
  }
}

template <class Word>
void sort_rows_in_step(Word* words, index_t rows, index_t length) {
  constexpr index_t size = sizeof(Word);
  scratch memory;
  Word* const lanes = memory.items<Word>(length * rows_in_step);
  if (rows < rows_in_step) std::fill_n(lanes, length * rows_in_step, 0);  // the spare lanes
  const auto transpose = [](Word* to, index_t to_pitch, const Word* from, index_t from_pitch,
                            index_t height, index_t width) {
    const index_t extents[] = {height, width};
    const index_t to_strides[] = {size, to_pitch * size};
    const index_t from_strides[] = {from_pitch * size, size};
    move_box(2, extents, size, {reinterpret_cast<std::uintptr_t>(to), to_strides},
             {reinterpret_cast<std::uintptr_t>(from), from_strides});
  };
  for (index_t first = 0; first < rows; first += rows_in_step) {
    const index_t count = std::min(rows_in_step, rows - first);
    transpose(lanes, rows_in_step, words + first * length, length, count, length);
    sort_lanes(lanes, length);
    transpose(words + first * length, length, lanes, rows_in_step, length, count);
  }
}

// Halves the words [first, last) at the middle limit, from one buffer into the other, and so on.
template <class Word>
void split(Word* from, Word* spare, Word* result, int first, int last, std::span<const Word> limits,
           int* ends) {
  if (limits.empty()) {
    if (from != result) std::copy(from + first, from + last, result + first);
    *ends = last;
    return;
  }
  const std::size_t half = limits.size() / 2;
  const Word limit = limits[half];
  // Each word goes to both ends of the gap, and one of them moves on, so there is no branch.
  Word* low = spare + first;
  for (index_t i = first; i < last; ++i) {
    const Word word = from[i];
    low[0] = low[last - 1 - i] = word;
    low += word <= limit;
  }
  const auto middle = static_cast<int>(low - spare);
  split(spare, from, result, first, middle, limits.first(half), ends);
  split(spare, from, result, middle, last, limits.subspan(half + 1), ends + half + 1);
}

}  // namespace

template <class Word>
void sort_words(Word* words, index_t rows, index_t length) {
  constexpr index_t longest_in_step = KND_HAS_VQSORT ? 512 : 4096;
  if (length < 2) return;
  if (length <= longest_in_step && rows >= rows_in_step / 2) {
    sort_rows_in_step(words, rows, length);
  } else {
    for (index_t row = 0; row < rows; ++row) sort_one_row(words + row * length, length);
  }
}

template <class Word>
void split_words(Word* from, Word* to, index_t count, std::span<const Word> limits, int* ends) {
  split(from, to, to, 0, static_cast<int>(count), limits, ends);
}

template void sort_words(std::int32_t*, index_t, index_t);
template void sort_words(std::int64_t*, index_t, index_t);
template void split_words(std::int32_t*, std::int32_t*, index_t, std::span<const std::int32_t>,
                          int*);
template void split_words(std::int64_t*, std::int64_t*, index_t, std::span<const std::int64_t>,
                          int*);

}  // namespace knd::detail
