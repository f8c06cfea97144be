// Counts, or sums of weights, for each small integer.
#pragma once

#include <knd/engine/count.hpp>
#include <knd/ops/reductions.hpp>
#include <knd/ops/searching.hpp>

namespace knd {
namespace detail {

/// An array's values as T: the array itself, if they already are.
template <class T, array_like X>
array<const T, typename X::space_type> stored_as(const X& x) {
  if constexpr (std::is_same_v<T, typename X::value_type>) {
    return x.eval();
  } else {
    return astype<T>(x).eval();
  }
}

/// Indices, and one more than the largest that they may hold.
struct binned {
  strided indices;
  index_t bins;
};

template <class Bits, class Space>
Bits largest_of(const array<const Bits, Space>& x) {
  // A short row on the host is read in less time than a reduction takes to plan.
  if (!runs_on_host<Space> || x.size() > 16384 || !is_contiguous(x.untyped(), order::c)) {
    return knd::max(x).item();
  }
  Bits largest = 0;
  for (const Bits one : std::span(x.data(), static_cast<std::size_t>(x.size()))) {
    largest = one > largest ? one : largest;
  }
  return largest;
}

template <array_like X>
binned bins_of_integers(const X& x, index_t minlength) {
  using T = typename X::value_type;
  static_assert(std::is_integral_v<T>, "knd: bincount takes integers; for floats, use histogram");
  using index = std::conditional_t<
      sizeof(T) == 1 && !std::is_signed_v<T>, std::uint8_t,
      std::conditional_t<(sizeof(T) + !std::is_signed_v<T> <= 4), std::int32_t, std::int64_t>>;
  require_one_axis(x.shape(), "bincount", "the input");
  if (minlength < 0) fail<value_error>("bincount", "minlength is negative: ", minlength);
  const auto indices = stored_as<index>(x);
  if (indices.size() == 0) return {indices.untyped(), minlength};

  // As unsigned, a negative index is the largest, so one pass finds both.
  const array<const std::make_unsigned_t<index>, typename X::space_type> bits(indices.untyped());
  const auto largest = largest_of(bits);
  if (static_cast<index_t>(static_cast<index>(largest)) < 0 || largest == highest<index_t>) {
    fail<value_error>("bincount", "the input holds ", +static_cast<T>(largest),
                      ", which is no bin's number");
  }
  return {indices.untyped(), Kokkos::max(static_cast<index_t>(largest) + 1, minlength)};
}

template <class Sum, array_like W>
auto weigh(const binned& terms, const W& weights, unordered_t any_order, const char* label) {
  return array<Sum, typename W::space_type>(weigh_indices(terms.indices, terms.bins,
                                                          stored_as<Sum>(weights).untyped(),
                                                          dtype_of<Sum>, any_order, label));
}

template <array_like X, array_like W>
void require_weights(const X& x, const W& weights, const char* operation) {
  static_assert(!std::is_void_v<space_t<X, W>> && number<value_t<W>>,
                "knd: weights must be numbers");
  if (x.shape() == weights.shape()) return;
  fail<shape_error>(operation, "weights of shape ", weights.shape(), " do not match shape ",
                    x.shape());
}

}  // namespace detail

/// How often each of 0, 1, ... max(x) occurs. The host waits, to learn the result's length.
template <array_like X>
array<index_t, typename X::space_type> bincount(const X& x, index_t minlength = 0) {
  const detail::binned terms = detail::bins_of_integers(x, minlength);
  return array<index_t, typename X::space_type>(
      detail::count_indices(terms.indices, terms.bins, "knd::bincount"));
}

/// For each of 0, 1, ... max(x), the sum of the weights where it occurs.
template <array_like X, array_like W>
auto bincount(const X& x, const W& weights, index_t minlength = 0,
              unordered_t any_order = unordered_t(false)) {
  detail::require_weights(x, weights, "bincount");
  using sum = detail::wide_t<detail::quotient_t<typename W::value_type>>;
  return detail::weigh<sum>(detail::bins_of_integers(x, minlength), weights, any_order,
                            "knd::bincount");
}

template <array_like X, array_like W>
auto bincount(const X& x, const W& weights, unordered_t any_order) {
  return knd::bincount(x, weights, 0, any_order);
}

}  // namespace knd
