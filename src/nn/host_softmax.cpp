// Softmax on the host. The input is evaluated into the result piece by piece, and each piece is
// normalised while it is in the cache. Lines that are longer than a piece take a second sweep.
#include <knd/nn/softmax_summary.hpp>
#include <knd/ops/reducers.hpp>

#include "engine/host_row_runner.hpp"
#include "engine/host_rows.hpp"
#include "nn/softmax_lines.hpp"

namespace knd::detail {
namespace {

constexpr index_t usual_piece = 2048;  // elements
constexpr index_t largest_piece = 32768;
constexpr index_t fewest_columns = 256;  // shorter runs of memory would defeat the prefetcher
constexpr index_t cost_of_an_element = 8;

using summary = softmax_summary<double>;

/// One instruction, where NaN-aware maximum takes several. A NaN still reaches its line's sum.
struct greatest_number : greatest {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T join(T s, T x) {
    return x > s ? x : s;
  }
};

KOKKOS_FORCEINLINE_FUNCTION double power_of(double x) { return math::exp(x); }

/// exp(x) for an x that is not positive, within one ULP. The C library's vector exp is off by more.
KOKKOS_FORCEINLINE_FUNCTION float power_of(float x) {
  constexpr float rounder = 0x1.8p23F;  // adding it leaves a whole number in the low bits
  constexpr float ln2_high = 0x1.63p-1F, ln2_low = -2.12194440e-4F;
  x = choose(x < -104, -104.0F, x);  // whose power rounds to 0
  const std::uint32_t bits = Kokkos::bit_cast<std::uint32_t>(x * 1.44269504F + rounder) -
                             Kokkos::bit_cast<std::uint32_t>(rounder);
  const auto k = static_cast<float>(static_cast<std::int32_t>(bits));
  const float r = x - k * ln2_high - k * ln2_low;
  const float tail =
      1.0F / 2 +
      r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720 + r * (1.0F / 5040)))));
  // 2^k is applied in two factors, so that a subnormal result is rounded only once.
  return (1 + (r + r * r * tail)) * Kokkos::bit_cast<float>((bits + 127 + 64) << 23) * 0x1p-64F;
}

// Grows the tile over axes [first, last) towards `wanted` elements that are adjacent in the result.
index_t grow(per_axis& tile, const iteration& loops, int first, int last, index_t wanted) {
  index_t run = 1;
  for (int axis = first; axis < last; ++axis) {
    tile[axis] = std::clamp<index_t>(wanted / run, 1, loops.extent[axis]);
    run *= tile[axis];
    if (tile[axis] < loops.extent[axis]) break;
  }
  return run;
}

per_axis choose_piece(const softmax_lines& lines) {
  per_axis tile;
  tile.fill(1);
  const index_t columns = grow(tile, lines.loops, 0, lines.axis,
                               std::max(usual_piece / lines.length(), fewest_columns));
  tile[lines.axis] = std::min(lines.length(), largest_piece / columns);
  if (columns == lines.inner && tile[lines.axis] == lines.length()) {
    grow(tile, lines.loops, lines.axis + 1, lines.loops.rank,
         usual_piece / (columns * lines.length()));
  }
  return tile;
}

/// A box of the result, seen as (slabs, length, columns). Its lines have consecutive numbers.
template <class T>
class piece {
 public:
  piece(const softmax_lines& lines, const box& part) : lines_(lines), pitch_(lines.inner) {
    const iteration& loops = lines.loops;
    length_ = part.extent[lines.axis];
    for (int axis = 0; axis < loops.rank; ++axis) {
      if (axis != lines.axis) (axis < lines.axis ? columns_ : slabs_) *= part.extent[axis];
    }
    data_ = reinterpret_cast<T*>(base_in(loops.at(0), part, loops.rank));
    const index_t offset = data_ - reinterpret_cast<T*>(loops.at(0).base);
    first_line_ = offset / (pitch_ * lines.length()) * pitch_ + offset % pitch_;
    first_position_ = part.origin[lines.axis];
    own_ = memory_.items<summary>(count());
    per_line_ = memory_.items<T>(2 * count());
    powers_ = memory_.items<T>(padded_size());
  }

  index_t first_line() const { return first_line_; }
  index_t count() const { return slabs_ * columns_; }

  /// The summaries of this piece's part of each line. Leaves the powers that they sum.
  const summary* summarise() {
    T* const tops = per_line_;
    if (lines_.kernel.kind == softmax_kind::classified) {
      fold(extreme_reducer<T, greatest>{}, data_, pitch_, tops);
    } else {
      fold(extreme_reducer<T, greatest_number>{}, data_, pitch_, tops);
    }
    for (index_t k = 0; k < count(); ++k) own_[k].top = tops[k];
    exponentiate(own_);
    auto* const sums = memory_.items<double>(count());
    fold(sum_reducer<T>{}, powers_, columns_, sums);
    for (index_t k = 0; k < count(); ++k) own_[k].sum = sums[k];
    return own_;
  }

  void exponentiate(const summary* totals) {
    T* const origins = per_line_;
    T* const powers = powers_;
    for (index_t k = 0; k < count(); ++k) origins[k] = static_cast<T>(totals[k].origin());
    each([=](const T& x, index_t dense, index_t k) { powers[dense] = x - origins[k]; });
    // Whole vectors, so that an element's value does not depend on its place.
    const index_t size = padded_size();
    std::fill(powers + count() * length_, powers + size, T{0});
#pragma omp simd
    for (index_t i = 0; i < size; ++i) powers[i] = power_of(powers[i]);
  }

  /// Follows exponentiate(totals).
  void write(const summary* totals) {
    if (lines_.kernel.kind == softmax_kind::classified) classify(totals);
    const T* const origins = per_line_;
    const T* const powers = powers_;
    if (lines_.kernel.kind == softmax_kind::logarithm) {
      T* const norms = per_line_ + count();
      for (index_t k = 0; k < count(); ++k) norms[k] = static_cast<T>(std::log(totals[k].sum));
      each([=](T& x, index_t /*dense*/, index_t k) { x = x - origins[k] - norms[k]; });
    } else {
      // In double, so that each result is rounded once more than its power.
      auto* const norms = memory_.items<double>(count());
      for (index_t k = 0; k < count(); ++k) norms[k] = 1 / totals[k].sum;
      each([=](T& x, index_t dense, index_t k) { x = static_cast<T>(powers[dense] * norms[k]); });
    }
  }

 private:
  index_t padded_size() const { return ceil_div(count() * length_, 16) * 16; }

  /// Calls visit(element, its number in the piece, its line's number in the piece).
  template <class Visit>
  void each(const Visit visit) const {
    T* const data = data_;
    const index_t length = length_, columns = columns_, pitch = pitch_;
    for (index_t slab = 0; slab < slabs_; ++slab) {
      if (pitch == 1) {
#pragma omp simd
        for (index_t i = slab * length; i < (slab + 1) * length; ++i) visit(data[i], i, slab);
        continue;
      }
      for (index_t i = slab * length; i < (slab + 1) * length; ++i) {
#pragma omp simd
        for (index_t j = 0; j < columns; ++j) {
          visit(data[i * pitch + j], i * columns + j, slab * columns + j);
        }
      }
    }
  }

  template <class Reducer>
  void fold(const Reducer& reducer, const T* values, index_t pitch,
            typename Reducer::state* states) const {
    for (index_t slab = 0; slab < slabs_; ++slab, values += length_ * pitch, states += columns_) {
      if (pitch > 1) {
        std::fill_n(states, columns_, reducer.identity());
        for (index_t i = 0; i < length_; ++i) {
          fold_across(reducer, states, {values + i * pitch, columns_, i});
        }
      } else if (length_ >= shortest_row) {
        *states = fold_in_lanes(reducer, {values, length_});
      } else {
        auto state = reducer.identity();
        for (index_t i = 0; i < length_; ++i) reducer.absorb(state, values[i], i);
        *states = state;
      }
    }
  }

  /// The first position in a line that may be its argmax, or length_.
  index_t first_top(const T* x, const softmax_summary<T> total) const {
    constexpr index_t block = 64;
    index_t top = 0;
    for (; pitch_ == 1 && top + block <= length_; top += block) {
      int hits = 0;
      for (index_t i = top; i < top + block; ++i) hits += total.is_top(x[i]) ? 1 : 0;
      if (hits > 0) break;
    }
    while (top < length_ && !total.is_top(x[top * pitch_])) ++top;
    return top;
  }

  void classify(const summary* totals) const {
    const softmax_labels& labels = lines_.labels;
    for (index_t k = 0; k < count(); ++k) {
      const summary& total = totals[k];
      const T* const x = data_ + k / columns_ * length_ * pitch_ + k % columns_;
      const index_t line = first_line_ + k;
      const index_t label = labels.label[line] - first_position_;
      if (label >= 0 && label < length_) {
        static_cast<T*>(labels.loss)[line] =
            static_cast<T>(std::log(total.sum) - (x[label * pitch_] - total.origin()));
      }
      const index_t top = first_top(x, {static_cast<T>(total.top), 0});
      if (top < length_) Kokkos::atomic_min(labels.argmax + line, first_position_ + top);
    }
  }

  const softmax_lines& lines_;
  scratch memory_;
  index_t slabs_ = 1, length_, columns_ = 1, pitch_, first_line_, first_position_;
  T *data_, *per_line_, *powers_;
  summary* own_;
};

/// Calls visit(piece, its number along the lines) for each piece; first evaluates it, if asked to.
template <class T, class Visit>
void sweep(const softmax_lines& lines, const per_axis& tile, bool evaluate, const Visit& visit) {
  const iteration& loops = lines.loops;
  const elementwise_kernel& values = lines.kernel.values;
  const box_grid grid(loops, tile);
  const bool has_long_rows = tile[0] >= std::max<index_t>(shortest_row, values.granule);
  share_out(lines.where, values.label, grid.count(), cost_of_an_element * loops.size(),
            [&](index_t first, index_t last) {
              scratch memory;
              box_rows rows(loops, tile, has_long_rows ? 1 : loops.rank, 1, memory);
              row_runner run_row(values, loops.ports, 1, false, memory);
              box part;
              for (index_t i = first; i < last; ++i) {
                grid.locate(i, part);
                if (evaluate) {
                  rows.enter(part);
                  rows.for_each_row(part, run_row);
                  rows.leave(part);
                }
                piece<T> own(lines, part);
                visit(own, part.origin[lines.axis] / tile[lines.axis]);
              }
            });
}

template <class T>
void run(const softmax_lines& lines) {
  const per_axis tile = choose_piece(lines);
  const index_t splits = ceil_div(lines.length(), tile[lines.axis]);
  if (splits == 1) {
    sweep<T>(lines, tile, true, [](piece<T>& p, index_t /*split*/) { p.write(p.summarise()); });
    return;
  }
  const index_t count = lines.count();
  const strided memory =
      allocate(lines.where, sizeof(summary), shape(splits, count), lines.kernel.operation);
  auto* const totals = reinterpret_cast<summary*>(memory.data);
  sweep<T>(lines, tile, true, [&](piece<T>& p, index_t split) {
    std::copy_n(p.summarise(), p.count(), totals + split * count + p.first_line());
  });
  share_out(lines.where, lines.kernel.values.label, count, 4 * cost_of_an_element * memory.size(),
            [&](index_t first, index_t last) {
              for (index_t split = 1; split < splits; ++split) {
                for (index_t k = first; k < last; ++k) totals[k].add(totals[split * count + k]);
              }
            });
  sweep<T>(lines, tile, false, [&](piece<T>& p, index_t /*split*/) {
    p.exponentiate(totals + p.first_line());
    p.write(totals + p.first_line());
  });
}

}  // namespace

void softmax_on_host(const softmax_lines& lines) {
  (lines.kernel.itemsize == sizeof(float) ? run<float> : run<double>)(lines);
}

}  // namespace knd::detail
