// An image's neighbourhoods as a view, and as the rows of a matrix.
#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>
#include <knd/nn/window_plan.hpp>

namespace knd::detail {
namespace {

const window_axis& along(const sliding& windows, int axis) {
  return windows.geometry.axis[window_geometry::rank - windows.result_extents.size() + axis];
}

strided padded(const sliding& windows, const strided& x) {
  shape extents = x.extents;
  for (int axis = windows.leading; axis < x.rank(); ++axis) {
    extents[axis] += 2 * along(windows, axis).before;
  }
  if (extents == x.extents) return x;
  strided result = allocate(*x.where, x.itemsize, extents, windows.operation, axis_order(x));
  fill(result, heap_vector<std::byte>(static_cast<std::size_t>(x.itemsize)).data());
  strided inside = result;
  for (int axis = windows.leading; axis < x.rank(); ++axis) {
    inside = narrowed(inside, axis, along(windows, axis).before, x.extents[axis]);
  }
  copy_into(inside, x, windows.operation);
  return result;
}

}  // namespace

strided patches_of(const sliding& windows, const strided& x) {
  if (windows.leading == 0) {
    fail<shape_error>(windows.operation, "shape ", x.extents,
                      " has no axis of channels before the window's");
  }
  strided patches = padded(windows, x);
  for (int axis = windows.leading; axis < x.rank(); ++axis) {
    patches.extents[axis] = along(windows, axis).width;
    patches.extents.push_back(along(windows, axis).count);
    patches.strides.push_back(patches.strides[axis] * along(windows, axis).stride);
  }
  element_count(patches.extents, windows.operation);
  return patches;
}

strided patch_rows(const sliding& windows, const strided& x) {
  const strided patches = patches_of(windows, x);
  const int channels = windows.leading - 1;
  shape order_of_axes = axis_order(channels, order::c);
  for (int axis = x.rank(); axis < patches.rank(); ++axis) order_of_axes.push_back(axis);
  index_t row = 1;
  for (int axis = channels; axis < x.rank(); ++axis) {
    order_of_axes.push_back(axis);
    row *= patches.extents[axis];
  }
  shape extents = windows.result_extents;
  extents.erase(channels);
  extents.push_back(row);
  return reshaped(copy_of(permuted(patches, order_of_axes), *x.where, order::c), extents);
}

}  // namespace knd::detail
