// Sets a reduction up: its result, and the positions that the planners track.
#include <knd/engine/run.hpp>
#include <utility>

#include "engine/planners.hpp"

namespace knd::detail {
namespace {

void fill_with_identity(const strided& result, const reduce_kernel& kernel) {
  const strided state = allocate(host_backend(), kernel.state_size, shape(), "reduce");
  const strided value = allocate(host_backend(), kernel.result_size, shape(), "reduce");
  kernel.clear(kernel.reducer, state.data, 1);
  kernel.finish(kernel.reducer, value.data, state.data, 1, 0);
  fill(result, value.data);
}

strided positions(const shape& extents, const shape& steps) {
  strided counter(host_backend(), 1);
  counter.extents = extents;
  counter.strides = steps;
  return counter;
}

}  // namespace

strided reduce(backend& where, const reduce_kernel& kernel, const operands& reads,
               std::uint32_t mask, bool keep_axes, const strided* numbering) {
  const heap_vector<operand> list = reads.list("reduce");
  const shape& extents = reads.extents();
  shape kept = extents;
  shape term_steps = extents;
  index_t count = 1;
  for (int axis = extents.size() - 1; axis >= 0; --axis) {
    term_steps[axis] = has_axis(mask, axis) ? count : 0;
    if (has_axis(mask, axis)) count *= std::exchange(kept[axis], 1);
  }
  strided result = allocate(where, kernel.result_size, kept, "reduce", result_order(extents, list));

  if (count == 0) {
    fill_with_identity(result, kernel);
  } else if (result.size() > 0) {
    iteration loops(extents, list.size() + 2);
    loops.add(positions(kept, element_strides(result, "reduce")), port::role::position);
    loops.add(list);
    if (kernel.indexed) {
      loops.add(numbering != nullptr ? *numbering : positions(extents, term_steps),
                port::role::position);
    }
    loops.simplify(1, loops.port_count());
    if (where.on_host()) {
      reduce_on_host(kernel, loops, result, count);
    } else {
      reduce_on_device(kernel, loops, result, count);
    }
  }

  for (int axis = extents.size() - 1; axis >= 0 && !keep_axes; --axis) {
    if (!has_axis(mask, axis)) continue;
    result.extents.erase(axis);
    result.strides.erase(axis);
  }
  return result;
}

}  // namespace knd::detail
