// Max pooling over an array's last one, two or three axes.
#pragma once

#include <knd/linalg/kernels.hpp>
#include <knd/nn/window_kernels.hpp>
#include <knd/ops/creation.hpp>

namespace knd::detail {

template <class T>
struct window_maximum {
  using state = T;
  using result = T;

  window_maximum(const void* input, const void* /*unused*/) : x(static_cast<const T*>(input)) {}
  KOKKOS_FORCEINLINE_FUNCTION T identity() const { return lowest<T>; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(T& s, index_t at, index_t /*tap*/) const {
    s = scalar::maximum(s, read(x, at));
  }
  KOKKOS_FORCEINLINE_FUNCTION T finish(T s) const { return s; }

  const T* x;
};

/// The number of a window's first NaN, or else of its first greatest element.
template <class T>
struct window_winner {
  struct state {
    T value;
    index_t at;
  };
  using result = index_t;

  window_winner(const void* input, const void* /*unused*/) : x(static_cast<const T*>(input)) {}
  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return {lowest<T>, -1}; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, index_t at, index_t /*tap*/) const {
    const T value = read(x, at);
    const bool stays = (s.at >= 0) & (scalar::is_nan(s.value) | (value <= s.value));
    s.value = choose(stays, s.value, value);
    s.at = choose(stays, s.at, at);
  }
  KOKKOS_FORCEINLINE_FUNCTION index_t finish(const state& s) const { return s.at; }

  const T* x;
};

template <class T>
struct add_to_element {
  KOKKOS_FORCEINLINE_FUNCTION outputs<> operator()(index_t at, T value) const {
    target[at] = scalar::add(target[at], value);
    return {};
  }
  T* target;
};

template <template <class> class Fold, array_like X>
strided pooled(const char* label, const sliding& windows, const X& x) {
  using T = value_t<X>;
  static_assert(std::is_arithmetic_v<T>, "knd: max_pool takes real numbers");
  return fold_windows(windows.operation, window_kernel_for<typename X::space_type, Fold<T>>(label),
                      windows.geometry, windows.result_extents,
                      contiguous(x.eval().untyped(), order::c));
}

}  // namespace knd::detail

namespace knd::nn {

/// The greatest element of each window; NaN propagates. `window` has an extent for each of the last
/// axes that are pooled. By default the windows abut. Padding never wins.
template <array_like X>
detail::array_of<X> max_pool(const X& x, const shape& window, const shape& stride = {},
                             const shape& padding = {}) {
  const auto windows = detail::pooling("nn::max_pool", x.shape(), window, stride, padding);
  return detail::array_of<X>(detail::pooled<detail::window_maximum>("knd::max_pool", windows, x));
}

/// The gradient by x, given the one by max_pool's result. Of tied elements, the first takes it.
template <array_like X, array_like G>
detail::array_of<G> max_pool_gradient(const X& x, const G& upstream, const shape& window,
                                      const shape& stride = {}, const shape& padding = {}) {
  using space = detail::space_t<X, G>;
  using T = detail::value_t<G>;
  const auto windows = detail::pooling("nn::max_pool_gradient", x.shape(), window, stride, padding);
  if (upstream.shape() != windows.result_extents) {
    detail::fail<shape_error>(windows.operation, "the upstream gradient has shape ",
                              upstream.shape(), ", and max_pool's result ", windows.result_extents);
  }
  const auto gradient = zeros<T, space>(x.shape());
  auto* const first = reinterpret_cast<T*>(gradient.untyped().data);
  const auto add = detail::make_apply(detail::add_to_element<T>{first}, detail::leaf<index_t>{},
                                      detail::leaf<T>{});
  detail::add_to_winners(windows, detail::pooled<detail::window_winner>("knd::winners", windows, x),
                         upstream.eval().untyped(), detail::kernel_for<space>("knd::unpool", add));
  return gradient;
}

}  // namespace knd::nn
