// The host's loops for one scan. They see only dense blocks, so no expression adds to them.
#pragma once

#include <knd/engine/reduce_loops.hpp>
#include <knd/engine/scan_kernel.hpp>

namespace knd::detail {

template <class Reducer>
struct scan_loops {
  using value = typename Reducer::result;
  using state = typename Reducer::state;
  static constexpr Reducer reducer{};
  static constexpr index_t narrowest_vector = 8;

  // The carry joins each result and not the total, whose rounding errors thus stay small.
  static value step(state& total, const value& x, state carry) {
    reducer.absorb(total, x, 0);
    reducer.merge(carry, total);
    return reducer.finish(carry, 0);
  }

  static void scan_one(value* out, const value* in, const scan_block& block, const state* carries,
                       state* totals) {
    const index_t width = block.width;
    const index_t end = block.rows * block.pitch;
    if constexpr (requires { reducer.scan_row(out, in, end, *carries); }) {
      if (block.pitch == 1 && end >= 4 * narrowest_vector) {
        reducer.scan_row(out, in, end, *carries);
        return;
      }
    }
    if (width < narrowest_vector) {
      for (index_t c = 0; c < width; ++c) {
        const state carry = carries[c];
        state total = reducer.identity();
        for (index_t i = c; i < end; i += block.pitch) out[i] = step(total, in[i], carry);
        totals[c] = total;
      }
      return;
    }
    for (index_t c = 0; c < width; ++c) totals[c] = reducer.identity();
    for (index_t row = 0; row < end; row += block.pitch) {
#pragma omp simd
      for (index_t c = 0; c < width; ++c) out[row + c] = step(totals[c], in[row + c], carries[c]);
    }
  }

  [[gnu::flatten]] static void scan(void* results, const void* values, const scan_block& shared,
                                    const void* carries, void* totals) {
    const scan_block block = shared;  // no store can change a copy
    for (index_t i = 0; i < block.count; ++i) {
      const index_t first = i * block.rows * block.pitch;
      scan_one(static_cast<value*>(results) + first, static_cast<const value*>(values) + first,
               block, static_cast<const state*>(carries), static_cast<state*>(totals));
    }
  }

  [[gnu::flatten]] static void total(const void* values, const scan_block& shared, void* states) {
    const scan_block block = shared;
    const auto* const in = static_cast<const value*>(values);
    auto* const totals = static_cast<state*>(states);
    if (block.pitch == 1) {
      *totals = fold_in_lanes(reducer, {in, block.rows});
      return;
    }
    const index_t end = block.rows * block.pitch;
    if (block.width < narrowest_vector) {
      for (index_t c = 0; c < block.width; ++c) {
        state sum = reducer.identity();
        for (index_t i = c; i < end; i += block.pitch) reducer.absorb(sum, in[i], 0);
        totals[c] = sum;
      }
      return;
    }
    for (index_t c = 0; c < block.width; ++c) totals[c] = reducer.identity();
    for (index_t row = 0; row < end; row += block.pitch) {
#pragma omp simd
      for (index_t c = 0; c < block.width; ++c) reducer.absorb(totals[c], in[row + c], 0);
    }
  }
};

}  // namespace knd::detail
