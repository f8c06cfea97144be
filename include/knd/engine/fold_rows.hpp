// The host's vector loops that fold a dense row of terms into one state.
#pragma once

#include <knd/core/convert.hpp>
#include <knd/engine/kernels.hpp>
#include <knd/engine/ports.hpp>

namespace knd::detail {

/// One of term_rows.
template <class T>
struct term_row {
  static term_row of(const term_rows& rows, index_t r) {
    return {reinterpret_cast<const T*>(rows.values + r * rows.pitch), rows.size,
            rows.first + r * rows.position_pitch, rows.step, rows.ahead};
  }

  T operator[](index_t i) const { return read(values, i); }
  index_t position(index_t i) const { return first + i * step; }
  term_row part(index_t start, index_t count) const {
    return {values + start, count, position(start), step, ahead};
  }

  /// A loop calls this as it reads terms [start, start + count). Prefetches that came all at once
  /// would fill the processor's queue, and the arithmetic would wait behind them.
  void prefetch_for(index_t start, index_t count) const {
    const auto later =
        reinterpret_cast<std::uintptr_t>(values + start) + static_cast<std::uintptr_t>(ahead);
    for (std::size_t byte = 0; byte < static_cast<std::size_t>(count) * sizeof(T); byte += 64) {
      __builtin_prefetch(reinterpret_cast<const void*>(later + byte));
    }
  }

  const T* values;
  index_t size;
  index_t first = 0, step = 0, ahead = 0;
};

/// A function of its own: GCC vectorises no `omp simd` loop in whose text a struct is a temporary.
template <class Reducer>
void absorb_term(const Reducer& reducer, typename Reducer::state& state,
                 const term_row<typename Reducer::input>& row, index_t i) {
  reducer.absorb(state, row[i], row.position(i));
}

template <class State>
inline constexpr int lanes_for = sizeof(State) <= 2   ? 64
                                 : sizeof(State) <= 8 ? 32
                                                      : 8;

/// Folds a row in independent lanes, which vectorise and keep each chain of sums short. Its terms
/// belong to one result, or to two in turn.
template <int Results, int Lanes, class Reducer>
Kokkos::Array<typename Reducer::state, Results> fold_interleaved(
    const Reducer& reducer, const term_row<typename Reducer::input> row) {
  using state = typename Reducer::state;
  const index_t n = row.size;
  Kokkos::Array<state, Results> totals;
  if (n < Lanes) {
    for (int k = 0; k < Results; ++k) totals[k] = reducer.identity();
    for (index_t i = 0; i < n; i += Results) {
      for (int k = 0; k < Results; ++k) reducer.absorb(totals[k], row[i + k], row.position(i + k));
    }
    return totals;
  }
  state lane[Lanes];
  for (state& s : lane) s = reducer.identity();
  const auto absorb = [&](index_t start, int width) {
    row.prefetch_for(start, Lanes);
#pragma omp simd
    for (int k = 0; k < width; ++k) absorb_term(reducer, lane[k], row, start + k);
  };
  index_t i = 0;
  for (; i + Lanes <= n; i += Lanes) absorb(i, Lanes);
  const int rest = static_cast<int>(n - i) & (Lanes - 1);
  if constexpr (!std::is_arithmetic_v<state>) {
    absorb(i, rest);
  } else if (rest > 0) {
    // A whole pass that overlaps the one before it, since a scalar one would stall the vectors.
    row.prefetch_for(i, Lanes);
#pragma omp simd
    for (int k = 0; k < Lanes; ++k) {
      state s = lane[k];
      reducer.absorb(s, row[n - Lanes + k], row.position(n - Lanes + k));
      lane[k] = choose(k >= Lanes - rest, s, lane[k]);
    }
  }
  const auto halve = [&](int width) {
#pragma omp simd
    for (int k = 0; k < width; ++k) reducer.merge(lane[k], lane[k + width]);
  };
  if constexpr (Lanes > 32) halve(32);
  if constexpr (Lanes > 16) halve(16);
  if constexpr (Lanes > 8) halve(8);
  halve(4), halve(2);
  if constexpr (Results == 1) halve(1);
  for (int k = 0; k < Results; ++k) totals[k] = lane[k];
  return totals;
}

template <class Reducer, int Lanes = lanes_for<typename Reducer::state>>
typename Reducer::state fold_in_lanes(const Reducer& reducer,
                                      const term_row<typename Reducer::input>& row) {
  if constexpr (sizeof(typename Reducer::state) <= 2) {
    if (row.size < Lanes) return fold_interleaved<1, 16>(reducer, row)[0];
  }
  return fold_interleaved<1, Lanes>(reducer, row)[0];
}

/// The place of the first element of a dense row that passes a test, or of the last; n if none
/// does.
template <class T, class Test>
index_t first_where(const T* row, index_t n, bool backwards, Test test) {
  constexpr int window = 32;
  const int flip = backwards ? window - 1 : 0;
  for (index_t done = 0; n >= window && done < n; done += window) {
    const index_t skipped = done + window < n ? done : n - window;
    const index_t start = backwards ? n - window - skipped : skipped;
    int place = window;
    for (int i = 0; i < window; ++i) {
      const int candidate = test(read(row, start + i)) ? i ^ flip : window;
      place = candidate < place ? candidate : place;
    }
    if (place < window) return start + (place ^ flip);
  }
  for (index_t i = 0; n < window && i < n; ++i) {
    if (test(read(row, backwards ? n - 1 - i : i))) return backwards ? n - 1 - i : i;
  }
  return n;
}

/// The state of a row, by the reducer's own loop if it has one.
template <class Reducer>
typename Reducer::state fold_row(const Reducer& reducer,
                                 const term_row<typename Reducer::input>& row) {
  if constexpr (requires { reducer.fold(row); }) {
    return reducer.fold(row);
  } else {
    return fold_in_lanes(reducer, row);
  }
}

}  // namespace knd::detail
