// The host's loops for one reducer. They see only dense rows, so no expression adds to them.
#pragma once

#include <knd/engine/fold_columns.hpp>

namespace knd::detail {

template <class Reducer>
struct reduce_loops {
  using input = typename Reducer::input;
  using state = typename Reducer::state;

  static const Reducer& self(const void* reducer) { return *static_cast<const Reducer*>(reducer); }

  static void clear(const void* reducer, void* states, index_t n) {
    const state identity = self(reducer).identity();
    for (index_t i = 0; i < n; ++i) static_cast<state*>(states)[i] = identity;
  }

  static void finish(const void* reducer, void* results, const void* states, index_t n,
                     index_t count) {
    auto* const out = static_cast<typename Reducer::result*>(results);
    const auto* const in = static_cast<const state*>(states);
#pragma omp simd
    for (index_t i = 0; i < n; ++i) out[i] = self(reducer).finish(in[i], count);
  }

  static state* states_of(std::byte* states, const term_rows& rows, index_t r) {
    return reinterpret_cast<state*>(states + r * rows.state_pitch);
  }

  [[gnu::flatten]] static void fold_rows(const void* reducer, std::byte* states,
                                         const term_rows& rows) {
    for (index_t r = 0; r < rows.count; ++r) {
      self(reducer).merge(*states_of(states, rows, r),
                          fold_row(self(reducer), term_row<input>::of(rows, r)));
    }
  }

  [[gnu::flatten]] static void fold_columns(const void* reducer, std::byte* states,
                                            const term_rows& rows) {
    if constexpr (requires { typename Reducer::column_reducer; }) {
      using quicker = typename Reducer::column_reducer;
      const quicker stand_in;
      term_rows parts = rows;
      parts.size *= is_complex<input> && !is_complex<typename quicker::input> ? 2 : 1;
      reduce_loops<quicker>::fold_columns(&stand_in, states, parts);
    } else {
      const bool shares_states = rows.state_pitch == 0 && rows.count > 1;
      index_t r = 0;
      if constexpr (requires(input x) { Reducer::displaces(x, x); }) {
        if (shares_states) return seek_across(self(reducer), states_of(states, rows, 0), rows);
      } else if constexpr (std::is_arithmetic_v<state> || absorbs_batches<Reducer>) {
        // A number's rows wait for memory alone, and those are best prefetched one after another.
        const bool stacks = shares_states && (rows.ahead == 0 || !std::is_arithmetic_v<state>);
        for (; stacks && r + stacked_rows <= rows.count; r += stacked_rows) {
          auto top = term_row<input>::of(rows, r);
          if (top.ahead != 0) top.ahead = stacked_rows * rows.pitch;
          fold_stack_across(self(reducer), states_of(states, rows, 0), top, rows.pitch);
        }
      }
      for (; r < rows.count; ++r) {
        fold_across(self(reducer), states_of(states, rows, r), term_row<input>::of(rows, r));
      }
    }
  }

  static void merge(const void* reducer, void* states, const void* more, index_t n) {
    auto* const into = static_cast<state*>(states);
    for (index_t i = 0; i < n; ++i)
      self(reducer).merge(into[i], static_cast<const state*>(more)[i]);
  }
};

}  // namespace knd::detail
