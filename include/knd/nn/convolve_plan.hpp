// The compiled half of convolve and correlate.
#pragma once

#include <knd/nn/window_plan.hpp>

namespace knd {

/// How much of a convolution to keep along an axis on which the operands have lengths m and n.
enum class convolve_mode : std::uint8_t {
  full,   // m + n - 1: wherever they overlap
  same,   // max(m, n), from the middle
  valid,  // |m - n| + 1: where one covers the other
};

namespace detail {

struct convolve_kernels {
  window_kernel short_sums, long_sums;  // the second accumulates in double precision
  reduce_kernel dot;                    // the sum of the products of two operands
  elementwise_kernel add;               // the sum of two operands
};

/// Both arrays have the kernels' type. To correlate, `v` has been conjugated already.
strided convolved(const convolve_kernels& kernels, strided a, strided v, convolve_mode mode,
                  bool correlates);

}  // namespace detail
}  // namespace knd
