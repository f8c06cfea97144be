// Boxes of indices.
#pragma once

#include <knd/core/heap.hpp>
#include <knd/core/shape.hpp>

namespace knd::detail::mpi {

shape filled(int rank, index_t value);

struct box {
  static box of(const shape& extents) { return {filled(extents.size(), 0), extents}; }

  int rank() const { return count.size(); }
  index_t end(int axis) const { return first[axis] + count[axis]; }
  index_t size() const;

  shape first, count;
};

/// Its counts are never negative.
box intersection(const box& a, const box& b);

/// The boxes that `outer` has around `inner`.
heap_vector<box> rim(box outer, const box& inner);

/// A box of an array in C order, as the runs in which its elements lie there.
class runs {
 public:
  runs(const shape& extents, const box& part);

  index_t count() const { return element_count(counts, "dist"); }
  index_t start(index_t run) const;

  index_t first = 0, length = 1;
  shape counts, steps;  // of the axes that are left outside a run
};

}  // namespace knd::detail::mpi
