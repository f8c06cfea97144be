// Each takes a simplified, non-empty iteration whose operands do not clash.
#pragma once

#include <knd/engine/kernels.hpp>

#include "engine/iteration.hpp"

namespace knd::detail {

/// `in_place` says that some output is also an input.
void elementwise_on_host(backend& where, const elementwise_kernel& kernel, const iteration& loops,
                         int outputs, bool in_place);
void elementwise_on_device(const elementwise_kernel& kernel, const iteration& loops);

/// The kernel gives values and flags, and port 0 takes the values whose flags are set.
void masked_write_on_host(backend& where, const elementwise_kernel& kernel, iteration& loops);

/// Port 1 into port 0.
void copy_on_host(backend& where, const iteration& loops, const char* label);

/// Port 0 is the position in `result`, in elements; an indexed kernel's last port is the term's.
void reduce_on_host(const reduce_kernel& kernel, iteration& loops, const strided& result,
                    index_t count);
void reduce_on_device(const reduce_kernel& kernel, const iteration& loops, const strided& result,
                      index_t count);

}  // namespace knd::detail
