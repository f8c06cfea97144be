#include <knd/engine/rolled.hpp>
#include <utility>

namespace knd::detail {
namespace {

shape moved_axes(const shape& start) {
  shape moved;
  for (int axis = 0; axis < start.size(); ++axis) {
    if (start[axis] != 0) moved.push_back(axis);
  }
  return moved;
}

shape no_steps(int rank) {
  shape steps;
  for (int axis = 0; axis < rank; ++axis) steps.push_back(0);
  return steps;
}

// Calls use(port, k, stride) with each port's stride along each moved axis.
template <class Use>
void for_each_stride(operands& reads, const shape& moved, const Use& use) {
  const int rank = reads.extents().size();
  int port = 0;
  for (const operand& read : reads.list("roll")) {
    if (read.use == access::table) continue;
    const strided& a = *read.array;
    for (int k = 0; k < moved.size(); ++k) {
      const int own = static_cast<int>(moved[k]) - (rank - a.rank());
      use(port, k, own < 0 || a.extents[own] == 1 ? 0 : a.strides[own]);
    }
    ++port;
    // It is no longer read in step with the result, so a write over it needs a temporary.
    if (read.use == access::elements && !moved.empty()) reads.add_table(a);
  }
}

}  // namespace

void roll_ports(operands& reads, const shape& start, int axis_count, port_shift* shifts) {
  const shape extents = reads.extents();
  const shape moved = moved_axes(start);
  for_each_stride(reads, moved, [&](int port, int k, index_t stride) {
    const auto axis = static_cast<int>(moved[k]);
    shifts[port * axis_count + k] = {start[axis] * stride, (start[axis] - extents[axis]) * stride};
  });
  for (int k = 0; k < axis_count; ++k) {
    shape steps = no_steps(extents.size());
    const int axis = k < moved.size() ? static_cast<int>(moved[k]) : -1;
    if (axis >= 0) steps[axis] = 1;
    reads.add_counter(extents, steps, axis < 0 ? 0 : start[axis] - extents[axis], "roll");
  }
}

int roll_other_ports(operands& reads, shape& start, rolled_digit* digits, index_t* strides) {
  const shape extents = reads.extents();
  shape moved = moved_axes(start);
  for (int k = 0; k < counted_axes && !moved.empty(); ++k) moved.erase(moved.size() - 1);
  for_each_stride(reads, moved, [&](int port, int k, index_t stride) {
    strides[port * most_other_axes + k] = stride;
  });
  shape steps = no_steps(extents.size());
  index_t step = 1;
  for (int k = 0; k < moved.size(); ++k) {
    const auto axis = static_cast<int>(moved[k]);
    digits[k] = {divider(extents[axis]), std::exchange(start[axis], 0)};
    steps[axis] = std::exchange(step, step * extents[axis]);
  }
  reads.add_counter(extents, steps, 0, "roll");
  return moved.size();
}

}  // namespace knd::detail
