#pragma once

#include <knd/engine/flat.hpp>

namespace knd::detail {

/// Host: the values of a values_kernel, dense with the axes in the order given. An array that
/// already lies so is returned itself; anything else is written to `room`, or to a new array.
strided dense_values(backend& where, int itemsize, const elementwise_kernel& values,
                     const operands& reads, const shape& slowest_first, const char* operation,
                     const strided* room = nullptr);

}  // namespace knd::detail
