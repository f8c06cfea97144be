// Matrix products on a device, for any type and strides. A thread holds Rows by Columns sums, which
// lie a grid apart so that neighbouring threads touch neighbouring elements.
#pragma once

#include <knd/core/space.hpp>
#include <knd/engine/walk.hpp>
#include <knd/linalg/factors.hpp>

namespace knd::detail::linalg {

template <class T, int Rows, int Columns>
struct device_tiles {
  /// number % radix, leaving the quotient in `number`.
  KOKKOS_FORCEINLINE_FUNCTION static index_t take_digit(index_t& number, index_t radix) {
    const index_t whole = number;
    number = (whole | radix) >> 32 == 0  // 64-bit division is many times slower
                 ? static_cast<std::uint32_t>(whole) / static_cast<std::uint32_t>(radix)
                 : whole / radix;
    return whole - number * radix;
  }

  KOKKOS_FUNCTION void operator()(index_t thread) const {
    const index_t column = take_digit(thread, grid_columns);
    const index_t row = take_digit(thread, grid_rows);
    matrix a = p.a, b = p.b, c = p.c;
    KND_NO_UNROLL
    for (int d = 0; d < p.batch_rank; ++d) {
      const batch_axis& axis = p.batch[d];
      const index_t i = d + 1 == p.batch_rank ? thread : take_digit(thread, axis.extent);
      a.data += i * axis.a_step;
      b.data += i * axis.b_step;
      c.data += i * axis.c_step;
    }

    // Past the last row or column, a tile repeats it.
    const std::byte* from_a[Rows];
    const std::byte* from_b[Columns];
    KND_UNROLL
    for (int r = 0; r < Rows; ++r) {
      from_a[r] = a.data + Kokkos::min(row + r * grid_rows, p.m - 1) * a.row_step;
    }
    KND_UNROLL
    for (int s = 0; s < Columns; ++s) {
      from_b[s] = b.data + Kokkos::min(column + s * grid_columns, p.n - 1) * b.column_step;
    }
    T sums[Rows][Columns] = {};
    const auto add_term = [&] {
      T y[Columns];
      KND_UNROLL
      for (int s = 0; s < Columns; ++s) {
        y[s] = *reinterpret_cast<const T*>(from_b[s]);
        from_b[s] += b.row_step;
      }
      KND_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const T x = *reinterpret_cast<const T*>(from_a[r]);
        from_a[r] += a.column_step;
        KND_UNROLL
        for (int s = 0; s < Columns; ++s) sums[r][s] = multiply_add(x, y[s], sums[r][s]);
      }
    };
    index_t left = p.k;
    KND_NO_UNROLL
    for (; left >= 4; left -= 4) {
      KND_UNROLL
      for (int l = 0; l < 4; ++l) add_term();
    }
    KND_NO_UNROLL
    for (; left > 0; --left) add_term();

    KND_UNROLL
    for (int r = 0; r < Rows; ++r) {
      KND_UNROLL
      for (int s = 0; s < Columns; ++s) {
        const index_t i = row + r * grid_rows, j = column + s * grid_columns;
        if (i < p.m && j < p.n) by.update(entry<T>(c, i, j), sums[r][s]);
      }
    }
  }

  template <class Execution>
  static void launch(const stacked_product& p, const scaling& by) {
    const index_t rows = ceil_div(p.m, Rows), columns = ceil_div(p.n, Columns);
    Kokkos::parallel_for("knd::matmul",
                         thread_range<Execution, loads_in_flight>(p.count * rows * columns),
                         device_tiles{p, rows, columns, factors<T>(by)});
  }

  stacked_product p;
  index_t grid_rows, grid_columns;
  factors<T> by;
};

template <class T, class Execution>
void multiply_on_device(const stacked_product& p, const scaling& by) {
  // Large tiles load less, but must leave threads enough to hide the memory's latency.
  if (p.m <= 4 || p.n <= 4 || p.count * p.m * p.n < 65536) {
    device_tiles<T, 1, 1>::template launch<Execution>(p, by);
  } else if (p.n <= 16) {  // a warp then reads whole rows of b, and few rows of a
    device_tiles<T, 4, 1>::template launch<Execution>(p, by);
  } else {
    device_tiles<T, 4, 4>::template launch<Execution>(p, by);
  }
}

}  // namespace knd::detail::linalg
