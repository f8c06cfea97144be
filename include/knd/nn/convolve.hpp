// NumPy's convolve and correlate, for any rank, by direct sums.
#pragma once

#include <knd/expr/arithmetic.hpp>
#include <knd/expr/functions.hpp>
#include <knd/linalg/kernels.hpp>
#include <knd/nn/convolve_plan.hpp>
#include <knd/nn/window_kernels.hpp>
#include <knd/ops/reductions.hpp>

namespace knd {
namespace detail {

template <class T, class Sum>
struct window_weighted_sum {
  using state = Sum;
  using result = T;

  window_weighted_sum(const void* input, const void* weights)
      : x(static_cast<const T*>(input)), w(static_cast<const T*>(weights)) {}
  KOKKOS_FORCEINLINE_FUNCTION Sum identity() const { return Sum(0); }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(Sum& s, index_t at, index_t tap) const {
    s = scalar::add(s, scalar::multiply(convert<Sum>(read(x, at)), convert<Sum>(read(w, tap))));
  }
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Sum& s) const { return convert<T>(s); }

  const T *x, *w;
};

template <bool Correlates, array_like A, array_like V>
auto convolution(const char* label, const A& a, const V& v, convolve_mode mode) {
  static_assert(number<value_t<A>> && number<value_t<V>>, "knd: a convolution takes numbers");
  using space = space_t<A, V>;
  using T = promote_t<value_t<A>, value_t<V>>;
  const auto sum = make_apply(fn::add{}, leaf<T>{}, leaf<T>{});
  const auto product = make_apply(fn::multiply{}, leaf<T>{}, leaf<T>{});
  const monoid_reducer<T, wide_t<T>, T, addition> total;
  const convolve_kernels kernels{window_kernel_for<space, window_weighted_sum<T, T>>(label),
                                 window_kernel_for<space, window_weighted_sum<T, wide_t<T>>>(label),
                                 reduce_kernel_for<space>(label, product, total),
                                 kernel_for<space>(label, sum)};
  const auto second = [&] {
    if constexpr (Correlates && is_complex<value_t<V>>) {
      return linalg::elements_as<T>(knd::conj(v));
    } else {
      return linalg::elements_as<T>(v);
    }
  };
  return array<T, space>(convolved(kernels, linalg::elements_as<T>(a), second(), mode, Correlates));
}

}  // namespace detail

/// The discrete convolution of two arrays of one rank. The mode applies to each axis.
template <array_like A, array_like V>
auto convolve(const A& a, const V& v, convolve_mode mode = convolve_mode::full) {
  return detail::convolution<false>("knd::convolve", a, v, mode);
}

/// The cross-correlation: at k, the sum over n of a[n + k] * conj(v[n]).
template <array_like A, array_like V>
auto correlate(const A& a, const V& v, convolve_mode mode = convolve_mode::valid) {
  return detail::convolution<true>("knd::correlate", a, v, mode);
}

namespace nn {
using knd::convolve, knd::correlate;
}

}  // namespace knd
