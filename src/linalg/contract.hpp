#pragma once

#include <knd/linalg/run.hpp>

namespace knd::detail::linalg {

/// The part that each axis of an operand plays in a contraction.
struct axis_roles {
  shape batch, free, summed;
};

/// Sums a * b over the summed axes. Those and the batch axes pair up in order, with equal extents.
/// The result has the batch axes, then a's free axes, then b's.
strided contract(const product_kernels& kernels, const strided& a, axis_roles of_a,
                 const strided& b, axis_roles of_b, const char* operation);

/// The axes, from the slowest in `a` to the fastest, as positions in the list.
shape memory_order(const strided& a, const shape& listed);

shape joined(shape first, const shape& second);

/// values[positions[0]], values[positions[1]], ...
shape picked(const shape& values, const shape& positions);

}  // namespace knd::detail::linalg
