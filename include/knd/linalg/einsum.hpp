#pragma once

#include <knd/linalg/kernels.hpp>

namespace knd {

/// Einstein's summation, in NumPy's notation: einsum("ij,jk->ik", a, b). The operands are
/// contracted in pairs, in a cheap order.
template <array_like... X>
  requires(sizeof...(X) > 0)
auto einsum(std::string_view subscripts, const X&... x) {
  using product = detail::linalg::product_of<X...>;
  using kernels = typename product::kernels;
  const detail::strided operands[] = {
      detail::linalg::elements_as<typename product::value_type>(x)...};
  return typename product::result(
      detail::linalg::einsum(kernels::products(), &kernels::sum, subscripts, operands));
}

}  // namespace knd
