#pragma once

#include <knd/array/array.hpp>
#include <knd/nn/window_plan.hpp>

namespace knd::nn {

/// Each neighbourhood of an image as a row. With a window of two extents, x of shape
/// (..., channels, height, width) gives (..., rows, columns, channels * window). Padding is zeros.
template <array_like X>
detail::array_of<X> image_patches(const X& x, const shape& window, const shape& stride = 1,
                                  const shape& padding = 0) {
  const detail::sliding windows("nn::image_patches", x.shape(), window, stride, padding);
  return detail::array_of<X>(detail::patch_rows(windows, x.eval().untyped()));
}

}  // namespace knd::nn
