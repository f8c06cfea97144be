#pragma once

#include <knd/nn/softmax_plan.hpp>

#include "engine/iteration.hpp"

namespace knd::detail {

/// A softmax that is not empty. Port 0 is its result, which is dense in the order of the loops.
struct softmax_lines {
  index_t length() const { return loops.extent[axis]; }
  index_t count() const { return loops.size() / length(); }

  backend& where;
  const softmax_kernel& kernel;
  iteration loops;
  int axis;       // of the loops
  index_t inner;  // the elements of the faster axes
  softmax_labels labels;
};

void softmax_on_host(const softmax_lines& lines);
void softmax_on_device(const softmax_lines& lines);

}  // namespace knd::detail
