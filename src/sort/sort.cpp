// From any axis of any array to dense rows, and back.
#include <knd/engine/run.hpp>
#include <knd/engine/sort.hpp>

#include "sort/rows.hpp"

namespace knd::detail {
namespace {

strided sort_along(const strided& a, dtype type, index_t axis, bool positions) {
  const char* const label = positions ? "knd::argsort" : "knd::sort";
  const char* const operation = operation_of(label);
  const int along = resolve_axis(axis, a.rank(), operation);
  const int itemsize = positions ? int{sizeof(index_t)} : a.itemsize;
  const shape own_order = axis_order(a);
  strided result = allocate(*a.where, itemsize, a.extents, operation, own_order);
  if (a.size() == 0) return result;

  shape row_order;
  for (const index_t other : own_order) {
    if (other != along) row_order.push_back(other);
  }
  row_order.push_back(along);
  const strided from = contiguous(permuted(a, row_order), order::c);
  const strided to = permuted(result, row_order);
  const bool direct = is_contiguous(to, order::c);
  const strided rows = direct ? to : allocate(*a.where, itemsize, to.extents, operation);

  const index_t length = a.extents[along];
  sort_rows({*a.where, label, type, from.data, a.size() / length, length, positions, rows.data});
  if (!direct) copy_into(to, rows, operation);
  return result;
}

}  // namespace

void sort_rows(const row_sort& job) {
  if (job.type.kind == kind::complex) {
    sort_complex_rows(job);
  } else if (job.where.on_host()) {
    sort_rows_on_host(job);
  } else {
    sort_rows_on_device(job);
  }
}

strided sort(const strided& a, dtype type, index_t axis) {
  return sort_along(a, type, axis, false);
}

strided argsort(const strided& a, dtype type, index_t axis) {
  // As in NumPy, argsort takes a 0-d array for one of a single element, and sort does not.
  return sort_along(a.rank() == 0 ? reshaped(a, shape(1)) : a, type, axis, true);
}

sorted_groups sort_groups(const strided& a, dtype type, const axes& over, bool keep_axes,
                          const char* label) {
  const char* const operation = operation_of(label);
  const std::uint32_t mask = over.mask(a.rank(), operation);
  shape row_order;
  shape extents;
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (!has_axis(mask, axis)) row_order.push_back(axis);
    if (!has_axis(mask, axis) || keep_axes) {
      extents.push_back(has_axis(mask, axis) ? 1 : a.extents[axis]);
    }
  }
  index_t length = 1;
  for (const index_t axis : axis_order(a)) {
    if (!has_axis(mask, static_cast<int>(axis))) continue;
    row_order.push_back(axis);
    length *= a.extents[static_cast<int>(axis)];
  }
  shape steps = extents;
  index_t step = length;
  for (int axis = extents.size() - 1; axis >= 0; step *= extents[axis--]) steps[axis] = step;

  const strided rows = allocate(*a.where, a.itemsize, shape(a.size()), operation);
  if (a.size() > 0) {
    const strided from = contiguous(permuted(a, row_order), order::c);
    sort_rows({*a.where, label, type, from.data, a.size() / length, length, false, rows.data});
  }
  return {rows, length, extents, steps};
}

}  // namespace knd::detail
