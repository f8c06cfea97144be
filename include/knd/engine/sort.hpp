// Sorting, compiled once for all element types.
#pragma once

#include <knd/core/dtype.hpp>
#include <knd/core/strided.hpp>

namespace knd::detail {

/// A sorted copy, which keeps the axis order.
strided sort(const strided& a, dtype type, index_t axis);

/// The positions along the axis that sort the array; equal elements keep their order.
strided argsort(const strided& a, dtype type, index_t axis);

}  // namespace knd::detail
