// Whether two whole arrays agree. The host waits for the answer.
#pragma once

#include <knd/expr/functions.hpp>
#include <knd/ops/truth.hpp>

namespace knd {

/// Whether isclose holds everywhere.
template <class X, class Y>
  requires detail::array_operands<X, Y>
bool allclose(const X& x, const Y& y, double rtol = 1e-5, double atol = 1e-8,
              bool equal_nan = false) {
  return knd::all(knd::isclose(x, y, rtol, atol, equal_nan)).item();
}

/// Whether the shapes and the values are the same. Nothing is broadcast.
template <array_like X, array_like Y>
bool array_equal(const X& x, const Y& y, [[maybe_unused]] bool equal_nan = false) {
  if (x.shape() != y.shape()) return false;
  if constexpr (detail::inexact<detail::value_t<X>> || detail::inexact<detail::value_t<Y>>) {
    return knd::allclose(x, y, 0, -1, equal_nan);  // no gap is within a negative tolerance
  } else {
    return knd::all(knd::equal(x, y)).item();
  }
}

}  // namespace knd
