#pragma once

#include <knd/core/operands.hpp>
#include <knd/engine/kernels.hpp>

namespace knd::detail {

/// Throws unless values of shape `source` broadcast into `target`, each to an element of its own.
/// Then queues this thread's instance behind the others that use the target.
void begin_write(const strided& target, const shape& source, const char* operation);

/// Fills a new array with the kernel's values from index 0 on; its operands may be larger, unless
/// they have a start.
void evaluate_corner(const strided& target, const elementwise_kernel& kernel,
                     std::span<const operand> reads);

/// Whether `source`, broadcast to `target`, is the same element at every index.
bool same_elements(const strided& target, const strided& source);

}  // namespace knd::detail
