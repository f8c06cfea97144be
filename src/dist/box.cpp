#include "dist/box.hpp"

#include <algorithm>
#include <utility>

namespace knd::detail::mpi {

shape filled(int rank, index_t value) {
  shape all;
  while (all.size() < rank) all.push_back(value);
  return all;
}

index_t box::size() const {
  index_t product = 1;
  for (const index_t extent : count) product *= extent;
  return product;
}

box intersection(const box& a, const box& b) {
  box both = a;
  for (int axis = 0; axis < a.rank(); ++axis) {
    both.first[axis] = std::max(a.first[axis], b.first[axis]);
    both.count[axis] = std::max<index_t>(std::min(a.end(axis), b.end(axis)) - both.first[axis], 0);
  }
  return both;
}

heap_vector<box> rim(box outer, const box& inner) {
  heap_vector<box> slabs;
  for (int axis = 0; axis < outer.rank(); ++axis) {
    for (const auto& [first, end] : {std::pair(outer.first[axis], inner.first[axis]),
                                     std::pair(inner.end(axis), outer.end(axis))}) {
      if (first == end) continue;
      box& slab = slabs.emplace_back(outer);
      slab.first[axis] = first;
      slab.count[axis] = end - first;
    }
    outer.first[axis] = inner.first[axis];
    outer.count[axis] = inner.count[axis];
  }
  return slabs;
}

runs::runs(const shape& extents, const box& part) {
  index_t step = 1;
  for (int axis = part.rank() - 1; axis >= 0; step *= extents[axis--]) {
    first += part.first[axis] * step;
    if (length == step && counts.empty()) {
      length *= part.count[axis];
    } else {
      counts.insert(0, part.count[axis]);
      steps.insert(0, step);
    }
  }
}

index_t runs::start(index_t run) const {
  index_t position = first;
  for (int axis = counts.size() - 1; axis >= 0; run /= counts[axis--]) {
    position += run % counts[axis] * steps[axis];
  }
  return position;
}

}  // namespace knd::detail::mpi
