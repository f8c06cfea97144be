// Variance, norms and logsumexp. Each fuses its input expression and reads it once.
#pragma once

#include <knd/expr/functions.hpp>
#include <knd/expr/operators.hpp>
#include <knd/ops/norm_reducers.hpp>
#include <knd/ops/reductions.hpp>

namespace knd {

/// NumPy's `ddof=`: a variance divides by the number of terms less this.
struct ddof {
  constexpr explicit ddof(double degrees) : value(degrees) {}
  double value;
};

/// NumPy's `ord=`: the power of a vector norm. It may be 0, negative or infinite.
struct ord {
  constexpr explicit ord(double power) : value(power) {}
  double value;
};

/// Defines knd::name(x, axes, ddof, keepdims), any of whose last three may be left out.
#define KND_VARIANCE(name, skip_nan, root)                                                        \
  template <array_like X>                                                                         \
  auto name(const X& x, const axes& over, ddof degrees, keepdims_t keep = keepdims_t(false)) {    \
    using T = typename X::value_type;                                                             \
    static_assert(detail::number<T>, "knd: " #name " takes numbers");                             \
    const detail::variance_reducer<detail::quotient_t<T>, skip_nan, root> reducer{degrees.value}; \
    return detail::reduce_with(#name, "knd::" #name, reducer, x, over, keep);                     \
  }                                                                                               \
  template <array_like X>                                                                         \
  auto name(const X& x, const axes& over = axes::all(), keepdims_t keep = keepdims_t(false)) {    \
    return knd::name(x, over, ddof(0), keep);                                                     \
  }                                                                                               \
  template <array_like X>                                                                         \
  auto name(const X& x, ddof degrees, keepdims_t keep = keepdims_t(false)) {                      \
    return knd::name(x, axes::all(), degrees, keep);                                              \
  }                                                                                               \
  template <array_like X>                                                                         \
  auto name(const X& x, keepdims_t keep) {                                                        \
    return knd::name(x, axes::all(), ddof(0), keep);                                              \
  }

KND_VARIANCE(var, false, false)
KND_VARIANCE(stddev, false, true)
KND_VARIANCE(nanvar, true, false)
KND_VARIANCE(nanstddev, true, true)
#undef KND_VARIANCE

KND_REDUCTION(logsumexp, false, detail::logsumexp_reducer<detail::quotient_t<T>>)

/// The Euclidean norm of the elements along the axes.
KND_REDUCTION(norm, false, detail::norm_reducer<detail::quotient_t<T>>)

/// sum(abs(x)^p)^(1/p), and its limits: the greatest or least magnitude, or the count of non-zeros.
template <array_like X>
auto norm(const X& x, const axes& over, ord power, keepdims_t keep = keepdims_t(false)) {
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
  if (p == detail::highest<double>) return reduced(detail::greatest_size_reducer<real>{}, sizes);
  if (p == detail::lowest<double>) {
    detail::require_terms(x.shape(), over, "norm");
    return reduced(detail::extreme_reducer<real, detail::least>{}, sizes);
  }
  const auto total = reduced(detail::sum_reducer<double>{}, knd::pow(astype<double>(sizes), p));
  return astype<real>(knd::pow(total, 1 / p)).eval();
}

template <array_like X>
auto norm(const X& x, ord power, keepdims_t keep = keepdims_t(false)) {
  return knd::norm(x, axes::all(), power, keep);
}

}  // namespace knd
