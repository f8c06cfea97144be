// The details of a step, drawn from the one number that RapidCheck gave it.
#pragma once

#include <cmath>

#include "properties/tensor.hpp"

namespace test {

class choices {
 public:
  explicit choices(std::uint64_t seed) : state_(seed) {}

  /// From 0 to short of `count`. The generator is SplitMix64, which costs nothing to seed.
  template <class I>
  I below(I count) {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return static_cast<I>((z >> 32) * static_cast<std::uint64_t>(count) >> 32);
  }
  bool one_in(int count) { return below(count) == 0; }

  numbers permutation(int count) {
    numbers order = sequence(count);
    for (int i = 1; i < count; ++i) std::iter_swap(order.begin() + i, order.begin() + below(i + 1));
    return order;
  }

  /// About 2^bits. The engine's blocks, tiles and thresholds are powers of two or three times one,
  /// so most lengths are such a number or its neighbour.
  index_t length(int bits) {
    const index_t round = index_t{1} << bits;
    if (bits == 0) return 1;
    if (one_in(4)) return round * 3 / 4 + below(round / 2 + 1);
    return (bits > 2 && one_in(4) ? round * 3 / 4 : round) + (bits > 1 ? below(3) - 1 : below(2));
  }

  /// Of about 2^bits elements.
  knd::shape shape(int bits, int rank) {
    numbers shares(static_cast<std::size_t>(rank));
    for (int axis = 0, left = bits; axis < rank; ++axis) {
      const int even = (left + rank - axis - 1) / (rank - axis);
      const int own = axis == rank - 1 || rank > 5 || one_in(3) ? even : below(left + 1);
      shares.begin()[axis] = own;
      left -= own;
    }
    knd::shape extents;
    for (const index_t axis : permutation(rank)) {
      const auto own = static_cast<int>(shares.begin()[axis]);
      extents.push_back(rank > 5 && !one_in(rank / 2) ? index_t{1} << own : length(own));
    }
    if (rank > 0 && bits < 10 && one_in(30)) extents[below(rank)] = 0;
    return extents;
  }

  knd::shape broadcastable_to(knd::shape extents) {
    if (!one_in(3)) return extents;
    for (int axis = 0; axis < extents.size(); ++axis) {
      if (one_in(2)) extents[axis] = 1;
    }
    while (!extents.empty() && extents[0] == 1 && one_in(2)) extents.erase(0);
    return extents;
  }

 private:
  std::uint64_t state_;
};

}  // namespace test
