// Variance and logsumexp. Each fuses its input expression and reads it once.
#pragma once

#include <knd/ops/norm_reducers.hpp>
#include <knd/ops/reductions.hpp>

namespace knd {

/// NumPy's `ddof=`: a variance divides by the number of terms less this.
struct ddof {
  constexpr explicit ddof(double degrees) : value(degrees) {}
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

}  // namespace knd
