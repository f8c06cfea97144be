// Copies, within a space and between two.
#pragma once

#include <knd/array/array.hpp>

namespace knd {
namespace detail {

template <class Space, array_like X>
array<value_t<X>, Space> copy_to(const X& x) {
  using result = array<value_t<X>, Space>;
  if constexpr (!is_array<X> && same_backend<Space, typename X::space_type>) {
    return result(x.eval().untyped());
  } else {
    return result(copy_of(x.eval().untyped(), backend_of<Space>()));
  }
}

}  // namespace detail

/// A dense copy that keeps the axis order.
template <array_like X>
detail::array_of<X> copy(const X& x) {
  return detail::copy_to<typename X::space_type>(x);
}

template <array_like X>
detail::array_of<X> copy(const X& x, order layout) {
  using space = typename X::space_type;
  if constexpr (detail::is_array<X>) {
    return detail::array_of<X>(detail::copy_of(x.untyped(), detail::backend_of<space>(), layout));
  } else {
    detail::array_of<X> result(detail::allocate(
        detail::backend_of<space>(), sizeof(detail::value_t<X>), x.shape(), "copy", layout));
    result.assign(x);
    return result;
  }
}

/// A copy on every back end.
template <array_like X>
host_array<detail::value_t<X>> to_host(const X& x) {
  return detail::copy_to<host>(x);
}

/// A copy on every back end, in the default space or in the one named.
template <class Space = device, array_like X>
array<detail::value_t<X>, Space> to_device(const X& x) {
  return detail::copy_to<Space>(x);
}

namespace detail {

template <array_like X>
evaluated_t<X> in_order(const X& x, order layout) {
  if constexpr (is_array<X>) {
    return X(contiguous(x.untyped(), layout));
  } else {
    return knd::copy(x, layout);
  }
}

}  // namespace detail

/// The array itself if it is dense in C order, and otherwise a copy that is.
template <array_like X>
detail::evaluated_t<X> ascontiguousarray(const X& x) {
  return detail::in_order(x, order::c);
}

template <array_like X>
detail::evaluated_t<X> asfortranarray(const X& x) {
  return detail::in_order(x, order::f);
}

template <array_like X, class Value>
  requires(!array_like<Value>)
void fill(X&& target, const Value& value) {
  std::forward<X>(target).assign(value);
}

}  // namespace knd
