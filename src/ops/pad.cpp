// Each axis in turn gets its border, from what is already in place.
#include <algorithm>
#include <array>
#include <knd/core/rearrange.hpp>
#include <knd/ops/pad.hpp>

#include "engine/host_stream.hpp"

namespace knd::detail {
namespace {

// Fills `lines` from position `filled` of an axis to its end.
void extend(const strided& lines, int axis, index_t filled, pad_mode how, const void* constant) {
  const index_t length = lines.extents[axis];
  if (filled == length || how == pad_mode::empty) return;
  const auto part = [&](index_t first, index_t count) {
    return narrowed(lines, axis, first, count);
  };
  if (how == pad_mode::constant) {
    fill(part(filled, length - filled), constant);
    return;
  }
  if (how == pad_mode::edge || filled == 1) {
    copy_into(part(filled, length - filled), part(filled - 1, 1), "pad");
    return;
  }
  index_t period = filled;
  if (how != pad_mode::wrap) {
    const index_t mirrored = how == pad_mode::reflect ? filled - 1 : filled;
    const index_t count = std::min(mirrored, length - filled);
    copy_into(part(filled, count), flipped(part(mirrored - count, count), axis), "pad");
    filled += count;
    period = 2 * mirrored;
  }
  while (filled < length) {  // each copy doubles the periods
    const index_t distance = filled / period * period;
    const index_t count = std::min(distance, length - filled);
    copy_into(part(filled, count), part(filled - distance, count), "pad");
    filled += count;
  }
}

struct side {
  index_t width = 0;
  const void* constant = nullptr;
};

struct border {
  side before, after;
};

using borders = std::array<border, max_rank>;

borders borders_of(const strided& a, const pad_width& width, const void* values,
                   std::size_t pairs) {
  const auto pair_for = [&](int axis, std::size_t count, const char* items) {
    if (count != 1 && count != static_cast<std::size_t>(a.rank())) {
      fail<value_error>("pad", count, " pairs of ", items, " do not fit shape ", a.extents);
    }
    return count == 1 ? 0 : axis;
  };
  borders all;
  for (int axis = 0; axis < a.rank(); ++axis) {
    const auto [before, after] = width.listed()[pair_for(axis, width.listed().size(), "widths")];
    const std::byte* const value = static_cast<const std::byte*>(values) +
                                   index_t{2} * a.itemsize * pair_for(axis, pairs, "values");
    all[axis] = {{before, value}, {after, value + a.itemsize}};
  }
  return all;
}

shape padded_shape(const shape& given, const borders& all, pad_mode how) {
  shape extents = given;
  for (int axis = 0; axis < given.size(); ++axis) {
    const index_t before = all[axis].before.width;
    const index_t after = all[axis].after.width;
    if (before < 0 || after < 0) {
      fail<value_error>("pad", "the width ", std::min(before, after), " is negative");
    }
    if (__builtin_add_overflow(given[axis], before, &extents[axis]) ||
        __builtin_add_overflow(extents[axis], after, &extents[axis])) {
      fail<shape_error>("pad", "the length of axis ", axis, " overflows 64 bits");
    }
    if (given[axis] == 0 && extents[axis] > 0 && how != pad_mode::constant &&
        how != pad_mode::empty) {
      fail<value_error>("pad", "axis ", axis, " of shape ", given, " has no element to repeat");
    }
  }
  return extents;
}

// The `given` positions that follow the first border's place are filled already.
void extend_both_ways(const strided& lines, int axis, index_t given, const border& sides,
                      pad_mode how) {
  const auto& [before, after] = sides;
  extend(narrowed(lines, axis, before.width, given + after.width), axis, given, how,
         after.constant);
  extend(flipped(narrowed(lines, axis, 0, before.width + given), axis), axis, given, how,
         before.constant);
}

void pad_at_once(const strided& result, const strided& a, const borders& all, pad_mode how) {
  if (result.size() == 0) return;
  // The result, without the borders of the axes from `first` on.
  const auto inside = [&](int first) {
    strided view = result;
    for (int axis = first; axis < a.rank(); ++axis) {
      view = narrowed(std::move(view), axis, all[axis].before.width, a.extents[axis]);
    }
    return view;
  };
  copy_into(inside(0), a, "pad");
  for (int axis = 0; axis < a.rank(); ++axis) {
    extend_both_ways(inside(axis + 1), axis, a.extents[axis], all[axis], how);
  }
}

// The ends of short rows lie in most cache lines, so a host finishes one slab while it is cached.
void pad_in_slabs(const strided& result, const strided& a, const borders& all, pad_mode how,
                  const index_t* slowest_first) {
  const index_t slab_bytes = index_t{a.where->concurrency()} << 19;
  if (result.size() * a.itemsize <= slab_bytes) return pad_at_once(result, a, all, how);

  const auto axis = static_cast<int>(*slowest_first);
  const index_t given = a.extents[axis];
  const border& outer = all[axis];
  const index_t step = std::max<index_t>(slab_bytes / result.strides[axis], 1);
  borders inner = all;
  inner[axis] = {};
  for (index_t first = 0; first < given; first += step) {
    const index_t count = std::min(step, given - first);
    pad_in_slabs(narrowed(result, axis, outer.before.width + first, count),
                 narrowed(a, axis, first, count), inner, how, slowest_first + 1);
  }
  if (how != pad_mode::constant) return extend_both_ways(result, axis, given, outer, how);

  // Each end is the border of nothing, so that its corners go to the right axes.
  const strided nothing = narrowed(a, axis, 0, 0);
  inner[axis] = {outer.before, {}};
  pad_at_once(narrowed(result, axis, 0, outer.before.width), nothing, inner, how);
  inner[axis] = {{}, outer.after};
  pad_at_once(narrowed(result, axis, outer.before.width + given, outer.after.width), nothing, inner,
              how);
}

// Whether the runs that are dense in the result's inside are short.
bool has_short_rows(const strided& result, const strided& a, const shape& order) {
  constexpr index_t longest_bytes = 2048;
  for (int k = a.rank() - 1; k > 0; --k) {
    const auto axis = static_cast<int>(order[k]);
    if (result.extents[axis] == a.extents[axis]) continue;
    return result.extents[axis] * result.strides[axis] <= longest_bytes;
  }
  return false;
}

}  // namespace

strided padded(const strided& a, const pad_width& width, pad_mode how, const void* values,
               std::size_t pairs) {
  const borders all = borders_of(a, width, values, pairs);
  const shape order = axis_order(a);
  strided result = allocate(*a.where, a.itemsize, padded_shape(a.extents, all, how), "pad", order);
  if (a.where->on_host() && outgrows_cache(*a.where, result.size() * a.itemsize) &&
      has_short_rows(result, a, order)) {
    pad_in_slabs(result, a, all, how, order.begin());
  } else {
    pad_at_once(result, a, all, how);
  }
  return result;
}

}  // namespace knd::detail
