// Copies that hold each element several times.
#pragma once

#include <knd/ops/take.hpp>

namespace knd {
namespace detail {

strided tiled(const strided& a, const shape& counts);
strided repeated(const strided& a, index_t count, std::optional<index_t> axis);

}  // namespace detail

/// The whole array, repeated along each axis. The shorter of the two shapes gets leading ones.
template <array_like X>
detail::array_of<X> tile(const X& x, const shape& counts) {
  return detail::array_of<X>(detail::tiled(x.eval().untyped(), counts));
}

/// Each position of an axis, `count` times over. Without an axis, each element in C order.
template <array_like X, detail::integer I>
detail::array_of<X> repeat(const X& x, I count, std::optional<index_t> axis = std::nullopt) {
  return detail::array_of<X>(detail::repeated(x.eval().untyped(), detail::to_index(count), axis));
}

}  // namespace knd
