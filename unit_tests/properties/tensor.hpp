// The reference: a list of values in C order. It knows nothing of strides.
#pragma once

#include <algorithm>
#include <knd/core/shape.hpp>
#include <numeric>
#include <utility>
#include <vector>

namespace test {

using knd::index_t;
using numbers = std::vector<index_t>;

/// Of axes [first, last).
inline index_t volume(const knd::shape& extents, int first = 0, int last = knd::max_rank) {
  return std::accumulate(extents.begin() + first, extents.begin() + std::min(last, extents.size()),
                         index_t{1}, std::multiplies<>());
}

inline numbers sequence(index_t count, index_t first = 0, index_t step = 1) {
  numbers all;
  for (index_t i = 0; i < count; ++i) all.push_back(first + i * step);
  return all;
}

/// `extents` with axes [first, last) replaced.
inline knd::shape spliced(knd::shape extents, int first, int last, const knd::shape& others) {
  while (last > first) extents.erase(--last);
  for (const index_t extent : others) extents.insert(first++, extent);
  return extents;
}

/// The axes of an array of this rank, with these moved to the end.
inline numbers with_last(const numbers& moved, int rank) {
  numbers order = sequence(rank);
  std::erase_if(order, [&](index_t axis) { return std::ranges::count(moved, axis) > 0; });
  order.insert(order.end(), moved.begin(), moved.end());
  return order;
}

inline numbers inverse(const numbers& order) {
  numbers back(order.size());
  for (index_t i = 0; i < std::ssize(order); ++i) back.begin()[order.begin()[i]] = i;
  return back;
}

template <class T>
struct tensor {
  int rank() const { return extents.size(); }
  index_t size() const { return std::ssize(items); }
  T& operator[](index_t i) { return items.begin()[i]; }
  const T& operator[](index_t i) const { return items.begin()[i]; }

  /// Axes [first, last) count as one, whose entries `picks` become axes of shape `placed`.
  tensor take(int first, int last, const numbers& picks, const knd::shape& placed) const {
    const index_t length = volume(extents, first, last), inner = volume(extents, last);
    tensor result{spliced(extents, first, last, placed), {}};
    result.items.reserve(static_cast<std::size_t>(volume(result.extents)));
    for (index_t start = 0; start < size(); start += length * inner) {
      for (const index_t pick : picks) {
        for (index_t i = 0; i < inner; ++i)
          result.items.push_back((*this)[start + pick * inner + i]);
      }
    }
    return result;
  }
  tensor take(int axis, const numbers& picks) const {
    return take(axis, axis + 1, picks, std::ssize(picks));
  }

  tensor permute(const numbers& order) const {
    if (std::ranges::is_sorted(order)) return *this;
    tensor result{{}, items};
    knd::shape steps;
    for (const index_t axis : order) {
      result.extents.push_back(extents[static_cast<int>(axis)]);
      steps.push_back(volume(extents, static_cast<int>(axis) + 1));
    }
    index_t index[knd::max_rank] = {}, from = 0;
    for (T& item : result.items) {
      item = (*this)[from];
      for (int axis = rank() - 1; axis >= 0; --axis) {
        from += steps[axis];
        if (++index[axis] < result.extents[axis]) break;
        from -= std::exchange(index[axis], 0) * steps[axis];
      }
    }
    return result;
  }

  tensor broadcast(const knd::shape& to) const {
    tensor result = *this;
    while (result.rank() < to.size()) result.extents.insert(0, 1);
    for (int axis = 0; axis < to.size(); ++axis) {
      if (result.extents[axis] != to[axis]) result = result.take(axis, sequence(to[axis], 0, 0));
    }
    return result;
  }

  knd::shape extents;
  std::vector<T> items;
};

}  // namespace test
