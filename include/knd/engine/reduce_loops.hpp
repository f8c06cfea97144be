// The host's loops for one reducer. They see only dense rows, so no expression adds to them.
#pragma once

#include <knd/engine/kernels.hpp>
#include <knd/engine/ports.hpp>

namespace knd::detail {

/// Folds a dense row in independent lanes, which vectorise and keep each chain of sums short.
template <class Reducer>
typename Reducer::state fold_in_lanes(const Reducer& reducer, const typename Reducer::input* values,
                                      index_t n, index_t first = 0, index_t step = 0) {
  using state = typename Reducer::state;
  constexpr int lanes = sizeof(state) <= 2 ? 64 : sizeof(state) <= 8 ? 32 : 8;
  state lane[lanes];
  for (state& s : lane) s = reducer.identity();
  const auto absorb = [&](index_t start, int width) {
#pragma omp simd
    for (int k = 0; k < width; ++k)
      reducer.absorb(lane[k], read(values, start + k), first + (start + k) * step);
  };
  index_t i = 0;
  for (; i + lanes <= n; i += lanes) absorb(i, lanes);
  absorb(i, static_cast<int>(n - i) & (lanes - 1));
  const auto halve = [&](int width) {
#pragma omp simd
    for (int k = 0; k < width; ++k) reducer.merge(lane[k], lane[k + width]);
  };
  if constexpr (lanes > 32) halve(32);
  if constexpr (lanes > 8) halve(16), halve(8);
  halve(4), halve(2), halve(1);
  return lane[0];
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
