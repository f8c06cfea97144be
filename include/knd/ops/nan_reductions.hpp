// Reductions that pass over NaN. nanvar and nanstddev are with var, and nancumsum with cumsum.
#pragma once

#include <knd/expr/operators.hpp>
#include <knd/ops/truth.hpp>

namespace knd {
namespace detail {

/// Reads NaN as `Value`.
template <int Value>
struct nan_as {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& x) const {
    return choose(scalar::is_nan(x), T(Value), x);
  }
};

template <class T>
struct sum_of_numbers : monoid_reducer<T, wide_t<T>, T, addition> {
  KOKKOS_FORCEINLINE_FUNCTION void absorb(wide_t<T>& s, const T& x, index_t /*position*/) const {
    this->merge(s, convert<wide_t<T>>(nan_as<0>{}(x)));
  }
};

template <class T>
using nansum_reducer = std::conditional_t<inexact<T>, sum_of_numbers<T>, sum_reducer<T>>;

template <class T>
struct nanmean_reducer {
  using input = T;
  using result = T;
  static constexpr bool indexed = false;

  struct state {
    wide_t<T> sum;
    double count;
  };

  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return {0, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& term, index_t /*position*/) const {
    const auto x = convert<wide_t<T>>(term);
    merge(s, {nan_as<0>{}(x), choose(scalar::is_nan(x), 0.0, 1.0)});
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const {
    s.sum += t.sum;
    s.count += t.count;
  }
  KOKKOS_FORCEINLINE_FUNCTION T finish(const state& s, index_t /*count*/) const {
    return convert<T>(s.sum / s.count);
  }

  state fold(const term_row<T>& row) const {
    const auto sum = fold_in_lanes(nansum_reducer<T>{}, row);
    int count = 0;  // a row fits the cache
#pragma omp simd reduction(+ : count)
    for (index_t i = 0; i < row.size; ++i) count += scalar::is_nan(row[i]) ? 0 : 1;
    return {sum, static_cast<double>(count)};
  }
};

/// `greatest` or `least`, but NaN loses to every number.
template <class Monoid>
struct number_wins {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T identity() {
    return with_every_part<T>(Kokkos::Experimental::quiet_NaN_v<real_t<T>>);
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T join(const T& x, const T& y) {
    const bool beats = std::is_same_v<Monoid, greatest> ? scalar::less(x, y) : scalar::less(y, x);
    return choose(beats | scalar::is_nan(x), y, x);
  }
};

template <class T, class Monoid>
using nan_extreme_reducer =
    extreme_reducer<T, std::conditional_t<inexact<T>, number_wins<Monoid>, Monoid>>;

/// With only NaN for terms, the result is the position of the identity.
template <class T, class Monoid>
struct nan_position_reducer : position_reducer<T, Monoid> {
  using base = position_reducer<T, Monoid>;
  using state = typename base::state;
  using extreme = nan_extreme_reducer<T, Monoid>;

  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& x, index_t position) const {
    const bool skipped = scalar::is_nan(x);
    base::absorb(s, choose(skipped, s.value, x), choose(skipped, s.position, position));
  }

  static bool displaces(const T& later, const T& best) {
    return either(both(base::beats(later, best), !scalar::is_nan(later)), scalar::is_nan(best));
  }

  state fold(const term_row<T>& row) const {
    const state best = base::seek(extreme{}, row);
    return scalar::is_nan(best.value) ? this->identity() : best;
  }
};

template <class Monoid, array_like X>
auto nan_position(const char* operation, const char* label, const X& x, const axes& over,
                  keepdims_t keep) {
  using T = typename X::value_type;
  static_assert(number<T>, "knd: nanargmin and nanargmax take numbers");
  require_terms(x.shape(), over, operation);
  if constexpr (inexact<T>) {
    auto found = reduce_with(operation, label, nan_position_reducer<T, Monoid>{}, x, over, keep);
    if (knd::any(found == highest<index_t>)) {
      fail<value_error>(operation, "a slice holds only NaN, in an array of shape ", x.shape());
    }
    return found;
  } else {
    return reduce_with(operation, label, position_reducer<T, Monoid>{}, x, over, keep);
  }
}

}  // namespace detail

KND_REDUCTION(nansum, false, detail::nansum_reducer<T>)
KND_REDUCTION(nanprod, false, detail::prod_reducer<T, true>)
KND_REDUCTION(nanmean, false, detail::nanmean_reducer<detail::quotient_t<T>>)
KND_REDUCTION(nanmin, true, detail::nan_extreme_reducer<T, detail::least>)
KND_REDUCTION(nanmax, true, detail::nan_extreme_reducer<T, detail::greatest>)

/// These throw if a slice holds only NaN, and the host waits to learn that.
template <array_like X>
auto nanargmin(const X& x, const axes& over = axes::all(), keepdims_t keep = keepdims_t(false)) {
  return detail::nan_position<detail::least>("nanargmin", "knd::nanargmin", x, over, keep);
}

template <array_like X>
auto nanargmax(const X& x, const axes& over = axes::all(), keepdims_t keep = keepdims_t(false)) {
  return detail::nan_position<detail::greatest>("nanargmax", "knd::nanargmax", x, over, keep);
}

template <array_like X>
auto nanargmin(const X& x, keepdims_t keep) {
  return knd::nanargmin(x, axes::all(), keep);
}

template <array_like X>
auto nanargmax(const X& x, keepdims_t keep) {
  return knd::nanargmax(x, axes::all(), keep);
}

}  // namespace knd
