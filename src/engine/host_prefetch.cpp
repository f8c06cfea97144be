#include "engine/host_prefetch.hpp"

#include <cstdlib>

namespace knd::detail {

index_t box_prefetcher::start(int rank, const per_axis& extent, int itemsize, strided_bytes box) {
  run_ = box.base;
  for (int axis = 0; axis < rank; ++axis) {
    if (box.stride[axis] < 0) run_ = shifted(run_, box.stride[axis] * (extent[axis] - 1));
    axes_[axis] = {std::abs(box.stride[axis]), extent[axis], 0};
  }
  const std::span all(axes_.data(), static_cast<std::size_t>(rank));
  std::ranges::sort(all, {}, &outer_axis::stride);
  run_bytes_ = itemsize;
  rank_ = 0;
  index_t runs = 1;
  for (const outer_axis axis : all) {
    // A gap of less than a line does not end a run.
    if (axis.extent == 1 || axis.stride < run_bytes_ + cache_line) {
      run_bytes_ += axis.stride * (axis.extent - 1);
    } else {
      axes_[rank_++] = axis;
      runs *= axis.extent;
    }
  }
  open_run();
  return runs * (ceil_div(run_bytes_, cache_line) + 1);
}

void box_prefetcher::open_run() {
  const auto lead = static_cast<index_t>(run_ % cache_line);
  line_ = shifted(run_, -lead);
  left_ = ceil_div(lead + run_bytes_, cache_line);
}

bool box_prefetcher::next_run() {
  for (outer_axis& axis : std::span(axes_.data(), static_cast<std::size_t>(rank_))) {
    const bool wraps = ++axis.position == axis.extent;
    run_ = shifted(run_, (wraps ? 1 - axis.extent : 1) * axis.stride);
    if (!wraps) {
      open_run();
      return true;
    }
    axis.position = 0;
  }
  rank_ = 0;
  return false;
}

}  // namespace knd::detail
