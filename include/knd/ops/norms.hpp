// Norms of vectors and matrices. Each fuses its input expression and reads it once.
#pragma once

#include <knd/expr/functions.hpp>
#include <knd/expr/operators.hpp>
#include <knd/ops/norm_reducers.hpp>
#include <knd/ops/reductions.hpp>

namespace knd {

/// NumPy's `ord=`: the order of a norm. It may be 0, negative or infinite.
struct ord {
  constexpr explicit ord(double power) : value(power) {}
  double value;
};

/// The Euclidean norm of the elements along the axes.
KND_REDUCTION(norm, false, detail::norm_reducer<detail::quotient_t<T>>)

namespace detail {

/// The greatest or the least of some magnitudes.
template <array_like X>
auto extreme_size(const X& sizes, bool is_greatest, const axes& over, keepdims_t keep) {
  using T = value_t<X>;
  if (is_greatest) {
    return detail::reduce_with("norm", "knd::norm", greatest_size_reducer<T>{}, sizes, over, keep);
  }
  require_terms(sizes.shape(), over, "norm");
  return detail::reduce_with("norm", "knd::norm", extreme_reducer<T, least>{}, sizes, over, keep);
}

}  // namespace detail

/// sum(abs(x)^p)^(1/p), and its limits: the greatest or least magnitude, or the count of non-zeros.
template <array_like X>
auto vector_norm(const X& x, const axes& over, ord power, keepdims_t keep = keepdims_t(false)) {
  using T = detail::quotient_t<typename X::value_type>;
  using real = detail::real_t<T>;
  const double p = power.value;
  if (p == 2) return knd::norm(x, over, keep);
  const auto sizes = knd::abs(astype<T>(x));
  const auto reduced = [&](const auto& reducer, const auto& terms) {
    return detail::reduce_with("norm", "knd::norm", reducer, terms, over, keep);
  };
  if (p == 1) return reduced(detail::sum_reducer<real>{}, sizes);
  if (p == 0) return reduced(detail::sum_reducer<real>{}, sizes != 0);
  if (detail::math::is_inf(p)) return detail::extreme_size(sizes, p > 0, over, keep);
  const auto total = reduced(detail::sum_reducer<double>{}, knd::pow(astype<double>(sizes), p));
  return astype<real>(knd::pow(total, 1 / p)).eval();
}

template <array_like X>
auto vector_norm(const X& x, ord power, keepdims_t keep = keepdims_t(false)) {
  return knd::vector_norm(x, axes::all(), power, keep);
}

template <array_like X>
auto vector_norm(const X& x, const axes& over = axes::all(), keepdims_t keep = keepdims_t(false)) {
  return knd::norm(x, over, keep);
}

template <array_like X>
auto vector_norm(const X& x, keepdims_t keep) {
  return knd::norm(x, keep);
}

/// Over one axis, the vector norm. Over two, the matrix norm: for 1 the greatest sum of a column's
/// magnitudes, for infinity that of a row's, and for their negatives the least.
template <array_like X>
auto norm(const X& x, const axes& over, ord power, keepdims_t keep = keepdims_t(false)) {
  const shape along = over.resolve(x.ndim(), "norm");
  const double p = power.value;
  if (along.size() == 1) return knd::vector_norm(x, over, power, keep);
  const bool by_columns = p == 1 || p == -1;
  if (along.size() != 2 || !(by_columns || detail::math::is_inf(p))) {
    detail::fail<value_error>("norm", "there is no norm of order ", p, " over axes ", along,
                              "; a matrix takes 1, -1 or an infinity. To take all the elements as "
                              "one vector, use knd::vector_norm");
  }
  const auto sums = knd::vector_norm(x, along[by_columns ? 0 : 1], ord(1), keepdims);
  return detail::extreme_size(knd::abs(sums), p > 0, over, keep);
}

template <array_like X>
auto norm(const X& x, ord power, keepdims_t keep = keepdims_t(false)) {
  return knd::norm(x, axes::all(), power, keep);
}

}  // namespace knd
