// Where a mask is true, and what lies there, in C order. An element is true unless it is zero.
// The result's shape depends on the data, so the host waits for the count.
#pragma once

#include <knd/engine/compact.hpp>
#include <knd/ops/reshape.hpp>

namespace knd {
namespace detail {

template <array_like Mask>
selection selection_of(const Mask& mask, const char* operation) {
  static_assert(number<value_t<Mask>>, "knd: a mask holds bool or numbers");
  return select_where<typename Mask::space_type>(converted<bool>(mask.node()),
                                                 reads_of(operation, mask), operation);
}

template <array_like X>
using indices_of = array<index_t, typename X::space_type>;

}  // namespace detail

/// The elements of x where the mask is true, along one axis. The two have equal sizes.
template <array_like Mask, array_like X>
detail::array_of<X> extract(const Mask& mask, const X& x) {
  if (mask.size() != x.size()) {
    detail::fail<shape_error>("extract", "a mask of shape ", mask.shape(),
                              " cannot choose from shape ", x.shape());
  }
  return detail::array_of<X>(detail::compact<detail::space_t<Mask, X>>(
      detail::selection_of(mask, "extract"), x.node(), detail::reads_of("extract", x), "extract"));
}

/// The indices of the true elements: one array for each axis.
template <array_like X>
std::vector<detail::indices_of<X>> nonzero(const X& x) {
  if (x.ndim() == 0) detail::fail<shape_error>("nonzero", "a 0-d array has no indices");
  return knd::unstack(detail::indices_of<X>(
      detail::locate<typename X::space_type>(detail::selection_of(x, "nonzero"), "nonzero")));
}

/// The same indices as one array, with a row for each true element.
template <array_like X>
detail::indices_of<X> argwhere(const X& x) {
  return knd::transpose(detail::indices_of<X>(
      detail::locate<typename X::space_type>(detail::selection_of(x, "argwhere"), "argwhere")));
}

/// The positions of the true elements in C order.
template <array_like X>
detail::indices_of<X> flatnonzero(const X& x) {
  detail::selection chosen = detail::selection_of(x, "flatnonzero");
  chosen.extents = shape(x.size());
  return detail::indices_of<X>(detail::locate<typename X::space_type>(chosen, "flatnonzero"))[0];
}

}  // namespace knd
