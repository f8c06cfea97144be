#include <algorithm>
#include <knd/core/error.hpp>
#include <knd/core/strided.hpp>

namespace knd::detail {
namespace {

index_t resolve_index(index_t index, const strided& a, int axis) {
  const index_t extent = a.extents[axis];
  if (index < -extent || index >= extent) {
    fail<index_error>("array", "index ", index, " is out of bounds for axis ", axis, " of shape ",
                      a.extents);
  }
  return index < 0 ? index + extent : index;
}

struct resolved_slice {
  index_t start, count, step;
};

// Python's slice.indices.
resolved_slice resolve_slice(const slice& part, index_t extent) {
  const index_t step = part.step.given ? part.step.value : 1;
  if (step == 0) fail<value_error>("slice", "the step cannot be zero");
  const index_t low = step > 0 ? 0 : -1;
  const index_t high = low + extent;
  const auto position = [&](const slice::bound& bound, index_t otherwise) {
    if (!bound.given) return otherwise;
    return std::clamp(bound.value < 0 ? bound.value + extent : bound.value, low, high);
  };
  const index_t start = position(part.start, step > 0 ? low : high);
  const index_t distance = position(part.stop, step > 0 ? high : low) - start;
  if (step > 0 ? distance <= 0 : distance >= 0) return {0, 0, 1};
  const index_t count = step == 1 ? distance : (distance - (step > 0 ? 1 : -1)) / step + 1;
  return {start, count, count == 1 ? 1 : step};  // a huge step must not overflow the stride
}

}  // namespace

strided subscripted(strided a, std::span<const subscript> parts) {
  using kind = subscript::kind;
  int consumed = 0;
  int ellipses = 0;
  for (const subscript& part : parts) {
    consumed += part.what == kind::index || part.what == kind::range ? 1 : 0;
    ellipses += part.what == kind::rest ? 1 : 0;
  }
  if (ellipses > 1) fail<index_error>("array", "a subscript can have only one ellipsis");
  if (consumed > a.rank()) {
    fail<index_error>("array", consumed, " indices are too many for shape ", a.extents);
  }

  shape extents;
  shape strides;
  index_t offset = 0;
  int axis = 0;
  const auto add = [&](index_t extent, index_t stride) {
    extents.push_back(extent);
    strides.push_back(stride);
  };
  const auto keep_until = [&](int last) {
    for (; axis < last; ++axis) add(a.extents[axis], a.strides[axis]);
  };
  for (const subscript& part : parts) {
    if (part.what == kind::index) {
      offset += resolve_index(part.range.start.value, a, axis) * a.strides[axis];
      ++axis;
    } else if (part.what == kind::range) {
      const resolved_slice range = resolve_slice(part.range, a.extents[axis]);
      offset += range.start * a.strides[axis];
      add(range.count, range.step * a.strides[axis++]);
    } else if (part.what == kind::new_axis) {
      add(1, 0);
    } else {
      keep_until(axis + a.rank() - consumed);
    }
  }
  keep_until(a.rank());
  a.extents = extents;
  a.strides = strides;
  if (a.size() > 0) a.data += offset;
  return a;
}

std::byte* element_address(const strided& a, std::span<const index_t> indices) {
  if (std::ssize(indices) != a.rank()) {
    fail<index_error>("array", "an element of shape ", a.extents, " takes ", a.rank(),
                      " indices, not ", indices.size(), "; a[i] gives a sub-array");
  }
  index_t offset = 0;
  int axis = 0;
  for (const index_t index : indices) {
    offset += resolve_index(index, a, axis) * a.strides[axis];
    ++axis;
  }
  return a.data + offset;
}

strided permuted(const strided& a, const shape& axes_from_zero) {
  strided result = a;
  for (int axis = 0; axis < a.rank(); ++axis) {
    result.extents[axis] = a.extents[static_cast<int>(axes_from_zero[axis])];
    result.strides[axis] = a.strides[static_cast<int>(axes_from_zero[axis])];
  }
  return result;
}

strided transposed(const strided& a, const axes& order_of_axes) {
  if (order_of_axes.is_all()) return permuted(a, axis_order(a.rank(), order::f));
  const shape resolved = order_of_axes.resolve(a.rank(), "transpose");
  if (resolved.size() != a.rank()) {
    fail<index_error>("transpose", "axes ", resolved, " are not all those of shape ", a.extents);
  }
  return permuted(a, resolved);
}

strided broadcast(const strided& a, const shape& extents, const char* operation) {
  element_count(extents, operation);
  strided result = a;
  result.extents = result.strides = extents;
  const int lead = extents.size() - a.rank();
  bool fits = lead >= 0;
  for (int axis = 0; fits && axis < extents.size(); ++axis) {
    const index_t extent = axis < lead ? 1 : a.extents[axis - lead];
    fits = extent == 1 || extent == extents[axis];
    result.strides[axis] = extent == 1 ? 0 : a.strides[axis - lead];
  }
  if (!fits) {
    fail<shape_error>(operation, "shape ", a.extents, " cannot be broadcast to ", extents);
  }
  return result;
}

shape resolve_reshape(const strided& a, shape extents) {
  const shape asked = extents;
  const auto unknown = static_cast<int>(std::find(asked.begin(), asked.end(), -1) - asked.begin());
  if (std::count(asked.begin(), asked.end(), -1) > 1) {
    fail<shape_error>("reshape", "shape ", asked, " has more than one unknown extent");
  }
  if (unknown < asked.size()) extents[unknown] = 1;
  const index_t known = element_count(extents, "reshape");
  const bool fits = unknown < asked.size() ? known > 0 && a.size() % known == 0 : known == a.size();
  if (!fits) fail<shape_error>("reshape", "shape ", a.extents, " cannot become ", asked);
  if (unknown < asked.size()) extents[unknown] = a.size() / known;
  return extents;
}

std::optional<strided> reshaped_view(const strided& a, const shape& extents, order layout) {
  strided result = a;
  result.extents = result.strides = extents;
  const auto from_fastest = [&](int i, int rank) { return layout == order::c ? rank - 1 - i : i; };
  const bool empty = a.size() == 0;

  // Each new axis takes a factor out of a run of old axes that step evenly through memory.
  index_t run = 1;
  index_t stride = a.itemsize;
  int used = 0;
  for (int i = 0; i < extents.size(); ++i) {
    const int axis = from_fastest(i, extents.size());
    while (!empty && run % extents[axis] != 0) {
      const int old = from_fastest(used++, a.rank());
      if (a.extents[old] == 1) continue;
      if (run == 1) stride = a.strides[old];
      if (a.strides[old] != stride * run) return std::nullopt;
      run *= a.extents[old];
    }
    result.strides[axis] = stride;
    if (empty) continue;
    stride *= extents[axis];
    run /= extents[axis];
  }
  return result;
}

}  // namespace knd::detail
