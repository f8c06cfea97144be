#include <knd/core/rearrange.hpp>
#include <knd/ops/roll.hpp>

namespace knd::detail {
namespace {

strided rolled_copy(const strided& a, int axis, index_t start) {
  strided result = allocate(*a.where, a.itemsize, a.extents, "roll", axis_order(a));
  const index_t rest = a.extents[axis] - start;
  copy_into(narrowed(result, axis, 0, rest), narrowed(a, axis, start, rest), "roll");
  copy_into(narrowed(result, axis, rest, start), narrowed(a, axis, 0, start), "roll");
  return result;
}

}  // namespace

shape roll_starts(const shape& extents, const shape& shifts, const axes& over) {
  const shape listed = over.is_all() ? axis_order(extents.size(), order::c) : over.listed();
  if (shifts.size() != listed.size() && shifts.size() != 1 && listed.size() != 1) {
    fail<value_error>("roll", "shifts ", shifts, " do not pair up with axes ", listed);
  }
  shape start;
  for (int axis = 0; axis < extents.size(); ++axis) start.push_back(0);
  for (int k = 0; k < (shifts.size() == 1 ? listed.size() : shifts.size()); ++k) {
    const int axis = resolve_axis(listed[listed.size() == 1 ? 0 : k], extents.size(), "roll");
    const index_t extent = extents[axis];
    const index_t shift = shifts[shifts.size() == 1 ? 0 : k];
    if (shift == highest<index_t>) {  // where larger ones saturate
      fail<value_error>("roll", "a shift must be below 2^63 - 1; was an unsigned one negated?");
    }
    if (extent > 0) start[axis] = (start[axis] - shift % extent + extent) % extent;
  }
  return start;
}

roll_plan plan_roll(const strided& a, const shape& shifts, const axes& over, int axis_count) {
  roll_plan plan{a, roll_starts(a.extents, shifts, over)};
  for (int axis = a.rank() - 1; axis >= 0; --axis) {
    if (plan.start[axis] == 0 || axis_count-- > 0) continue;
    plan.source = rolled_copy(plan.source, axis, std::exchange(plan.start[axis], 0));
  }
  return plan;
}

roll_plan plan_flat_roll(const strided& a, index_t shift) {
  if (a.rank() == 1) return {a, roll_starts(a.extents, shift, 0)};
  const strided flat = reshaped(a, shape(-1));
  const index_t start = roll_starts(flat.extents, shift, 0)[0];
  return {reshaped(rolled_copy(flat, 0, start), a.extents), roll_starts(a.extents, 0, axes::all())};
}

}  // namespace knd::detail
