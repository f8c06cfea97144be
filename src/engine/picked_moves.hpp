// One host thread's moves between elements in order and those that indices pick.
#pragma once

#include <knd/engine/gather.hpp>

#include "engine/iteration.hpp"

namespace knd::detail {

/// Items along one axis. Each has an index of its own.
struct picked_line {
  struct side {
    std::uintptr_t base;
    index_t step;
    std::byte* at(index_t i) const { return address(shifted(base, i * step)); }
  };

  index_t length, item_bytes, index_bytes;
  side in_order, first, indices;
  picker pick;
  index_t low, high;  // only the items that pick these positions move
};

using line_mover = void (*)(const picked_line& line);

line_mover gather_mover(index_t item_bytes);
/// It writes in the line's order.
line_mover scatter_mover(index_t item_bytes);

}  // namespace knd::detail
