// The host's loops for one reducer. They see only dense rows, so no expression adds to them.
#pragma once

#include <knd/core/convert.hpp>
#include <knd/engine/kernels.hpp>
#include <knd/engine/ports.hpp>

namespace knd::detail {

/// Folds a dense row in independent lanes, which vectorise and keep each chain of sums short.
template <class Reducer>
typename Reducer::state fold_in_lanes(const Reducer& reducer, const typename Reducer::input* values,
                                      index_t n, index_t first = 0, index_t step = 0) {
  using state = typename Reducer::state;
  constexpr int lanes = sizeof(state) <= 2 ? 64 : sizeof(state) <= 8 ? 32 : 8;
  if (n < lanes) {
    state total = reducer.identity();
    for (index_t i = 0; i < n; ++i) reducer.absorb(total, read(values, i), first + i * step);
    return total;
  }
  state lane[lanes];
  for (state& s : lane) s = reducer.identity();
  const auto absorb = [&](index_t start, int width) {
#pragma omp simd
    for (int k = 0; k < width; ++k)
      reducer.absorb(lane[k], read(values, start + k), first + (start + k) * step);
  };
  index_t i = 0;
  for (; i + lanes <= n; i += lanes) absorb(i, lanes);
  const int rest = static_cast<int>(n - i) & (lanes - 1);
  if constexpr (!std::is_arithmetic_v<state>) {
    absorb(i, rest);
  } else if (rest > 0) {
    // A whole pass that overlaps the one before it, since a scalar one would stall the vectors.
#pragma omp simd
    for (int k = 0; k < lanes; ++k) {
      state s = lane[k];
      reducer.absorb(s, read(values, n - lanes + k), first + (n - lanes + k) * step);
      lane[k] = choose(k >= lanes - rest, s, lane[k]);
    }
  }
  const auto halve = [&](int width) {
#pragma omp simd
    for (int k = 0; k < width; ++k) reducer.merge(lane[k], lane[k + width]);
  };
  if constexpr (lanes > 32) halve(32);
  if constexpr (lanes > 8) halve(16), halve(8);
  halve(4), halve(2), halve(1);
  return lane[0];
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

  [[gnu::flatten]] static void fold_row(const void* erased, void* into, const void* values,
                                        index_t n, index_t first, index_t step) {
    const Reducer& reducer = self(erased);
    const auto* const row = static_cast<const input*>(values);
    if constexpr (requires { reducer.fold(row, n, first, step); }) {
      reducer.merge(*static_cast<state*>(into), reducer.fold(row, n, first, step));
    } else {
      reducer.merge(*static_cast<state*>(into), fold_in_lanes(reducer, row, n, first, step));
    }
  }

  static void fold_columns(const void* reducer, void* states, const void* values, index_t n,
                           index_t position) {
    auto* const into = static_cast<state*>(states);
    const auto* const row = static_cast<const input*>(values);
#pragma omp simd
    for (index_t i = 0; i < n; ++i) self(reducer).absorb(into[i], read(row, i), position);
  }

  static void merge(const void* reducer, void* states, const void* more, index_t n) {
    auto* const into = static_cast<state*>(states);
    for (index_t i = 0; i < n; ++i)
      self(reducer).merge(into[i], static_cast<const state*>(more)[i]);
  }
};

}  // namespace knd::detail
