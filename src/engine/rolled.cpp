#include <knd/engine/rolled.hpp>

namespace knd::detail {

void roll_ports(operands& reads, const shape& start, int axis_count, port_shift* shifts) {
  const shape extents = reads.extents();
  shape moved;
  for (int axis = 0; axis < start.size(); ++axis) {
    if (start[axis] != 0) moved.push_back(axis);
  }

  for (const operand& read : reads.list("roll")) {
    if (read.use == access::table) continue;
    const strided& a = *read.array;
    for (int k = 0; k < moved.size(); ++k) {
      const auto axis = static_cast<int>(moved[k]);
      const int own = axis - (extents.size() - a.rank());
      const index_t stride = own < 0 || a.extents[own] == 1 ? 0 : a.strides[own];
      shifts[k] = {start[axis] * stride, (start[axis] - extents[axis]) * stride};
    }
    shifts += axis_count;
    // It is no longer read in step with the result, so a write over it needs a temporary.
    if (read.use == access::elements && !moved.empty()) reads.add_table(a);
  }

  for (int k = 0; k < axis_count; ++k) {
    shape steps;
    for (int axis = 0; axis < extents.size(); ++axis) {
      steps.push_back(k < moved.size() && axis == moved[k] ? 1 : 0);
    }
    const int axis = k < moved.size() ? static_cast<int>(moved[k]) : -1;
    reads.add_counter(extents, steps, axis < 0 ? 0 : start[axis] - extents[axis], "roll");
  }
}

}  // namespace knd::detail
