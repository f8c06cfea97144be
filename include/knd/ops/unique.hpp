// The distinct elements of an array, in sorted order. The host waits to learn how many there are.
#pragma once

#include <knd/expr/operators.hpp>
#include <knd/ops/creation.hpp>
#include <knd/ops/nonzero.hpp>
#include <knd/ops/scans.hpp>
#include <knd/ops/sorting.hpp>
#include <knd/ops/take.hpp>

namespace knd {

template <class T, class Space>
struct unique_counts_result {
  array<T, Space> values;
  array<index_t, Space> counts;
};

template <class T, class Space>
struct unique_inverse_result {
  array<T, Space> values;
  array<index_t, Space> inverse_indices;  // into `values`, in the input's shape
};

template <class T, class Space>
struct unique_all_result {
  array<T, Space> values;
  array<index_t, Space> indices;  // of each value's first occurrence, in C order
  array<index_t, Space> inverse_indices;
  array<index_t, Space> counts;
};

namespace detail {

struct starts_run {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const T& before, const T& x) const {
    return !either(scalar::equal(before, x), both(equal_nan, scalar::is_nan(before)));
  }

  bool equal_nan;
};

/// Sorted elements, as runs of equal ones.
template <class T, class Space>
class sorted_runs {
 public:
  using indices = array<index_t, Space>;

  explicit sorted_runs(const array<T, Space>& sorted, bool equal_nan = false)
      : sorted_(sorted), starts_(empty<bool, Space>(shape(sorted.size() + 1))) {
    starts_(slice(_, _, Kokkos::max<index_t>(sorted.size(), 1))) = true;
    starts_(slice(1, -1)) = map(starts_run{equal_nan}, sorted(slice(_, -1)), sorted(slice(1, _)));
  }

  array<T, Space> values() const { return knd::extract(starts_(slice(_, -1)), sorted_); }

  /// Where each run starts, and where the last one ends.
  indices bounds() const { return knd::flatnonzero(starts_); }

  unique_counts_result<T, Space> counted(const indices& bounds) const {
    const indices first = bounds(slice(_, -1));
    return {knd::take(sorted_, first, mode::clip), bounds(slice(1, _)) - first};
  }

  /// The run of each element of the input, which `order` sorted.
  indices inverse(const indices& order, const shape& extents) const {
    const indices run = knd::cumsum(starts_(slice(_, -1))) - 1;
    const indices result = empty<index_t, Space>(extents);
    picks to = take_picks(result.untyped(), order.untyped(), std::nullopt, mode::clip,
                          gather_kernels_of<Space>(), "unique");
    to.distinct = true;
    scatter(to, run.untyped(), "unique");
    return result;
  }

 private:
  array<T, Space> sorted_;
  array<bool, Space> starts_;  // true where a run starts, and past the end
};

template <array_like X>
using runs_t = sorted_runs<typename X::value_type, typename X::space_type>;

template <array_like X>
runs_t<X> runs_of(const X& x, const char* label, bool equal_nan = false) {
  const sorted_groups all =
      sort_groups(x.eval().untyped(), sortable_type<X>(), axes::all(), false, label);
  return runs_t<X>(array_of<X>(all.rows), equal_nan);
}

/// The order that sorts the elements, and their runs.
template <array_like X>
auto ordered_runs_of(const X& x) {
  const auto flat = knd::reshape(x.eval(), {-1});
  const auto order = knd::argsort(flat);
  return std::pair(order, runs_t<X>(knd::take(flat, order, mode::clip)));
}

}  // namespace detail

/// All NaNs count as one value here, as in np.unique.
template <array_like X>
detail::array_of<X> unique(const X& x) {
  return detail::runs_of(x, "knd::unique", true).values();
}

/// In this and the rest, each NaN is a value of its own, as in the array API standard.
template <array_like X>
detail::array_of<X> unique_values(const X& x) {
  return detail::runs_of(x, "knd::unique_values").values();
}

template <array_like X>
auto unique_counts(const X& x) {
  const auto runs = detail::runs_of(x, "knd::unique_counts");
  return runs.counted(runs.bounds());
}

template <array_like X>
unique_inverse_result<typename X::value_type, typename X::space_type> unique_inverse(const X& x) {
  const auto [order, runs] = detail::ordered_runs_of(x);
  return {runs.values(), runs.inverse(order, x.shape())};
}

template <array_like X>
unique_all_result<typename X::value_type, typename X::space_type> unique_all(const X& x) {
  const auto [order, runs] = detail::ordered_runs_of(x);
  const auto bounds = runs.bounds();
  const auto [values, counts] = runs.counted(bounds);
  return {values, knd::take(order, bounds(slice(_, -1)), mode::clip),
          runs.inverse(order, x.shape()), counts};
}

}  // namespace knd
