#include "sort/host_words.hpp"

#include <algorithm>
#include <bit>
#include <knd/config.hpp>
#include <limits>
#include <utility>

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
  scratch memory;
  Word* const lanes = memory.items<Word>(length * rows_in_step);
  for (index_t first = 0; first < rows; first += rows_in_step) {
    // Spare lanes repeat the last row.
    Word* row[rows_in_step];
    for (index_t r = 0; r < rows_in_step; ++r) {
      row[r] = words + std::min(first + r, rows - 1) * length;
    }
    for (index_t r = 0; r < rows_in_step; ++r) {
      for (index_t i = 0; i < length; ++i) lanes[i * rows_in_step + r] = row[r][i];
    }
    sort_lanes(lanes, length);
    for (index_t r = 0; r < rows_in_step; ++r) {
      for (index_t i = 0; i < length; ++i) row[r][i] = lanes[i * rows_in_step + r];
    }
  }
}

// Finds a word's part by a search that has no branch to mispredict.
template <class Word>
class splitters {
 public:
  splitters(const Word* words, index_t count, index_t parts, int low_bits)
      : last_of_part_(std::bit_ceil(static_cast<std::size_t>(parts)),
                      std::numeric_limits<Word>::max()) {
    constexpr index_t samples_a_part = 512;
    std::vector<Word> sample(static_cast<std::size_t>(parts * samples_a_part));
    for (std::size_t s = 0; s < sample.size(); ++s) {
      sample[s] = words[scattered_position(s, count)];
    }
    sort_one_row(sample.data(), std::ssize(sample));
    for (std::size_t p = 1; std::cmp_less(p, parts); ++p) {
      last_of_part_[p - 1] = sample[p * samples_a_part] | ((Word{1} << low_bits) - 1);
    }
  }

  /// Calls visit(part, word) for each word.
  template <class Visitor>
  void classify(const Word* first, const Word* last, const Visitor& visit) const {
    const Word* const table = last_of_part_.data();
    const index_t half = std::ssize(last_of_part_) / 2;
    for (; first != last; ++first) {
      const Word word = *first;
      index_t part = 0;
      for (index_t step = half; step > 0; step /= 2) {
        part += step & -static_cast<index_t>(table[part + step - 1] < word);
      }
      visit(part, word);
    }
  }

 private:
  std::vector<Word> last_of_part_;
};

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
std::vector<index_t> split_words(backend& where, const char* label, const Word* from, Word* to,
                                 index_t count, index_t parts, int low_bits) {
  const splitters<Word> table(from, count, parts, low_bits);
  const index_t pitch = parts + 16;  // keeps threads off each other's cache lines
  std::vector<index_t> all_cursors(static_cast<std::size_t>(parts * pitch));
  index_t* const cursors = all_cursors.data();
  const auto pass = [&](const auto& visit) {
    share_out(where, label, parts, count * 4, [&](index_t first, index_t last) {
      for (index_t share = first; share < last; ++share) {
        index_t* const cursor = cursors + share * pitch;
        table.classify(from + count * share / parts, from + count * (share + 1) / parts,
                       [=](index_t part, Word word) { visit(cursor[part], word); });
      }
    });
  };

  pass([](index_t& cursor, Word /*word*/) { ++cursor; });
  std::vector<index_t> bounds{0};
  for (index_t part = 0, next = 0; part < parts; ++part) {
    for (index_t share = 0; share < parts; ++share) {
      next += std::exchange(cursors[share * pitch + part], next);
    }
    bounds.push_back(next);
  }
  pass([to](index_t& cursor, Word word) { to[cursor++] = word; });
  return bounds;
}

template void sort_words(std::int32_t*, index_t, index_t);
template void sort_words(std::int64_t*, index_t, index_t);
template std::vector<index_t> split_words(backend&, const char*, const std::int32_t*, std::int32_t*,
                                          index_t, index_t, int);
template std::vector<index_t> split_words(backend&, const char*, const std::int64_t*, std::int64_t*,
                                          index_t, index_t, int);

}  // namespace knd::detail
