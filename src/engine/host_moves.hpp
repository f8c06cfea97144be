// Strided moves of cache-sized boxes on one host thread.
#pragma once

#include "engine/iteration.hpp"

namespace knd::detail {

struct strided_bytes {
  std::uintptr_t base;
  const index_t* stride;
};

/// Copies a box between any two layouts that do not overlap.
void move_box(int rank, const index_t* extent, int itemsize, strided_bytes to, strided_bytes from);

/// Writes a counter's values, as index_t.
void count_box(int rank, const index_t* extent, strided_bytes to, strided_bytes counter);

}  // namespace knd::detail
