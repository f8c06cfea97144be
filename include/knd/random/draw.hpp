// Arrays of random values. Each function moves `bits` past the blocks that it used, unless it
// throws.
#pragma once

#include <knd/array/array.hpp>
#include <knd/random/distributions.hpp>
#include <knd/random/shuffle.hpp>

namespace knd::detail {

/// A new array in C order, from a kernel that makes `per_block` elements of each block's number.
strided draw(backend& where, const elementwise_kernel& kernel, int itemsize, int per_block,
             const shape& extents, philox& bits);

/// `label` is "knd::" and the operation.
template <class Space, class Distribution>
auto draw(const char* label, const Distribution& distribution, const shape& extents, philox& bits) {
  using batch = typename sampler<Distribution>::result;
  using T = typename batch::value_type;
  const auto node = make_apply(sampler<Distribution>{bits, distribution}, counter{});
  return array<T, Space>(draw(backend_of<Space>(), kernel_for<Space>(label, node), sizeof(T),
                              batch::count, extents, bits));
}

/// From first to last, both included.
template <class Space, class T>
array<T, Space> draw_integers(T first, T last, const shape& extents, philox& bits) {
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

/// The number of elements of `extents`. Throws unless that many can be chosen from n.
index_t choice_count(index_t n, const shape& extents, bool replace);

}  // namespace knd::detail
