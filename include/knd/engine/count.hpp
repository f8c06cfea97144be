// Sums into the elements that indices pick, compiled once for all element types.
#pragma once

#include <knd/core/dtype.hpp>
#include <knd/core/unordered.hpp>
#include <knd/engine/gather.hpp>

namespace knd::detail {

/// Adds values of the target's type and space, as if they and the indices were read first.
void add_to_picks(const picks& to, const strided& values, dtype type, unordered_t any_order);

/// How often each index occurs, as int64. The indices are uint8, int32 or int64, and lie below
/// `bins`. `label` is "knd::" and the operation.
strided count_indices(const strided& indices, index_t bins, const char* label);

/// The same, but each index counts as the weight in its place, and the sums have the weights' type.
strided weigh_indices(const strided& indices, index_t bins, const strided& weights, dtype type,
                      unordered_t any_order, const char* label);

/// The edges of equal bins, as NumPy's linspace rounds them.
struct equal_bins {
  strided edges;
  double first, last;  // the outer edges
};

/// The edges are float or double. If `float_steps`, they are also worked out in float.
equal_bins divide_range(backend& where, int itemsize, double first, double last, index_t bins,
                        bool float_steps);

/// Throws unless there are from 1 to 2^31 - 2 bins.
void require_bins(index_t bins);

}  // namespace knd::detail
