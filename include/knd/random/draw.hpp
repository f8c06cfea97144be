// Arrays of random values. Each function moves `bits` past the blocks that it used, unless it
// throws.
#pragma once

#include <knd/array/array.hpp>
#include <knd/random/distributions.hpp>
#include <knd/random/shuffle.hpp>

namespace knd::detail {

/// The batch that each block of a sequence gives.
template <class Distribution>
struct sampler {
  using batch = decltype(std::declval<const Distribution&>()(philox_block{}));

  KOKKOS_FORCEINLINE_FUNCTION batch operator()(index_t block) const {
    return distribution(bits(block));
  }

  // Always a whole run, so that no value comes from a scalar remainder and rounds differently.
  [[gnu::flatten]] static void convert_run(const void* erased, const philox_run& run, void* to) {
    const Distribution local = *static_cast<const Distribution*>(erased);
#pragma omp simd
    for (int i = 0; i < run_length; ++i) {
      static_cast<batch*>(to)[i] = local({run.a[i], run.b[i], run.c[i], run.d[i]});
    }
  }

  philox bits;
  Distribution distribution;
};

struct draw_kernel {
  const char* label;  // "knd::" and the operation
  int itemsize, per_block;

  // Host.
  const void* distribution = nullptr;
  void (*convert_run)(const void* distribution, const philox_run& run, void* batches) = nullptr;

  /// Device: the batch for each block's number.
  elementwise_kernel batches = {};
};

/// A new array in C order.
strided draw(backend& where, const draw_kernel& kernel, const shape& extents, philox& bits);

/// knd::dist has another, for its own kind of bits.
template <class T, class Space>
array<T, Space> drawn_array(const draw_kernel& kernel, const shape& extents, philox& bits) {
  return array<T, Space>(draw(backend_of<Space>(), kernel, extents, bits));
}

template <class Space, class Distribution, class Bits>
auto draw(const char* label, const Distribution& distribution, const shape& extents, Bits& bits) {
  using batch = typename sampler<Distribution>::batch;
  using T = typename batch::value_type;
  [[maybe_unused]] const auto node =
      make_apply(sampler<Distribution>{bits, distribution}, counter{});
  draw_kernel kernel{label, sizeof(T), batch::count, &distribution};
  if constexpr (runs_on_host<Space>) {
    kernel.convert_run = &sampler<Distribution>::convert_run;
  } else {
    kernel.batches = kernel_for<Space>(label, node);
  }
  return drawn_array<T, Space>(kernel, extents, bits);
}

/// From first to last, both included.
template <class Space, class T, class Bits>
auto draw_integers(T first, T last, const shape& extents, Bits& bits) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number
  const auto origin = static_cast<std::uint64_t>(first);
  const std::uint64_t span = static_cast<std::uint64_t>(last) - origin;
  if constexpr (sizeof(T) == 8) {
    if (high_word(span) != 0) {
      const uniform_integers<T, std::uint64_t> wide{origin, span};
      return draw<Space>("knd::integers", wide, extents, bits);
    }
  }
  const uniform_integers<T, std::uint32_t> narrow{origin, low_word(span)};
  return draw<Space>("knd::integers", narrow, extents, bits);
}

/// The first `count` of a random permutation of [0, n).
template <class Space>
array<index_t, Space> draw_distinct(index_t n, index_t count, philox& bits) {
  if (n <= longest_short_shuffle) {
    return array<index_t, Space>(shuffled_on_host(backend_of<Space>(), bits, n, count));
  }
  philox after = bits;
  const grid_shuffle shuffle(after, n);
  const auto result = map(shuffle, counting<Space>(count, 1, 0, "permutation")).eval();
  if (!shuffle.covers_exactly(n)) result.assign(map(cycle_walk{shuffle, n}, result));
  bits = after;
  return result;
}

/// Throws unless low <= high, and the width is finite. T is float or double.
template <class T>
uniform_reals<T> uniform_between(double low, double high);

void require_scale(double scale, const char* operation);

/// Throws unless the least is not negative, and the total is 1 to within sqrt(epsilon).
void require_probabilities(double least, double total, double epsilon);

/// The number of elements of `extents`. Throws unless that many can be chosen from n.
index_t choice_count(index_t n, const shape& extents, bool replace);

}  // namespace knd::detail
