#include "linalg/host_streams.hpp"

#include <algorithm>
#include <knd/linalg/factors.hpp>

#include "engine/host_tasks.hpp"
#include "engine/iteration.hpp"
#include "linalg/stacks.hpp"

namespace knd::detail::linalg {
namespace {

constexpr index_t shortest_line = 16;
constexpr index_t longest_chain = 256;  // additions in T, before they join a sum in double

/// Four dense rows at a time share each load of x.
template <class T>
void gemv_by_rows(const stacked_product& p, const factors<T>& by, index_t first, index_t last) {
  constexpr int lanes = 64 / sizeof(T);
  const T* const x = &entry<T>(p.b, 0, 0);
  const index_t whole = p.k - p.k % lanes;
  for (index_t i = first; i < last; i += 4) {
    const T* row[4];
    for (int r = 0; r < 4; ++r) row[r] = &entry<T>(p.a, std::min(i + r, last - 1), 0);
    double total[4] = {};
    for (index_t l = 0; l < whole;) {
      T sums[4][lanes] = {};
      for (const index_t end = std::min(whole, l + longest_chain * lanes); l < end; l += lanes) {
#pragma omp simd
        for (int j = 0; j < lanes; ++j) {
          sums[0][j] += row[0][l + j] * x[l + j];
          sums[1][j] += row[1][l + j] * x[l + j];
          sums[2][j] += row[2][l + j] * x[l + j];
          sums[3][j] += row[3][l + j] * x[l + j];
        }
      }
      for (int r = 0; r < 4; ++r) {
        T sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < lanes; ++j) sum += sums[r][j];
        total[r] += sum;
      }
    }
    for (int r = 0; r < 4 && i + r < last; ++r) {
      for (index_t l = whole; l < p.k; ++l) total[r] += row[r][l] * x[l];
      by.update(entry<T>(p.c, i + r, 0), static_cast<T>(total[r]));
    }
  }
}

template <int Count, class T>
void add_columns(T* sums, const stacked_product& p, index_t first_row, index_t rows, index_t l) {
  const T* column[Count];
  T x[Count];
  for (int j = 0; j < Count; ++j) {
    column[j] = &entry<T>(p.a, first_row, l + j);
    x[j] = entry<T>(p.b, l + j, 0);
  }
#pragma omp simd
  for (index_t i = 0; i < rows; ++i) {
    T sum = sums[i];
    for (int j = 0; j < Count; ++j) sum += column[j][i] * x[j];
    sums[i] = sum;
  }
}

/// Four dense columns at a time are added to a run of sums that stays in the cache.
template <class T>
void gemv_by_columns(const stacked_product& p, const factors<T>& by, index_t first, index_t last) {
  constexpr index_t run = 16384 / sizeof(T);
  scratch memory;
  T* const sums = memory.items<T>(run);
  auto* const totals = memory.items<double>(run);
  for (index_t start = first; start < last; start += run) {
    const index_t rows = std::min(run, last - start);
    std::fill_n(totals, rows, 0.0);
    for (index_t l = 0; l < p.k;) {
      std::fill_n(sums, rows, T{0});
      const index_t end = std::min(p.k, l + longest_chain);
      for (; l + 4 <= end; l += 4) add_columns<4>(sums, p, start, rows, l);
      for (; l < end; ++l) add_columns<1>(sums, p, start, rows, l);
      for (index_t i = 0; i < rows; ++i) totals[i] += sums[i];
    }
    for (index_t i = 0; i < rows; ++i) {
      by.update(entry<T>(p.c, start + i, 0), static_cast<T>(totals[i]));
    }
  }
}

template <class T>
double dot_of_block(const T* x, const T* y, index_t n) {
  constexpr int lanes = 32;
  constexpr index_t ahead = 2048;  // bytes, to prefetch at
  double sums[lanes] = {};
  index_t i = 0;
  for (; i + lanes <= n; i += lanes) {
    for (index_t j = 0; j < lanes; j += cache_line / index_t{sizeof(T)}) {
      for (const T* values : {x, y}) {
        __builtin_prefetch(
            address(shifted(reinterpret_cast<std::uintptr_t>(values + i + j), ahead)));
      }
    }
#pragma omp simd
    for (int j = 0; j < lanes; ++j) sums[j] += double{x[i + j]} * y[i + j];
  }
  double total = 0;
  for (; i < n; ++i) total += double{x[i]} * y[i];
  for (const double sum : sums) total += sum;
  return total;
}

/// Fixed blocks, joined pairwise, give the same bits on any number of threads.
template <class T>
T dot_of_vectors(backend& where, const T* x, const T* y, index_t n) {
  constexpr index_t block = 32768;
  const index_t blocks = ceil_div(n, block);
  scratch memory;
  auto* const sums = memory.items<double>(blocks);
  share_out(where, "knd::dot", blocks, n, [&](index_t first, index_t last) {
    for (index_t b = first; b < last; ++b) {
      sums[b] = dot_of_block(x + b * block, y + b * block, std::min(block, n - b * block));
    }
  });
  for (index_t gap = 1; gap < blocks; gap *= 2) {
    for (index_t b = 0; b + gap < blocks; b += 2 * gap) sums[b] += sums[b + gap];
  }
  return static_cast<T>(sums[0]);
}

template <class T>
using row_loop = void (*)(const stacked_product&, const factors<T>&, index_t, index_t);

/// Shares the rows among threads, in multiples of `granule`.
bool run_rows(dtype type, backend& where, const stacked_product& p, const scaling& by,
              index_t granule, row_loop<float> floats, row_loop<double> doubles) {
  const auto run = [&]<class T>(row_loop<T> loop) {
    const auto rows = [&](index_t from, index_t to) {
      loop(p, factors<T>(by), from * granule, std::min(to * granule, p.m));
    };
    share_out_writes(where, "knd::gemv", ceil_div(p.m, granule), p.m * p.k, rows);
  };
  if (type == dtype_of<float>) {
    run(floats);
  } else if (type == dtype_of<double>) {
    run(doubles);
  } else {
    return false;
  }
  return true;
}

}  // namespace

strided host_dot(dtype type, const strided& x, const strided& y) {
  strided result = allocate(*x.where, type.itemsize, shape(), "dot");
  const auto run = [&]<class T>(T* total) {
    *total = dot_of_vectors(*x.where, reinterpret_cast<const T*>(x.data),
                            reinterpret_cast<const T*>(y.data), x.size());
  };
  if (type == dtype_of<float>) {
    run(reinterpret_cast<float*>(result.data));
  } else {
    run(reinterpret_cast<double*>(result.data));
  }
  return result;
}

bool try_host_gemv(dtype type, backend& where, stacked_product p, const scaling& by) {
  if (p.m == 1) transpose(p);
  if (p.m < shortest_line) return false;  // the engine splits the sums of so few rows
  if (p.a.column_step == type.itemsize && p.b.row_step == type.itemsize) {
    return run_rows(type, where, p, by, 4, gemv_by_rows, gemv_by_rows);
  }
  return p.a.row_step == type.itemsize &&
         run_rows(type, where, p, by, 128, gemv_by_columns, gemv_by_columns);
}

}  // namespace knd::detail::linalg
