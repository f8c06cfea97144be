// The BLAS's updates. As there, a beta of 0 means that the target is not read, and an alpha of 0
// that the operands are not. The target may overlap them.
#pragma once

#include <knd/linalg/kernels.hpp>

namespace knd {
namespace detail::linalg {

template <class Alpha, class A, class B, class Beta, class C>
void run_in_place(blas_call call, const char* operation, const Alpha& alpha, const A& a, const B& b,
                  const Beta& beta, C&& c) {
  using target = std::remove_cvref_t<C>;
  static_assert(is_array<target>, "knd: an expression cannot be written to; only an array can");
  static_assert(
      number<value_t<Alpha>> && number<value_t<Beta>> && !array_like<Alpha> && !array_like<Beta>,
      "knd: alpha and beta are C++ numbers; for a 0-d array, use its item()");
  using product = product_of<A, B, target>;
  using T = typename product::value_type;
  using wanted = promote_t<T, promoted_as<Alpha>, promoted_as<Beta>>;
  if constexpr (check_write<typename target::element_type, same_kind<wanted, value_t<C>>>()) {
    if constexpr (!std::is_lvalue_reference_v<C>) require_lasting(c.untyped());
    const T first = convert_scalar<T, value_t<Alpha>>(alpha, operation);
    const T second = convert_scalar<T, value_t<Beta>>(beta, operation);
    const scaling by{first == T(1) ? nullptr : &first, second == T(0) ? nullptr : &second};
    const strided& sums = elements_as<T>(c);
    multiply_in_place(product::kernels::products(),
                      {call, by, first == T(0), &product::kernels::update}, elements_as<T>(a),
                      elements_as<T>(b), sums);
    if constexpr (!std::is_same_v<T, value_t<C>>) c.assign(typename product::result(sums));
  }
}

}  // namespace detail::linalg

/// c = alpha * matmul(a, b) + beta * c, for matrices or stacks of them.
template <class Alpha, array_like A, array_like B, class Beta, array_like C>
void gemm(const Alpha& alpha, const A& a, const B& b, const Beta& beta, C&& c) {
  detail::linalg::run_in_place(detail::linalg::blas_call::gemm, "gemm", alpha, a, b, beta,
                               std::forward<C>(c));
}

/// y = alpha * matmul(a, x) + beta * y, for a matrix and two vectors.
template <class Alpha, array_like A, array_like X, class Beta, array_like Y>
void gemv(const Alpha& alpha, const A& a, const X& x, const Beta& beta, Y&& y) {
  detail::linalg::run_in_place(detail::linalg::blas_call::gemv, "gemv", alpha, a, x, beta,
                               std::forward<Y>(y));
}

/// a += alpha * outer(x, y), for two vectors and a matrix. Nothing is conjugated.
template <class Alpha, array_like X, array_like Y, array_like A>
void ger(const Alpha& alpha, const X& x, const Y& y, A&& a) {
  detail::linalg::run_in_place(detail::linalg::blas_call::ger, "ger", alpha, x, y, true,
                               std::forward<A>(a));
}

}  // namespace knd
