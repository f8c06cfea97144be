// Sorting, compiled once for all element types.
#pragma once

#include <knd/core/dtype.hpp>
#include <knd/core/strided.hpp>

namespace knd::detail {

/// A sorted copy, which keeps the axis order.
strided sort(const strided& a, dtype type, index_t axis);

/// The positions along the axis that sort the array; equal elements keep their order.
strided argsort(const strided& a, dtype type, index_t axis);

/// The elements over some axes, sorted: one dense row for each result of a reduction.
struct sorted_groups {
  strided rows;
  index_t length;
  shape extents;  // of the reduction's result
  shape steps;    // in elements of `rows`, along each of those axes
};

/// `label` is "knd::" and the operation.
sorted_groups sort_groups(const strided& a, dtype type, const axes& over, bool keep_axes,
                          const char* label);

}  // namespace knd::detail
