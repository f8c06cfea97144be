#pragma once

#include <knd/core/shape.hpp>

namespace knd::dist {

/// How an array is cut into one block for each rank: {.grid = {2, 0}, .halo = 1}.
struct split {
  /// The ranks along each axis. knd chooses those that are 0, or all if none is given.
  shape grid = {};
  /// The cells kept on each side of a block: one width for all axes, or one for each.
  shape halo = {};
  /// Of each block in memory.
  knd::order order = knd::order::c;
};

}  // namespace knd::dist
