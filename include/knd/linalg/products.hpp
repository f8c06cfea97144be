// NumPy's products. Each runs at once, and returns a new array of the operands' promoted type.
#pragma once

#include <knd/linalg/kernels.hpp>
#include <knd/ops/reshape.hpp>

namespace knd {
namespace detail::linalg {

template <class... Options>
using binary_product = strided (*)(const product_kernels&, const strided&, const strided&,
                                   Options...);

template <class... Options, class A, class B>
auto run_product(std::type_identity_t<binary_product<Options...>> function, const A& a, const B& b,
                 std::type_identity_t<Options>... options) {
  using product = product_of<A, B>;
  using T = typename product::value_type;
  return typename product::result(
      function(product::kernels::products(), elements_as<T>(a), elements_as<T>(b), options...));
}

/// An inner product over the axes in `mask`, which stores neither operand.
template <bool Conjugate, class A, class B>
auto run_fused(const char* operation, const A& a, const B& b, std::uint32_t mask) {
  using product = product_of<A, B>;
  return typename product::result(
      fused_sum<typename product::value_type, Conjugate>(operation, a, b, mask));
}

}  // namespace detail::linalg

/// Products of matrices in the last two axes; the other axes broadcast. A vector serves as a row
/// on the left and as a column on the right.
template <array_like A, array_like B>
auto matmul(const A& a, const B& b) {
  return detail::linalg::run_product(detail::linalg::matmul, a, b);
}

/// Sums over a's last axis and b's last but one, or its only one. With a 0-d operand, multiplies.
template <array_like A, array_like B>
auto dot(const A& a, const B& b) {
  if constexpr (detail::linalg::product_of<A, B>::has_expression) {
    if (a.ndim() == 1 && a.shape() == b.shape()) {
      return detail::linalg::run_fused<false>("dot", a, b, 1);
    }
  }
  return detail::linalg::run_product(detail::linalg::dot, a, b);
}

/// The sum of conj(a) * b over all the elements, which pair up in C order.
template <array_like A, array_like B>
auto vdot(const A& a, const B& b) {
  if constexpr (detail::linalg::product_of<A, B>::has_expression) {
    if (a.shape() == b.shape()) {
      return detail::linalg::run_fused<true>("vdot", a, b, axes::all().mask(a.ndim(), "vdot"));
    }
  }
  return detail::linalg::run_product(detail::linalg::vdot, a, b);
}

/// The sum of conj(a) * b along one axis of each; the other axes broadcast.
template <array_like A, array_like B>
auto vecdot(const A& a, const B& b, index_t axis = -1) {
  if constexpr (detail::linalg::product_of<A, B>::has_expression) {
    if (const std::uint32_t mask = detail::linalg::common_vector_axis(a.shape(), b.shape(), axis)) {
      return detail::linalg::run_fused<true>("vecdot", a, b, mask);
    }
  }
  return detail::linalg::run_product<index_t>(detail::linalg::vecdot, a, b, axis);
}

/// The matrix of each element of a times each of b, both taken in C order.
template <array_like A, array_like B>
auto outer(const A& a, const B& b) {
  return detail::linalg::run_product(detail::linalg::outer, a, b);
}

/// Sums over a's last `count` axes and b's first.
template <array_like A, array_like B, detail::integer I = int>
auto tensordot(const A& a, const B& b, I count = 2) {
  return detail::linalg::run_product<index_t>(detail::linalg::tensordot, a, b,
                                              detail::to_index(count));
}

/// Sums over the axes listed, which pair up in order.
template <array_like A, array_like B>
auto tensordot(const A& a, const B& b, const axes& of_a, const axes& of_b) {
  return detail::linalg::run_product<const axes&, const axes&>(detail::linalg::tensordot, a, b,
                                                               of_a, of_b);
}

/// The sum of the elements (i, i + offset) of two axes.
template <array_like X>
auto trace(const X& x, index_t offset = 0, index_t first = 0, index_t second = 1) {
  axes(first, second).resolve(x.ndim(), "trace");  // so that an error names this call
  return knd::sum(knd::diagonal(x, offset, first, second), -1);
}

}  // namespace knd
