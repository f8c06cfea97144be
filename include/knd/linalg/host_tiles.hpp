// A matrix product on one host thread, for any type and strides: the rows of a pass over a dense
// panel of b, with a tile of sums in registers.
#pragma once

#include <knd/linalg/factors.hpp>

namespace knd::detail::linalg {

template <class T, int Width>
struct host_tiles {
  // GCC vectorises no loop over bool, and keeps no Kokkos::complex in a vector: a row of the panel
  // holds real parts, and then imaginary ones.
  using lane = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, real_t<T>>;
  static constexpr int parts = is_complex<T> ? 2 : 1;
  static constexpr int height = 4;
  static constexpr index_t depth = 256;
  using row = lane[parts][Width];

  static void put(row& to, int j, const T& x) {
    if constexpr (is_complex<T>) {
      to[0][j] = x.real();
      to[1][j] = x.imag();
    } else {
      to[0][j] = x;
    }
  }

  static T get(const row& from, int j) {
    if constexpr (is_complex<T>) {
      return T(from[0][j], from[1][j]);
    } else {
      return static_cast<T>(from[0][j]);
    }
  }

  static void add_multiple(row& sums, int j, const T& x, lane y, [[maybe_unused]] lane y_imag) {
    if constexpr (is_complex<T>) {
      sums[0][j] = sums[0][j] + x.real() * y - x.imag() * y_imag;
      sums[1][j] = sums[1][j] + x.real() * y_imag + x.imag() * y;
    } else if constexpr (std::is_same_v<T, bool>) {
      sums[0][j] |= static_cast<lane>(lane{x} & y);
    } else {
      sums[0][j] = multiply_add(x, y, sums[0][j]);
    }
  }

  static void pack(row* panel, const matrix b, index_t terms, int columns) {
    if (columns == Width && b.column_step == sizeof(T)) {
      for (index_t l = 0; l < terms; ++l) {
        const T* const from = &entry<T>(b, l, 0);
#pragma omp simd
        for (int j = 0; j < Width; ++j) put(panel[l], j, from[j]);
      }
      return;
    }
    for (index_t l = 0; l < terms; ++l) {
      std::memset(panel[l], 0, sizeof(row));
      for (int j = 0; j < columns; ++j) put(panel[l], j, entry<T>(b, l, j));
    }
  }

  static void pass(const matrix a, const row* panel, const matrix c, index_t m, index_t terms,
                   int columns, const factors<T>& by) {
    const bool stores_rows =
        columns == Width && c.column_step == sizeof(T) && !by.has_alpha && !by.has_beta;
    for (index_t i = 0; i < m; i += height) {
      const int rows = static_cast<int>(Kokkos::min<index_t>(height, m - i));
      // Past the last row, a tile repeats it.
      const index_t i1 = i + (rows > 1 ? 1 : 0), i2 = i1 + (rows > 2 ? 1 : 0), i3 = i + rows - 1;
      row sums[height] = {};
      for (index_t l = 0; l < terms; ++l) {
        const T x0 = entry<T>(a, i, l), x1 = entry<T>(a, i1, l);
        const T x2 = entry<T>(a, i2, l), x3 = entry<T>(a, i3, l);
#pragma omp simd
        for (int j = 0; j < Width; ++j) {
          const lane y = panel[l][0][j], y_imag = panel[l][parts - 1][j];
          add_multiple(sums[0], j, x0, y, y_imag);
          add_multiple(sums[1], j, x1, y, y_imag);
          add_multiple(sums[2], j, x2, y, y_imag);
          add_multiple(sums[3], j, x3, y, y_imag);
        }
      }
      for (int r = 0; r < rows; ++r) {
        if (stores_rows) {
          T* const to = &entry<T>(c, i + r, 0);
#pragma omp simd
          for (int j = 0; j < Width; ++j) to[j] = get(sums[r], j);
        } else {
          for (int j = 0; j < columns; ++j) by.update(entry<T>(c, i + r, j), get(sums[r], j));
        }
      }
    }
  }

  [[gnu::flatten]] static void run(const stacked_product& p, factors<T> by) {
    alignas(64) row panel[depth];
    index_t l = 0;
    do {
      const index_t terms = Kokkos::min(depth, p.k - l);
      for (index_t j = 0; j < p.n; j += Width) {
        const int columns = static_cast<int>(Kokkos::min<index_t>(Width, p.n - j));
        pack(panel, block_at(p.b, l, j), terms, columns);
        pass(block_at(p.a, 0, l), panel, block_at(p.c, 0, j), p.m, terms, columns, by);
      }
      by.has_beta = true;  // later terms add to the earlier
      by.scales_old = false;
    } while ((l += depth) < p.k);
  }
};

template <class T>
void multiply_on_host(const stacked_product& p, const scaling& by) {
  if (p.n <= 8) {
    host_tiles<T, 4>::run(p, factors<T>(by));
  } else {
    host_tiles<T, is_complex<T> ? 8 : 16>::run(p, factors<T>(by));
  }
}

}  // namespace knd::detail::linalg
