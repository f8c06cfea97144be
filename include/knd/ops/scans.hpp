// Running sums and products, and the differences that undo the sums.
#pragma once

#include <knd/core/rearrange.hpp>
#include <knd/engine/scan.hpp>
#include <knd/ops/copy.hpp>
#include <knd/ops/nan_reductions.hpp>
#include <knd/ops/scan_reducers.hpp>

namespace knd {
namespace detail {

template <template <class> class Reducer, array_like X>
auto accumulate(const char* operation, const char* label, const X& x, std::optional<index_t> axis) {
  static_assert(number<typename X::value_type>, "knd: running sums and products take numbers");
  using T = total_t<typename X::value_type>;
  using space = typename X::space_type;
  return array<T, space>(scan_with<space, Reducer<T>>(operation, label, converted<T>(x.node()),
                                                      reads_of(operation, x), axis));
}

}  // namespace detail

/// Defines knd::name(x, axis), and knd::name(x) over all elements in C order.
#define KND_SCAN(name, reducer, ...)                                                   \
  template <array_like X>                                                              \
  auto name(const X& x) {                                                              \
    return detail::accumulate<detail::reducer>(#name, "knd::" #name, __VA_ARGS__, {}); \
  }                                                                                    \
  template <array_like X, detail::integer I>                                           \
  auto name(const X& x, I axis) {                                                      \
    return detail::accumulate<detail::reducer>(#name, "knd::" #name, __VA_ARGS__,      \
                                               detail::to_index(axis));                \
  }

KND_SCAN(cumsum, running_sum, x)
KND_SCAN(cumprod, running_product, x)
KND_SCAN(nancumsum, running_sum, map(detail::nan_as<0>{}, x))
KND_SCAN(nancumprod, running_product, map(detail::nan_as<1>{}, x))
#undef KND_SCAN

/// x[i + 1] - x[i] along an axis, taken n times. For bool, whether the two differ.
template <array_like X>
detail::array_of<X> diff(const X& x, index_t n = 1, index_t axis = -1) {
  using result = detail::array_of<X>;
  if (n < 0) detail::fail<value_error>("diff", "the order ", n, " is negative");
  if (n == 0) return knd::copy(x);
  const int along = detail::resolve_axis(axis, x.ndim(), "diff");
  detail::strided rest = x.eval().untyped();
  if (n >= x.shape(along)) return knd::copy(result(detail::narrowed(rest, along, 0, 0)));
  for (; n > 0; --n) {
    const result earlier(detail::narrowed(rest, along, 0, rest.extents[along] - 1));
    const result later(detail::narrowed(rest, along, 1, rest.extents[along] - 1));
    if constexpr (std::is_same_v<typename X::value_type, bool>) {
      rest = (later != earlier).eval().untyped();
    } else {
      rest = (later - earlier).eval().untyped();
    }
  }
  return result(rest);
}

}  // namespace knd
