// The kernels that fold windows. A Fold is made from the kernel's two inputs, and has:
//   state, result          the types of a partial result and of the final one
//   identity()             the state of no taps
//   absorb(s, at, tap)     adds element number `at` of the input; taps arrive in C order
//   finish(s)              the result
#pragma once

#include <knd/core/space.hpp>
#include <knd/engine/walk.hpp>
#include <knd/nn/window_plan.hpp>

namespace knd::detail {

/// The lines of taps (i, j), for i in `deep` and j in `down`, that a row of windows has inside.
struct tap_lines {
  KOKKOS_FORCEINLINE_FUNCTION tap_lines(const window_geometry& geometry, index_t image,
                                        index_t plane, index_t row)
      : g(geometry),
        deep(g.axis[0].taps(plane)),
        down(g.axis[1].taps(row)),
        top((image * g.axis[0].extent + g.axis[0].start(plane)) * g.axis[1].extent +
            g.axis[1].start(row)) {}

  KOKKOS_FORCEINLINE_FUNCTION index_t first_element(index_t i, index_t j) const {
    return (top + i * g.axis[1].extent + j) * g.axis[2].extent;
  }
  KOKKOS_FORCEINLINE_FUNCTION index_t first_tap(index_t i, index_t j) const {
    return (i * g.axis[1].width + j) * g.axis[2].width;
  }

  const window_geometry& g;
  window_axis::range deep, down;
  index_t top;
};

KOKKOS_FORCEINLINE_FUNCTION index_t output_row(const window_geometry& g, index_t image,
                                               index_t plane, index_t row) {
  return ((image * g.axis[0].count + plane) * g.axis[1].count + row) * g.axis[2].count;
}

/// One vector loop over the row for each tap, cut to the windows in which that tap is inside.
template <class Fold>
struct window_loops {
  template <int Stride>  // 0 for any
  static void fold(const window_kernel::arguments& work, const window_row& at) {
    const Fold how(work.input, work.second);
    const window_axis across = work.geometry.axis[2];
    const index_t stride = Stride == 0 ? across.stride : Stride;
    const index_t count = at.last - at.first;
    const index_t start = across.start(at.first);
    const index_t first_tap = across.taps(at.last - 1).first;
    const index_t last_tap = across.taps(at.first).last;
    typename Fold::state states[window_row::longest];
    for (index_t j = 0; j < count; ++j) states[j] = how.identity();
    const auto absorb_line = [&](index_t line, index_t tap) {
      for (index_t k = first_tap; k < last_tap; ++k) {
        const index_t first = start + k < 0 ? ceil_div(-start - k, stride) : 0;
        const index_t last = Kokkos::min(ceil_div(across.extent - start - k, stride), count);
        const index_t origin = line + start + k;
        // No window has this tap inside, so skip to where the next one enters the row.
        if (first > 0 && first >= last) k = -start - (first - 1) * stride - 1;
#pragma omp simd
        for (index_t j = first; j < last; ++j) how.absorb(states[j], origin + j * stride, tap + k);
      }
    };
    const tap_lines lines(work.geometry, at.image, at.plane, at.row);
    for (index_t i = lines.deep.first; i < lines.deep.last; ++i) {
      for (index_t j = lines.down.first; j < lines.down.last; ++j) {
        absorb_line(lines.first_element(i, j), lines.first_tap(i, j));
      }
    }
    auto* const out = static_cast<typename Fold::result*>(work.result) +
                      output_row(work.geometry, at.image, at.plane, at.row) + at.first;
    for (index_t j = 0; j < count; ++j) out[j] = how.finish(states[j]);
  }

  static void fold_row(const window_kernel::arguments& work, const window_row& at) {
    const index_t stride = work.geometry.axis[2].stride;
    (stride == 1 ? fold<1> : stride == 2 ? fold<2> : fold<0>)(work, at);
  }
};

/// A thread folds several windows in step, so that its loads are in flight together: down the rows
/// if there are enough, and otherwise along the row. Near an edge it takes them one by one.
template <class Execution, class Fold>
struct window_threads {
  static constexpr int slots = sizeof(typename Fold::state) <= 4 ? 8 : 4;
  static constexpr index_t lanes = 32;  // adjacent threads, which take adjacent windows

  /// Windows that lie `row_step` and `column_step` apart, and have the same taps inside the array.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void fold(index_t image, index_t plane, index_t row,
                                        index_t column) const {
    const window_axis& across = g.axis[2];
    const window_axis::range taps = across.taps(column);
    typename Fold::state states[Count];
    KND_UNROLL
    for (auto& state : states) state = how.identity();
    const tap_lines lines(g, image, plane, row);
    KND_NO_UNROLL
    for (index_t i = lines.deep.first; i < lines.deep.last; ++i) {
      KND_NO_UNROLL
      for (index_t j = lines.down.first; j < lines.down.last; ++j) {
        const index_t at = lines.first_element(i, j) + across.start(column);
        const index_t tap = lines.first_tap(i, j);
        KND_NO_UNROLL
        for (index_t k = taps.first; k < taps.last; ++k) {
          KND_UNROLL
          for (int s = 0; s < Count; ++s) how.absorb(states[s], at + k + s * input_step, tap + k);
        }
      }
    }
    auto* const out = result + output_row(g, image, plane, row) + column;
    KND_UNROLL
    for (int s = 0; s < Count; ++s) out[s * result_step] = how.finish(states[s]);
  }

  KOKKOS_FUNCTION void operator()(index_t thread) const {
    const bool down = row_step != 0;
    index_t row = thread / columns;
    index_t column = thread - row * columns;
    index_t plane = row / rows;
    row -= plane * rows;
    const index_t image = g.axis[0].count == 1 ? plane : plane / g.axis[0].count;
    plane -= image * g.axis[0].count;
    if (down) {
      row *= slots;
    } else {
      column += (column & -lanes) * (slots - 1);
    }

    const window_axis& along = g.axis[down ? 1 : 2];
    const index_t first = down ? row : column;
    const index_t last = first + (slots - 1) * (row_step + column_step);
    if (last < along.count && along.start(first) >= 0 &&
        along.start(last) + along.width <= along.extent) {
      fold<slots>(image, plane, row, column);
      return;
    }
    KND_NO_UNROLL
    for (int s = 0; s < slots && row < g.axis[1].count && column < g.axis[2].count; ++s) {
      fold<1>(image, plane, row, column);
      row += row_step;
      column += column_step;
    }
  }

  static void launch(const char* label, const window_kernel::arguments& work) {
    const window_geometry& geometry = work.geometry;
    const window_axis& vertical = geometry.axis[1];
    const window_axis& horizontal = geometry.axis[2];
    const bool down = vertical.count >= index_t{4} * slots || horizontal.count < lanes * slots;
    const window_threads body{
        geometry,
        Fold(work.input, work.second),
        static_cast<typename Fold::result*>(work.result),
        down ? ceil_div(vertical.count, slots) : vertical.count,
        down ? horizontal.count : ceil_div(horizontal.count, lanes * slots) * lanes,
        down ? 1 : 0,
        down ? 0 : lanes,
        down ? vertical.stride * horizontal.extent : horizontal.stride * lanes,
        down ? horizontal.count : lanes};
    const index_t threads = geometry.batch * geometry.axis[0].count * body.rows * body.columns;
    Kokkos::parallel_for(label, thread_range<Execution, Kokkos::LaunchBounds<128, 8>>(threads),
                         body);
  }

  window_geometry g;
  Fold how;
  typename Fold::result* result;
  index_t rows, columns;            // of threads, in one plane
  index_t row_step, column_step;    // between a thread's windows; one of them is 0
  index_t input_step, result_step;  // the same, in elements
};

template <class Space, class Fold>
window_kernel window_kernel_for(const char* label) {
  constexpr int size = sizeof(typename Fold::result);
  if constexpr (runs_on_host<Space>) {
    return {label, size, &window_loops<Fold>::fold_row, nullptr};
  } else {
    return {label, size, nullptr, &window_threads<execution_t<Space>, Fold>::launch};
  }
}

}  // namespace knd::detail
