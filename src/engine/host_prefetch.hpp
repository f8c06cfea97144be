// Brings a box into the cache a few lines at a time, while other work hides the wait.
#pragma once

#include <algorithm>

#include "engine/host_moves.hpp"
#include "engine/host_tasks.hpp"

namespace knd::detail {

/// Goes through a box's lines in the order that they lie in memory.
class box_prefetcher {
 public:
  /// Returns about how many lines the box has.
  index_t start(int rank, const per_axis& extent, int itemsize, strided_bytes box);

  void fetch(index_t lines) {
    while (lines > 0 && (left_ > 0 || next_run())) {
      const index_t count = std::min(lines, left_);
      for (index_t i = 0; i < count; ++i) {
        __builtin_prefetch(address(shifted(line_, i * cache_line)), 0, 2);
      }
      line_ = shifted(line_, count * cache_line);
      left_ -= count;
      lines -= count;
    }
  }

 private:
  struct outer_axis {
    index_t stride, extent, position;
  };

  void open_run();
  bool next_run();

  std::uintptr_t run_, line_;
  index_t run_bytes_, left_;
  int rank_;
  std::array<outer_axis, max_axes> axes_;
};

}  // namespace knd::detail
