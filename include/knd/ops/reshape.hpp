#pragma once

#include <knd/ops/copy.hpp>

namespace knd {

/// A view if the strides allow one, and otherwise a copy. One extent may be -1.
template <array_like X>
detail::evaluated_t<X> reshape(const X& x, const shape& extents, order layout = order::c) {
  if constexpr (detail::is_array<X>) {
    return X(detail::reshaped(x.untyped(), extents, layout));
  } else {
    return knd::reshape(knd::copy(x, layout), extents, layout);
  }
}

/// A view whose axis i is axis order_of_axes[i]; by default, with the axes reversed.
template <array_like X>
detail::evaluated_t<X> transpose(const X& x, const axes& order_of_axes = axes::all()) {
  return detail::evaluated_t<X>(detail::transposed(x.eval().untyped(), order_of_axes));
}

}  // namespace knd
