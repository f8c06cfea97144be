// Stream compaction on the host: count each block of the mask, then let threads fill their shares.
#include <algorithm>
#include <bit>
#include <cstring>
#include <knd/core/rearrange.hpp>
#include <knd/engine/compact.hpp>
#include <knd/engine/count_true.hpp>
#include <numeric>

#include "core/recorder.hpp"
#include "engine/flat.hpp"
#include "engine/host_tasks.hpp"

#if defined(__AVX512BW__) && defined(__AVX512VL__) && !defined(__CUDACC__) && !defined(__HIP__)
#define KND_COMPRESSES
#include <immintrin.h>
#endif

namespace knd::detail {
namespace {

constexpr index_t block = 4096;
constexpr index_t sparse_block = block / 16;  // with fewer true elements, skipping beats streaming

const std::uint8_t* flags_of(const selection& chosen) {
  return reinterpret_cast<const std::uint8_t*>(chosen.flags.data);
}

std::uint64_t eight_flags(const std::uint8_t* flags) {
  std::uint64_t word = 0;
  std::memcpy(&word, flags, sizeof word);
  return word;
}

// Calls put(to, from) for the true flags of [first, last). So as not to branch, it also does for
// false ones, whose place a later true one then takes.
template <class Put>
void put_chosen(const std::uint8_t* flags, index_t first, index_t last, index_t to, bool sparse,
                Put put) {
  while (last - first >= 8 && eight_flags(flags + last - 8) == 0) last -= 8;
  while (flags[last - 1] == 0) --last;
  const auto one = [&](index_t from) {
    const bool chosen = flags[from] != 0;
    put(to, from);
    to += chosen ? 1 : 0;
  };
  for (; first + 8 <= last; first += 8) {
    if (sparse && eight_flags(flags + first) == 0) continue;
    for (int k = 0; k < 8; ++k) one(first + k);
  }
  for (; first < last; ++first) one(first);
}

// Calls fill(first, last, to, count) for each block [first, last) that has a true flag.
template <class Fill>
void for_blocks(const selection& chosen, Fill fill) {
  const index_t size = chosen.flags.size();
  const auto* const ends = reinterpret_cast<const index_t*>(chosen.ends.data);
  const auto fill_blocks = [&](index_t first, index_t last) {
    for (index_t b = first; b < last; ++b) {
      const index_t to = b == 0 ? 0 : ends[b - 1];
      if (ends[b] > to) fill(b * block, std::min((b + 1) * block, size), to, ends[b] - to);
    }
  };
  share_out(*chosen.flags.where, "knd::compact", chosen.ends.size(), size, fill_blocks);
}

// Moves whole vectors of 4- or 8-byte values where the processor can compress them, and advances
// `first` and `to` past them.
[[gnu::always_inline]] inline void move_vectors(
    [[maybe_unused]] const std::uint8_t* flags, [[maybe_unused]] std::byte* results,
    [[maybe_unused]] const std::byte* values, [[maybe_unused]] int size,
    [[maybe_unused]] index_t& first, [[maybe_unused]] index_t last, [[maybe_unused]] index_t& to) {
#ifdef KND_COMPRESSES
  if (size != 4 && size != 8) return;
  for (; first + 64 / size <= last; first += 64 / size) {
    // One flag for each 4-byte word.
    const auto* const at = reinterpret_cast<const __m128i*>(flags + first);
    const __m128i few = size == 4 ? _mm_loadu_si128(at) : _mm_loadl_epi64(at);
    const __m128i each = size == 4 ? few : _mm_unpacklo_epi8(few, few);
    const __mmask16 wanted = _mm_test_epi8_mask(each, each);
    const int words = std::popcount(unsigned{wanted});
    const __m512i packed =
        _mm512_maskz_compress_epi32(wanted, _mm512_loadu_si512(values + first * size));
    _mm512_mask_storeu_epi32(results + to * size, static_cast<__mmask16>((1 << words) - 1), packed);
    to += words * 4 / size;
  }
#endif
}

template <class Size>
void move_chosen(const selection& chosen, std::byte* results, const std::byte* values, Size size) {
  const auto put = [=](index_t to, index_t from) {
    std::memcpy(results + to * size, values + from * size, static_cast<std::size_t>(size));
  };
  for_blocks(chosen, [&](index_t first, index_t last, index_t to, index_t count) {
    const index_t end = to + count;
    const bool sparse = count < sparse_block;
    if (!sparse) move_vectors(flags_of(chosen), results, values, size, first, last, to);
    if (to < end) put_chosen(flags_of(chosen), first, last, to, sparse, put);
  });
}

template <int... Sizes>
bool move_words(const selection& chosen, const strided& result, const strided& values) {
  return (... || (result.itemsize == Sizes && (move_chosen(chosen, result.data, values.data,
                                                           std::integral_constant<int, Sizes>{}),
                                               true)));
}

shape c_order(const operands& reads) { return axis_order(reads.extents().size(), order::c); }

}  // namespace

selection select_on_host(backend& where, const elementwise_kernel& mask, const operands& reads,
                         const char* operation) {
  refuse_wait(operation);  // as a device would
  const index_t size = element_count(reads.extents(), operation);
  const index_t blocks = ceil_div(size, block);
  selection chosen{reads.extents(), 0,
                   dense_values(where, 1, mask, reads, c_order(reads), operation),
                   allocate(where, sizeof(index_t), shape(blocks), operation)};
  if (size == 0) return chosen;
  const auto* const flags = reinterpret_cast<const bool*>(chosen.flags.data);
  auto* const ends = reinterpret_cast<index_t*>(chosen.ends.data);
  share_out(where, mask.label, blocks, size / 8, [&](index_t first, index_t last) {
    for (index_t b = first; b < last; ++b) {
      ends[b] = count_true(flags + b * block, std::min(block, size - b * block));
    }
  });
  std::partial_sum(ends, ends + blocks, ends);
  chosen.count = ends[blocks - 1];
  return chosen;
}

void compact_on_host(const selection& chosen, const elementwise_kernel& values,
                     const operands& reads, const strided& result, const char* operation) {
  const strided dense =
      dense_values(*result.where, result.itemsize, values, reads, c_order(reads), operation);
  if (chosen.count == 0 || move_words<1, 2, 4, 8, 16>(chosen, result, dense)) return;
  move_chosen(chosen, result.data, dense.data, result.itemsize);
}

void locate_on_host(const selection& chosen, const strided& result) {
  if (result.size() == 0) return;
  // Positions go to the first row. Each axis, from the last, then takes its remainder from them.
  auto* const positions = reinterpret_cast<index_t*>(result.data);
  const auto unravel = [&](index_t first, index_t last) {
    for (int axis = chosen.extents.size() - 1; axis > 0; --axis) {
      const divider extent(chosen.extents[axis]);
      index_t* const indices = positions + axis * chosen.count;
      for (index_t i = first; i < last; ++i) {
        const index_t rest = extent.quotient(positions[i]);
        indices[i] = positions[i] - rest * extent.divisor;
        positions[i] = rest;
      }
    }
  };
  const auto put = [=](index_t to, index_t from) { positions[to] = from; };
  for_blocks(chosen, [&](index_t first, index_t last, index_t to, index_t count) {
    put_chosen(flags_of(chosen), first, last, to, count < sparse_block, put);
    unravel(to, to + count);
  });
}

flat_plan plan_in_c_order(const operands& reads, const char* operation) {
  return plan_flat(reads.extents(), reads.list(operation), c_order(reads));
}

index_t last_count(const strided& counts) {
  return read_item<index_t>(narrowed(counts, 0, counts.size() - 1, 1));
}

operands index_along(const shape& extents, int axis) {
  shape steps;
  for (int other = 0; other < extents.size(); ++other) steps.push_back(other == axis ? 1 : 0);
  operands counter;
  counter.add_counter(extents, steps, 0, "nonzero");
  return counter;
}

}  // namespace knd::detail
