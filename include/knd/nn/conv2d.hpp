#pragma once

#include <knd/linalg/in_place.hpp>
#include <knd/linalg/kernels.hpp>
#include <knd/nn/window_plan.hpp>

namespace knd::detail {

template <class T, class Space>
void multiply_layer(const strided& weights, const strided& patches, const strided& result) {
  using stack = array<T, Space>;
  const stack target(result);
  knd::gemm(T(1), stack(weights), stack(patches), T(0), target);
}

}  // namespace knd::detail

namespace knd::nn {

/// A convolution layer, which correlates: x of shape (..., channels, height, width) and weights of
/// shape (filters, channels, window) give (..., filters, rows, columns). Padding is zeros.
template <array_like X, array_like W>
auto conv2d(const X& x, const W& weights, const shape& stride = 1, const shape& padding = 0) {
  using space = detail::space_t<X, W>;
  using T = promote_t<detail::value_t<X>, detail::value_t<W>>;
  return array<T, space>(detail::apply_layer(detail::linalg::elements_as<T>(x),
                                             detail::linalg::elements_as<T>(weights), stride,
                                             padding, detail::multiply_layer<T, space>));
}

}  // namespace knd::nn
