#include <algorithm>
#include <knd/array/picks.hpp>
#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>
#include <numeric>

namespace knd::detail {
namespace {

using kind = advanced_part::kind;

/// An advanced part, and the first axis that it indexes: of the array, and of the view.
struct indexed_axis {
  const advanced_part* part;
  int in_array, in_view;

  int count() const {
    return part->what == kind::mask ? std::max(part->mask_extents.size(), 1) : 1;
  }
};

/// What is left once the basic parts are applied.
struct remainder {
  strided view;
  heap_vector<indexed_axis> indexed;
  int place;  // of the indices' axes in the result
};

int axes_consumed(const advanced_part& part) {
  if (part.what == kind::mask) return part.mask_extents.size();
  const bool spare =
      part.basic.what == subscript::kind::new_axis || part.basic.what == subscript::kind::rest;
  return part.what == kind::basic && spare ? 0 : 1;
}

void require_mask_fits(const strided& a, const indexed_axis& at) {
  const shape& mask = at.part->mask_extents;
  if (std::equal(mask.begin(), mask.end(), a.extents.begin() + at.in_array)) return;
  fail<index_error>("array", "a mask of shape ", mask, " does not match shape ", a.extents,
                    " from axis ", at.in_array, " on");
}

remainder apply_basic_parts(const strided& a, std::span<const advanced_part> parts) {
  int unnamed = a.rank();
  for (const advanced_part& part : parts) unnamed -= axes_consumed(part);

  heap_vector<subscript> basic;
  basic.reserve(parts.size());
  heap_vector<indexed_axis> indexed;
  int in_array = 0;
  int in_view = 0;
  int place = -1;
  bool follows_index = false;
  for (const advanced_part& part : parts) {
    // Integers count as indices here. Those side by side stay in place; others go first.
    const bool is_index = part.what != kind::basic || part.basic.what == subscript::kind::index;
    if (is_index && !follows_index) place = place < 0 ? in_view : 0;
    follows_index = is_index;

    int consumed = axes_consumed(part);
    if (part.what != kind::basic) {
      const int count = indexed.emplace_back(indexed_axis{&part, in_array, in_view}).count();
      basic.insert(basic.end(), static_cast<std::size_t>(count),
                   consumed == 0 ? subscript(newaxis) : subscript(_));
      in_view += count;
    } else {
      basic.push_back(part.basic);
      const bool is_rest = part.basic.what == subscript::kind::rest;
      if (is_rest) consumed = unnamed;
      if (!is_index) in_view += is_rest ? unnamed : 1;
    }
    in_array += consumed;
  }
  remainder result{subscripted(a, basic), std::move(indexed), place};
  for (const indexed_axis& at : result.indexed) require_mask_fits(a, at);
  return result;
}

shape common_shape(const heap_vector<indexed_axis>& indexed) {
  shape common;
  for (const indexed_axis& at : indexed) {
    try {
      common = broadcast_shapes(common, at.part->indices->extents, "array");
    } catch (const shape_error&) {
      fail<index_error>("array", "indices of shapes ", common, " and ", at.part->indices->extents,
                        " cannot be broadcast together");
    }
  }
  return common;
}

// A list is checked where it lies, on the host, and only then moves.
strided beside(const strided& a, const strided& indices) {
  return indices.where == a.where ? indices : copy_of(indices, *a.where);
}

/// Indices into one axis of the view, or into several that step evenly through memory.
struct axis_indices {
  strided indices;
  index_t extent, stride;
};

void add_mask_axes(heap_vector<axis_indices>& all, const strided& view, const indexed_axis& at,
                   const gather_kernels& kernels) {
  const std::size_t first = all.size();
  for (int axis = at.in_view + at.count() - 1; axis >= at.in_view; --axis) {
    if (all.size() > first && view.strides[axis] == all.back().stride * all.back().extent) {
      all.back().extent *= view.extents[axis];
    } else {
      all.push_back({*at.part->indices, view.extents[axis], view.strides[axis]});
    }
  }
  index_t divisor = 1;
  for (std::size_t k = first; all.size() > first + 1 && k < all.size(); ++k) {
    all[k].indices = kernels.unravelled(all[k].indices, {divisor, all[k].extent});
    divisor *= all[k].extent;
  }
}

// Indices into an imagined axis that steps over every element that `all` can reach.
axis_indices combine(const heap_vector<axis_indices>& all, strided& first,
                     const gather_kernels& kernels) {
  index_t stride = 0;
  for (const axis_indices& one : all) stride = std::gcd(stride, one.stride);
  if (stride == 0) stride = first.itemsize;
  index_t origin = 0;
  index_t extent = 1;
  for (const axis_indices& one : all) {
    const index_t reach = (one.extent - 1) * (one.stride / stride);
    origin -= std::min<index_t>(reach, 0);
    extent += std::abs(reach);
  }
  first.data -= origin * stride;
  strided sum = allocate(*first.where, sizeof(index_t), shape(), "array");
  fill(sum, &origin);
  for (const axis_indices& one : all) {
    sum = kernels.add_term(sum, one.indices, {one.extent, one.stride / stride});
  }
  return {sum, extent, stride};
}

void drop_axes(strided& a, int axis, int count) {
  for (int k = 0; k < count; ++k) {
    a.extents.erase(axis);
    a.strides.erase(axis);
  }
}

// Gives the indices' axes to `first`, at `place`, and the axes of `first` to the indices.
void interleave(strided& first, strided& indices, int place, const char* operation) {
  const shape given = indices.extents;
  for (int axis = 0; axis < first.rank(); ++axis) {
    indices.extents.insert(axis < place ? 0 : indices.rank(), 1);
    indices.strides.insert(axis < place ? 0 : indices.strides.size(), 0);
  }
  for (int axis = 0; axis < given.size(); ++axis) {
    first.extents.insert(place + axis, given[axis]);
    first.strides.insert(place + axis, 0);
  }
  element_count(first.extents, operation);
}

// The indices have been checked, or need no check.
picks picks_on_axis(const strided& a, const strided& indices, int axis, mode how,
                    const gather_kernels& kernels, const char* operation) {
  picks picked{a,     a,       beside(a, indices), {{a.extents[axis], how}, a.strides[axis]},
               false, &kernels};
  drop_axes(picked.first, axis, 1);
  interleave(picked.first, picked.indices, axis, operation);
  return picked;
}

}  // namespace

strided listed(const list& items) {
  return copy_from_host(host_backend(), sizeof(index_t), shape(items.size()), items.begin());
}

picks subscript_picks(const strided& a, std::span<const advanced_part> parts,
                      const gather_kernels& kernels) {
  // a(indices) is by far the commonest form, and on small arrays the general rules would dominate
  // it.
  if (parts.size() == 1 && parts[0].what == kind::indices && a.rank() > 0) {
    check_indices(kernels, *parts[0].indices, a.extents, 0, "array");
    return picks_on_axis(a, *parts[0].indices, 0, mode::raise, kernels, "array");
  }
  auto [view, indexed, place] = apply_basic_parts(a, parts);
  const shape common = common_shape(indexed);
  const bool none = element_count(common, "array") == 0;  // and then NumPy checks no index

  heap_vector<axis_indices> all;
  for (const indexed_axis& at : indexed) {
    if (at.part->what == kind::mask) {
      add_mask_axes(all, view, at, kernels);
    } else {
      if (!none) check_indices(kernels, *at.part->indices, a.extents, at.in_array, "array");
      all.push_back(
          {beside(a, *at.part->indices), view.extents[at.in_view], view.strides[at.in_view]});
    }
  }
  strided first = view;
  for (auto at = indexed.rbegin(); at != indexed.rend(); ++at) {
    drop_axes(first, at->in_view, at->count());
  }

  axis_indices one = all.size() > 1 ? all.front() : std::move(all.front());
  if (all.size() > 1 && view.size() > 0 && !none) {
    one = combine(all, first, kernels);
  } else if (all.size() > 1) {  // nothing is picked, so no index is ever read
    one.indices = broadcast(allocate(*a.where, sizeof(index_t), shape(), "array"), common, "array");
  }
  interleave(first, one.indices, place, "array");
  const bool distinct = indexed.size() == 1 && indexed.front().part->what == kind::mask;
  return {std::move(view),
          std::move(first),
          std::move(one.indices),
          {{one.extent, mode::raise}, one.stride},
          distinct,
          &kernels};
}

strided view_under_mask(const strided& a, std::span<const advanced_part> parts) {
  const remainder left = apply_basic_parts(a, parts);
  const indexed_axis& at = left.indexed.front();
  shape source;
  shape destination;
  for (int k = 0; k < at.count(); ++k) {
    source.push_back(at.in_view + k);
    destination.push_back(k - at.count());
  }
  return with_axes_moved(left.view, source, destination);
}

strided along_or_flat(const strided& a, std::optional<index_t> axis) {
  return axis && a.rank() > 0 ? a : reshaped(a, shape(-1));
}

picks take_picks(const strided& a, const strided& indices, std::optional<index_t> axis, mode how,
                 const gather_kernels& kernels, const char* operation) {
  const strided whole = along_or_flat(a, axis);
  const int along = resolve_axis(axis.value_or(0), whole.rank(), operation);
  const bool none = whole.extents[along] == 0 && std::ranges::count(whole.extents, 0) > 1;
  if (!none && (how == mode::raise || whole.extents[along] == 0)) {
    check_indices(kernels, indices, whole.extents, along, operation);
  }
  return picks_on_axis(whole, indices, along, how, kernels, operation);
}

picks picks_along_axis(const strided& a, const strided& indices, index_t axis,
                       const gather_kernels& kernels, const char* operation) {
  const int along = resolve_axis(axis, a.rank(), operation);
  if (indices.rank() != a.rank()) {
    fail<shape_error>(operation, "indices of shape ", indices.extents,
                      " do not have the rank of shape ", a.extents);
  }
  strided first = a;
  first.extents[along] = 1;
  first = broadcast(first, broadcast_shapes(first.extents, indices.extents, operation), operation);
  if (first.size() > 0) check_indices(kernels, indices, a.extents, along, operation);
  return {a,     std::move(first), indices, {{a.extents[along], mode::raise}, a.strides[along]},
          false, &kernels};
}

}  // namespace knd::detail
