// Reductions. Each fuses its input expression, runs at once, and returns an array.
#pragma once

#include <knd/array/array.hpp>
#include <knd/engine/reduce.hpp>
#include <knd/ops/product_reducer.hpp>

namespace knd {
namespace detail {

template <class Reducer, array_like X>
auto reduce_with(const char* operation, const char* label, const Reducer& reducer, const X& x,
                 const axes& over, keepdims_t keep) {
  using space = typename X::space_type;
  const auto node = converted<typename Reducer::input>(x.node());
  return array<typename Reducer::result, space>(
      reduce(backend_of<space>(), reduce_kernel_for<space>(label, node, reducer),
             reads_of(operation, x), over.mask(x.ndim(), operation), keep.keep));
}

/// Defined in <knd/dist.hpp>.
template <class Reducer, distributed X>
auto reduce_with(const char* operation, const char* label, const Reducer& reducer, const X& x,
                 const axes& over, keepdims_t keep);

}  // namespace detail

/// Defines knd::name(x, axes, keepdims) with the reducer given, whose element type is `T`.
/// `needs_terms` says that the reducer has no result for zero elements.
/// It also defines knd::agg::name, for knd::aggregate.
#define KND_REDUCTION(name, needs_terms, ...)                                                  \
  namespace detail {                                                                           \
  struct name##_statistic {                                                                    \
    static constexpr bool refuses_empty = needs_terms;                                         \
    template <class T>                                                                         \
    auto reducer() const {                                                                     \
      return __VA_ARGS__{};                                                                    \
    }                                                                                          \
  };                                                                                           \
  }                                                                                            \
  namespace agg {                                                                              \
  inline constexpr detail::name##_statistic name;                                              \
  }                                                                                            \
  template <array_like X>                                                                      \
  auto name(const X& x, const axes& over = axes::all(), keepdims_t keep = keepdims_t(false)) { \
    using T = typename X::value_type;                                                          \
    static_assert(detail::number<T>,                                                           \
                  "knd: " #name " takes numbers; for a struct, use knd::reduce");              \
    if (needs_terms) detail::require_terms(x.shape(), over, #name);                            \
    return detail::reduce_with(#name, "knd::" #name, __VA_ARGS__{}, x, over, keep);            \
  }                                                                                            \
  template <array_like X>                                                                      \
  auto name(const X& x, keepdims_t keep) {                                                     \
    return knd::name(x, axes::all(), keep);                                                    \
  }

KND_REDUCTION(sum, false, detail::sum_reducer<T>)
KND_REDUCTION(prod, false, detail::prod_reducer<T>)
KND_REDUCTION(mean, false, detail::mean_reducer<T>)
KND_REDUCTION(min, true, detail::bound_reducer<T, detail::least>)
KND_REDUCTION(max, true, detail::bound_reducer<T, detail::greatest>)
KND_REDUCTION(argmin, true, detail::position_reducer<T, detail::least>)
KND_REDUCTION(argmax, true, detail::position_reducer<T, detail::greatest>)

template <array_like X, class Y>
  requires(array_like<Y> || std::is_floating_point_v<Y>)
auto min(const X& x, const Y& /*unused*/) {
  static_assert(detail::never<X>, "knd: min(a, axes) reduces; to compare two, use knd::minimum");
  return x;
}

template <array_like X, class Y>
  requires(array_like<Y> || std::is_floating_point_v<Y>)
auto max(const X& x, const Y& /*unused*/) {
  static_assert(detail::never<X>, "knd: max(a, axes) reduces; to compare two, use knd::maximum");
  return x;
}

/// Folds the elements with `join`, which must be associative and commutative. `initial` enters
/// each result once, and is promoted with the elements as a scalar is.
template <array_like X, class Operator, class Initial>
auto reduce(const X& x, const Operator& join, const Initial& initial,
            const axes& over = axes::all(), keepdims_t keep = keepdims_t(false)) {
  using T = promote_t<typename X::value_type, detail::promoted_as<Initial>>;
  static_assert(
      requires(const T& value) { static_cast<T>(join(value, value)); },
      "knd: reduce(x, op, initial) needs a const op that joins two elements into one");
  const detail::user_reducer<T, Operator> reducer{
      join, detail::convert_scalar<T, detail::value_t<Initial>>(initial, "reduce")};
  return detail::reduce_with("reduce", "knd::reduce", reducer, x, over, keep);
}

}  // namespace knd
