// Operands that a kernel reads more than once, and so needs in memory.
#pragma once

#include <knd/ops/copy.hpp>

namespace knd::detail {

/// x's own elements if it is an array of T, and otherwise new ones.
template <class T, array_like X>
strided elements_as(const X& x) {
  if constexpr (std::is_same_v<value_t<X>, T>) {
    return x.eval().untyped();
  } else {
    return astype<T>(x).eval().untyped();
  }
}

/// The same, dense in C order.
template <class T, array_like X>
strided dense_as(const X& x) {
  return contiguous(elements_as<T>(x), order::c);
}

}  // namespace knd::detail
