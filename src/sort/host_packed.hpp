// Shares a sort among the host's threads: by rows or, if there are too few, by ranges of values.
//
// A `packing` has pack(to, first, last), which writes the words of those elements from to[0] on;
// unpack(first, last), which turns sorted words into results; and low_bits: words that differ only
// in those must be unpacked together.
#pragma once

#include <algorithm>
#include <knd/core/heap.hpp>

#include "engine/host_tasks.hpp"
#include "sort/host_words.hpp"
#include "sort/rows.hpp"

namespace knd::detail {

inline constexpr index_t cost_of_sorting = 8;  // of one element, against touching it

/// Words that cut the row from `start` on into parts of near equal size.
template <class Word, class Packing>
heap_vector<Word> limits_of_parts(const Packing& packing, index_t start, index_t length,
                                  index_t parts) {
  const index_t each = std::clamp<index_t>(length / parts / 256, 64, 2048);
  scratch memory;
  Word* const sample = memory.items<Word>(parts * each);
  for (index_t s = 0; s < parts * each; ++s) {
    const index_t i = start + scattered_position(static_cast<std::uint64_t>(s), length);
    packing.pack(sample + s, i, i + 1);
  }
  sort_words(sample, 1, parts * each);
  heap_vector<Word> limits;
  for (index_t p = 1; p < parts; ++p) {
    limits.push_back(sample[p * each] | ((Word{1} << packing.low_bits) - 1));
  }
  return limits;
}

/// Each block is split while it is in the cache. Then each thread gathers and sorts one part.
template <class Word, class Packing>
void sort_row_in_parts(const row_sort& job, Word* words, const Packing& packing, index_t start,
                       index_t parts) {
  const index_t length = job.length;
  const index_t block = std::max<index_t>(4096, 64 * parts);
  const index_t blocks = ceil_div(length, block);
  const heap_vector<Word> limits = limits_of_parts<Word>(packing, start, length, parts);
  const workspace<Word> split(job, length);
  const workspace<int> bounds(job, blocks * (parts + 1));
  const auto bounds_of = [&](index_t b) { return bounds.data() + b * (parts + 1); };

  share_out(job.where, job.label, blocks, 4 * length, [&](index_t b, index_t end) {
    scratch memory;
    Word* const packed = memory.items<Word>(block);
    for (; b < end; ++b) {
      const index_t count = std::min(block, length - b * block);
      packing.pack(packed, start + b * block, start + b * block + count);
      bounds_of(b)[0] = 0;
      split_words<Word>(packed, split.data() + b * block, count, limits, bounds_of(b) + 1);
    }
  });
  share_out(job.where, job.label, parts, length * cost_of_sorting, [&](index_t p, index_t end) {
    for (; p < end; ++p) {
      index_t first = start;
      for (index_t b = 0; b < blocks; ++b) first += bounds_of(b)[p];
      Word* last = words + first;
      for (index_t b = 0; b < blocks; ++b) {
        const Word* const from = split.data() + b * block;
        last = std::copy(from + bounds_of(b)[p], from + bounds_of(b)[p + 1], last);
      }
      sort_words(words + first, 1, last - words - first);
      packing.unpack(first, last - words);
    }
  });
}

/// `words` has room for all of the job's elements.
template <class Word, class Packing>
void sort_packed(const row_sort& job, Word* words, const Packing& packing) {
  const index_t length = job.length;
  const index_t parts = std::min<index_t>(job.where.concurrency(), length / 16384);
  if (parts > 1 && job.rows < 4 * parts && job.rows % job.where.concurrency() != 0) {
    for (index_t start = 0; start < job.size(); start += length) {
      sort_row_in_parts(job, words, packing, start, parts);
    }
    return;
  }
  const index_t batch = length > 4096 ? 1 : rows_in_step * ceil_div(256, length);
  const auto sort_batches = [&](index_t first, index_t last) {
    for (index_t row = first * batch; row < last * batch; row += batch) {
      const index_t rows = std::min(batch, job.rows - row);
      packing.pack(words + row * length, row * length, (row + rows) * length);
      sort_words(words + row * length, rows, length);
      packing.unpack(row * length, (row + rows) * length);
    }
  };
  share_out(job.where, job.label, ceil_div(job.rows, batch), job.size() * cost_of_sorting,
            sort_batches);
}

}  // namespace knd::detail
