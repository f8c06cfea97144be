// Each axis in turn gets its border, from what is already in place.
#include <algorithm>
#include <knd/core/rearrange.hpp>
#include <knd/ops/pad.hpp>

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

pad_width::sides sides_of(const pad_width& width, int axis) {
  return width.listed()[width.listed().size() == 1 ? 0 : static_cast<std::size_t>(axis)];
}

shape padded_shape(const shape& given, const pad_width& width, pad_mode how) {
  if (width.listed().size() != 1 && std::ssize(width.listed()) != given.size()) {
    fail<value_error>("pad", width.listed().size(), " pairs of widths do not fit shape ", given);
  }
  shape extents = given;
  for (int axis = 0; axis < given.size(); ++axis) {
    const auto [before, after] = sides_of(width, axis);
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

}  // namespace

strided padded(const strided& a, const pad_width& width, pad_mode how, const void* constant) {
  const shape extents = padded_shape(a.extents, width, how);
  strided result = allocate(*a.where, a.itemsize, extents, "pad", axis_order(a));
  if (result.size() == 0) return result;

  // The result, without the borders of the axes from `first` on.
  const auto inside = [&](int first) {
    strided view = result;
    for (int axis = first; axis < a.rank(); ++axis) {
      view = narrowed(std::move(view), axis, sides_of(width, axis).before, a.extents[axis]);
    }
    return view;
  };
  copy_into(inside(0), a, "pad");
  for (int axis = 0; axis < a.rank(); ++axis) {
    const strided lines = inside(axis + 1);
    const auto [before, after] = sides_of(width, axis);
    const index_t given = a.extents[axis];
    extend(narrowed(lines, axis, before, given + after), axis, given, how, constant);
    extend(flipped(narrowed(lines, axis, 0, before + given), axis), axis, given, how, constant);
  }
  return result;
}

}  // namespace knd::detail
