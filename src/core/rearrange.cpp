#include <algorithm>
#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>

namespace knd::detail {
namespace {

void drop_axis(strided& a, int axis) {
  a.extents.erase(axis);
  a.strides.erase(axis);
}

void add_axis(strided& a, int axis, index_t extent, index_t stride) {
  a.extents.insert(axis, extent);
  a.strides.insert(axis, stride);
}

strided sliced(const strided& a, int axis, const slice& part) {
  heap_vector<subscript> parts(static_cast<std::size_t>(axis), _);
  parts.emplace_back(part);
  return subscripted(a, parts);
}

// Taken at once, so that an absurd count fails before it has filled the host's memory.
heap_vector<strided> room_for_views(index_t count, const char* operation) {
  heap_vector<strided> views;
  try {
    views.reserve(static_cast<std::size_t>(count));
  } catch (const std::exception&) {  // memory_error or length_error
    fail<memory_error>(operation, "cannot allocate ", count, " views of ", sizeof(strided),
                       " bytes");
  }
  return views;
}

}  // namespace

strided narrowed(strided a, int axis, index_t first, index_t count) {
  a.extents[axis] = count;
  if (a.size() > 0) a.data += first * a.strides[axis];
  return a;
}

strided squeezed(const strided& a, const axes& dropped) {
  const std::uint32_t mask = dropped.mask(a.rank(), "squeeze");
  strided result = a;
  for (int axis = a.rank() - 1; axis >= 0; --axis) {
    if (!has_axis(mask, axis)) continue;
    if (a.extents[axis] == 1) {
      drop_axis(result, axis);
    } else if (!dropped.is_all()) {
      fail<shape_error>("squeeze", "axis ", axis, " of shape ", a.extents, " is not of length 1");
    }
  }
  return result;
}

strided expanded(const strided& a, const axes& added) {
  if (added.is_all()) fail<value_error>("expand_dims", "the new axes must be listed");
  const int rank = a.rank() + added.listed().size();
  if (rank > max_rank) fail_rank();
  const std::uint32_t mask = added.mask(rank, "expand_dims");
  strided result = a;
  for (int axis = 0; axis < rank; ++axis) {
    if (has_axis(mask, axis)) add_axis(result, axis, 1, 0);
  }
  return result;
}

strided with_axes_moved(const strided& a, const axes& source, const axes& destination) {
  const shape from = source.resolve(a.rank(), "moveaxis");
  const shape to = destination.resolve(a.rank(), "moveaxis");
  if (from.size() != to.size()) {
    fail<value_error>("moveaxis", "axes ", from, " cannot move to the places ", to);
  }
  const std::uint32_t moved = source.mask(a.rank(), "moveaxis");
  shape order;
  for (int place = 0, staying = 0; place < a.rank(); ++place) {
    const auto k = static_cast<int>(std::find(to.begin(), to.end(), place) - to.begin());
    while (has_axis(moved, staying)) ++staying;
    order.push_back(k < to.size() ? from[k] : staying++);
  }
  return permuted(a, order);
}

strided with_axes_swapped(const strided& a, index_t first, index_t second, const char* operation) {
  shape order = axis_order(a.rank(), order::c);
  const int one = resolve_axis(first, a.rank(), operation);
  std::swap(order[one], order[resolve_axis(second, a.rank(), operation)]);
  return permuted(a, order);
}

strided flipped(const strided& a, const axes& over) {
  strided result = a;
  for (const index_t axis : over.resolve(a.rank(), "flip")) {
    result = sliced(result, static_cast<int>(axis), slice(_, _, -1));
  }
  return result;
}

strided diagonal_of(const strided& a, index_t offset, index_t first, index_t second) {
  const shape plane = axes(first, second).resolve(a.rank(), "diagonal");
  const auto rows = static_cast<int>(plane[0]);
  const auto columns = static_cast<int>(plane[1]);
  offset = std::clamp(offset, -a.extents[rows], a.extents[columns]);
  strided result = sliced(a, offset < 0 ? rows : columns, slice(offset < 0 ? -offset : offset, _));
  const index_t length = std::min(result.extents[rows], result.extents[columns]);
  drop_axis(result, std::max(rows, columns));
  drop_axis(result, std::min(rows, columns));
  add_axis(result, result.rank(), length, a.strides[rows] + a.strides[columns]);
  return result;
}

strided windows_of(const strided& a, const shape& window, const axes& over) {
  const char* const operation = "sliding_window_view";
  const shape along = over.is_all() ? axis_order(a.rank(), order::c) : over.listed();
  if (along.size() != window.size()) {
    fail<shape_error>(operation, "window ", window,
                      " does not have one extent for each of the axes ", along);
  }
  strided result = a;
  for (int k = 0; k < window.size(); ++k) {
    const int axis = resolve_axis(along[k], a.rank(), operation);  // an axis may be repeated
    if (window[k] < 0 || window[k] > result.extents[axis]) {
      fail<shape_error>(operation, "window ", window, " does not fit in shape ", a.extents);
    }
    result.extents[axis] -= window[k] - 1;
    add_axis(result, result.rank(), window[k], a.strides[axis]);
  }
  element_count(result.extents, operation);
  return result;
}

heap_vector<strided> split_at(const strided& a, const list& positions, index_t axis) {
  const int along = resolve_axis(axis, a.rank(), "split");
  heap_vector<strided> parts;
  index_t start = 0;
  for (const index_t stop : positions) {
    parts.push_back(sliced(a, along, slice(start, stop)));
    start = stop;
  }
  parts.push_back(sliced(a, along, slice(start, _)));
  return parts;
}

heap_vector<strided> split_into(const strided& a, index_t sections, index_t axis, bool equal) {
  const char* const operation = equal ? "split" : "array_split";
  const int along = resolve_axis(axis, a.rank(), operation);
  const index_t extent = a.extents[along];
  if (sections < 1 || (equal && extent % sections != 0)) {
    fail<value_error>(operation, "axis ", along, " of shape ", a.extents, " cannot be cut into ",
                      sections, equal ? " equal parts" : " parts");
  }
  heap_vector<strided> parts = room_for_views(sections, operation);
  for (index_t k = 0, start = 0; k < sections; ++k) {
    const index_t length = extent / sections + (k < extent % sections ? 1 : 0);
    parts.push_back(narrowed(a, along, start, length));
    start += length;
  }
  return parts;
}

heap_vector<strided> unstacked(const strided& a, index_t axis) {
  const int along = resolve_axis(axis, a.rank(), "unstack");
  heap_vector<strided> parts = room_for_views(a.extents[along], "unstack");
  for (index_t k = 0; k < a.extents[along]; ++k) {
    drop_axis(parts.emplace_back(narrowed(a, along, k, 1)), along);
  }
  return parts;
}

}  // namespace knd::detail
