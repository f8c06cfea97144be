// The same elements in another shape. An array gives a view; an expression is evaluated first.
#pragma once

#include <knd/core/rearrange.hpp>
#include <knd/ops/copy.hpp>
#include <tuple>

namespace knd {
namespace detail {

/// What a compiled function of `strided` makes of x: one array, or a vector of them.
template <array_like X, class Function, class... Arguments>
auto viewed(const X& x, Function function, const Arguments&... arguments) {
  auto result = function(x.eval().untyped(), arguments...);
  if constexpr (std::is_same_v<decltype(result), strided>) {
    return evaluated_t<X>(std::move(result));
  } else {
    return on_heap<evaluated_t<X>>(
        result.size(), [&] { return std::vector<evaluated_t<X>>(result.begin(), result.end()); });
  }
}

}  // namespace detail

/// A view if the strides allow one, and otherwise a copy. One extent may be -1.
template <array_like X>
detail::evaluated_t<X> reshape(const X& x, const shape& extents, order layout = order::c) {
  if constexpr (detail::is_array<X>) {
    return X(detail::reshaped(x.untyped(), extents, layout));
  } else {
    return knd::reshape(knd::copy(x, layout), extents, layout);
  }
}

/// The elements along one dense axis: a view if they already lie so, and otherwise a copy.
template <array_like X>
detail::evaluated_t<X> ravel(const X& x, order layout = order::c) {
  return knd::reshape(detail::in_order(x, layout), shape(-1), layout);
}

/// The same, always copied.
template <array_like X>
detail::array_of<X> flatten(const X& x, order layout = order::c) {
  return knd::ravel(knd::copy(x, layout), layout);
}

/// A view whose axis i is axis order_of_axes[i]; by default, with the axes reversed.
template <array_like X>
detail::evaluated_t<X> transpose(const X& x, const axes& order_of_axes = axes::all()) {
  return detail::viewed(x, detail::transposed, order_of_axes);
}

template <array_like X>
detail::evaluated_t<X> permute_dims(const X& x, const axes& order_of_axes = axes::all()) {
  return knd::transpose(x, order_of_axes);
}

template <array_like X>
detail::evaluated_t<X> moveaxis(const X& x, const axes& source, const axes& destination) {
  return detail::viewed(x, detail::with_axes_moved, source, destination);
}

template <array_like X>
detail::evaluated_t<X> swapaxes(const X& x, index_t first, index_t second) {
  return detail::viewed(x, detail::with_axes_swapped, first, second, "swapaxes");
}

/// Swaps the last two axes.
template <array_like X>
detail::evaluated_t<X> matrix_transpose(const X& x) {
  return detail::viewed(x, detail::with_axes_swapped, -2, -1, "matrix_transpose");
}

/// Drops axes of length 1: those listed, or all that there are.
template <array_like X>
detail::evaluated_t<X> squeeze(const X& x, const axes& dropped = axes::all()) {
  return detail::viewed(x, detail::squeezed, dropped);
}

/// Adds axes of length 1, at these places in the result.
template <array_like X>
detail::evaluated_t<X> expand_dims(const X& x, const axes& added = 0) {
  return detail::viewed(x, detail::expanded, added);
}

template <array_like X>
detail::evaluated_t<X> flip(const X& x, const axes& over = axes::all()) {
  return detail::viewed(x, detail::flipped, over);
}

/// A write through the view throws if its elements repeat.
template <array_like X>
detail::evaluated_t<X> broadcast_to(const X& x, const shape& extents) {
  return detail::viewed(x, detail::broadcast, extents, "broadcast_to");
}

/// A tuple of views of one shape.
template <array_like... X>
std::tuple<detail::evaluated_t<X>...> broadcast_arrays(const X&... x) {
  shape extents;
  ((extents = detail::broadcast_shapes(extents, x.shape(), "broadcast_arrays")), ...);
  return {knd::broadcast_to(x, extents)...};
}

/// The elements (i, i + offset) of two axes, which give way to a last axis. It can be written to.
template <array_like X>
detail::evaluated_t<X> diagonal(const X& x, index_t offset = 0, index_t first = 0,
                                index_t second = 1) {
  return detail::viewed(x, detail::diagonal_of, offset, first, second);
}

/// Every placing of a window, whose axes come last. A write through it throws if windows overlap.
template <array_like X>
detail::evaluated_t<X> sliding_window_view(const X& x, const shape& window,
                                           const axes& over = axes::all()) {
  return detail::viewed(x, detail::windows_of, window, over);
}

/// A vector of views: of equal length, or cut at the positions listed.
template <array_like X, detail::integer I>
auto split(const X& x, I sections, index_t axis = 0) {
  return detail::viewed(x, detail::split_into, detail::to_index(sections), axis, true);
}

template <array_like X>
auto split(const X& x, const list& positions, index_t axis = 0) {
  return detail::viewed(x, detail::split_at, positions, axis);
}

/// As split, but the sections need not divide the axis.
template <array_like X, detail::integer I>
auto array_split(const X& x, I sections, index_t axis = 0) {
  return detail::viewed(x, detail::split_into, detail::to_index(sections), axis, false);
}

template <array_like X>
auto array_split(const X& x, const list& positions, index_t axis = 0) {
  return knd::split(x, positions, axis);
}

/// A vector of views, one for each index of the axis.
template <array_like X>
auto unstack(const X& x, index_t axis = 0) {
  return detail::viewed(x, detail::unstacked, axis);
}

}  // namespace knd
