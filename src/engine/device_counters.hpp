#pragma once

#include <knd/core/strided.hpp>

namespace knd::detail {

/// 32-bit zeros for the next kernel, which must leave them zero.
strided zeroed_counters(backend& where, index_t count);

}  // namespace knd::detail
