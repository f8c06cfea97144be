// The host's vector loops for dense rows that hold one term of each of many states.
#pragma once

#include <knd/engine/fold_rows.hpp>

namespace knd::detail {

inline constexpr int stacked_rows = 8;

/// Adds each term of a row to a state of its own. All of them have the row's first position.
template <class Reducer>
void fold_across(const Reducer& reducer, typename Reducer::state* states,
                 const term_row<typename Reducer::input> row) {
  constexpr index_t run = ceil_div(sizeof(*states) > 8 ? 2048 : 256, sizeof(*row.values));
  const index_t most = row.ahead == 0 ? row.size : run;
  const auto absorb = [&](index_t i) { reducer.absorb(states[i], row[i], row.first); };
  for (index_t start = 0; start < row.size; start += most) {
    const index_t end = Kokkos::min(start + most, row.size);
    if (row.ahead != 0) row.prefetch_for(start, run);
#pragma omp simd
    for (index_t i = start; i < end; ++i) absorb(i);
  }
}

/// Calls `step(i, is_new)` for each i below n, in whole vectors. The last of these overlaps the one
/// before it, since a scalar remainder would take longer than a short row.
template <class T, class Step>
void in_whole_vectors(index_t n, const Step& step) {
  constexpr int lanes = static_cast<int>(ceil_div(64, sizeof(T)));
  const index_t whole = n < lanes ? n : n / lanes * lanes;
#pragma omp simd
  for (index_t i = 0; i < whole; ++i) step(i, true);
  const int rest = static_cast<int>(n - whole);
  if (rest == 0) return;
#pragma omp simd
  for (int k = 0; k < lanes; ++k) step(n - lanes + k, k >= lanes - rest);
}

/// Adds a row and those below it to the same states, which are loaded and stored once for all.
template <class Reducer>
void fold_stack_across(const Reducer& reducer, typename Reducer::state* states,
                       const term_row<typename Reducer::input> top, index_t pitch) {
  using T = typename Reducer::input;
  const auto below = [&](index_t k) {
    term_row<T> row = top;
    row.values =
        reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(top.values) + k * pitch);
    return row;
  };
  if constexpr (absorbs_batches<Reducer>) {
    const auto absorb = [&](index_t i) {
      T terms[stacked_rows];
      for (int k = 0; k < stacked_rows; ++k) terms[k] = below(k)[i];
      auto s = states[i];
      reducer.absorb_batch(s, terms, stacked_rows);
      states[i] = s;
    };
    constexpr index_t run = ceil_div(256, sizeof(T));
    for (index_t start = 0; start < top.size; start += run) {
      const index_t end = Kokkos::min(start + run, top.size);
      for (int k = 0; top.ahead != 0 && k < stacked_rows; ++k)
        below(k).prefetch_for(start, end - start);
#pragma omp simd
      for (index_t i = start; i < end; ++i) absorb(i);
    }
  } else {
    in_whole_vectors<T>(top.size, [&](index_t i, bool is_new) {
      auto s = read(states, i);
      for (int k = 0; k < stacked_rows; ++k) reducer.absorb(s, below(k)[i], top.first);
      states[i] = choose(is_new, s, read(states, i));
    });
  }
}

/// Finds the first extreme of each column, so that a state, which does not vectorise, takes one
/// term of all the rows.
template <class Reducer>
void seek_across(const Reducer& reducer, typename Reducer::state* states, const term_rows& rows) {
  using T = typename Reducer::input;
  using row_number = std::conditional_t<sizeof(T) >= 8, std::int64_t, std::int32_t>;
  constexpr index_t most = ceil_div(sought_row_bytes, sizeof(T));
  const auto nth_row = [&](index_t n) {
    return term_row<T>::of(rows, rows.position_pitch < 0 ? rows.count - 1 - n : n);
  };
  for (index_t start = 0; start < rows.size; start += most) {
    const index_t width = Kokkos::min(most, rows.size - start);
    T best[most];
    row_number winner[most];
    for (row_number n = 0; n < rows.count; ++n) {
      const term_row<T> row = nth_row(n).part(start, width);
      if (row.ahead != 0) row.prefetch_for(0, width);
      if (n == 0) {
        in_whole_vectors<T>(width, [&](index_t i, bool) { best[i] = row[i], winner[i] = 0; });
        continue;
      }
      in_whole_vectors<T>(width, [&](index_t i, bool /*is_new*/) {
        const bool wins = Reducer::displaces(row[i], read(best, i));
        winner[i] = choose(wins, n, winner[i]);
        best[i] = choose(wins, row[i], read(best, i));
      });
    }
    const index_t first = nth_row(0).first, pitch = Kokkos::abs(rows.position_pitch);
    for (index_t i = 0; i < width; ++i) {
      reducer.absorb(states[start + i], read(best, i), first + winner[i] * pitch);
    }
  }
}

}  // namespace knd::detail
