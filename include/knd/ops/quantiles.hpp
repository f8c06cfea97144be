// Medians and quantiles over any axes: sort each group, and read the few elements that count.
#pragma once

#include <knd/engine/search.hpp>
#include <knd/engine/sort.hpp>
#include <knd/ops/copy.hpp>

namespace knd {

/// What a quantile is when it falls between two elements.
enum class interpolation : std::uint8_t { linear, lower, higher, nearest, midpoint };

namespace detail {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class Result>
struct middle_of_row {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Result operator()(const T* row, index_t count) const {
    const auto upper = convert<wide_t<Result>>(read(row, count / 2));
    if (count % 2 == 1) return convert<Result>(upper);
    return convert<Result>((convert<wide_t<Result>>(read(row, count / 2 - 1)) + upper) / 2.0);
  }
};

template <class Result>
struct quantile_of_row {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Result operator()(const T* row, index_t count, double q) const {
    const double place = q / whole * static_cast<double>(count - 1);
    if (method == interpolation::lower) return at(row, Kokkos::floor(place));
    if (method == interpolation::higher) return at(row, Kokkos::ceil(place));
    if (method == interpolation::nearest) return at(row, Kokkos::nearbyint(place));

    const auto below = static_cast<index_t>(place);
    double t = method == interpolation::midpoint ? 0.5 : place - static_cast<double>(below);
    // This holds even if the compiler fuses that subtraction with the product before it.
    if (place == static_cast<double>(below)) t = 0;
    const auto low = convert<double>(read(row, below));
    const auto high = convert<double>(read(row, below + 1 < count ? below + 1 : below));
    // From the nearer end, so that the result is monotonic in q and exact at both.
    return static_cast<Result>(t < 0.5 ? low + (high - low) * t : high - (high - low) * (1 - t));
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Result at(const T* row, double place) {
    return convert<Result>(read(row, static_cast<index_t>(place)));
  }

  double whole;  // the q of the largest element
  interpolation method;
};

/// A statistic of the sorted row that starts at an element, or NaN if the row gives none.
template <class T, class Result, class Statistic>
struct of_sorted_row {
  template <class... Q>
  KOKKOS_FORCEINLINE_FUNCTION Result operator()(index_t start, const Q&... q) const {
    const T* const row = rows + start;
    index_t count = length;
    if (count > 0 && scalar::is_nan(read(row, count - 1))) {
      if (!skips_nan) return convert<Result>(read(row, count - 1));
      count = count_numbers(row, count);
    }
    if (count == 0) return convert<Result>(double{not_a_number});
    return statistic(row, count, q...);
  }

  const T* rows;
  index_t length;
  bool skips_nan;
  Statistic statistic;
};

struct order_statistic {
  const char* operation;
  const char* label;
  bool skips_nan;
};

/// `q` is nothing, a double, or an array of them whose axes go before the result's own.
template <class Result, class Statistic, array_like X, class... Q>
auto over_sorted_groups(const order_statistic& name, const Statistic& statistic, const X& x,
                        const axes& over, keepdims_t keep, const Q&... q) {
  using T = typename X::value_type;
  using space = typename X::space_type;
  static_assert(number<T>, "knd: a struct has no order; take one knd::field of it");
  const sorted_groups groups =
      sort_groups(x.eval().untyped(), dtype_of<T>, over, keep.keep, name.label);
  [[maybe_unused]] const auto leading = [&]<class One>(const One& one) {
    if constexpr (array_like<One>) {
      shape extents = one.shape();
      for (int axis = 0; axis < groups.extents.size(); ++axis) extents.push_back(1);
      return One(reshaped(one.untyped(), extents));
    } else {
      return one;
    }
  };
  const of_sorted_row<T, Result, Statistic> of_row{reinterpret_cast<const T*>(groups.rows.data),
                                                   groups.length, name.skips_nan, statistic};
  return map(of_row, counting<space>(groups.extents, groups.steps, 0, name.operation),
             leading(q)...)
      .eval();
}

inline void require_fraction(double q, double whole, const char* operation) {
  if (q >= 0 && q <= whole) return;
  fail<value_error>(operation, "q must be from 0 to ", whole, ", not ", q);
}

template <array_like X, class Q>
auto quantiles(const order_statistic& name, double whole, const X& x, const Q& q, const axes& over,
               interpolation method, keepdims_t keep) {
  using T = typename X::value_type;
  static_assert(!is_complex<T>, "knd: complex numbers have no quantiles");
  if (!name.skips_nan) require_terms(x.shape(), over, name.operation);
  if constexpr (array_like<Q> || std::is_same_v<Q, std::initializer_list<double>>) {
    using space = typename X::space_type;
    array<double, space> fractions;
    if constexpr (array_like<Q>) {
      fractions = to_device<space>(astype<double>(q));
      for (const double one : fractions.to_vector()) require_fraction(one, whole, name.operation);
    } else {
      for (const double one : q) require_fraction(one, whole, name.operation);
      fractions = array<double, space>(
          copy_from_host(backend_of<space>(), sizeof(double), shape(q.size()), q.begin()));
    }
    using result = quotient_t<promote_t<T, typename Q::value_type>>;
    return over_sorted_groups<result>(name, quantile_of_row<result>{whole, method}, x, over, keep,
                                      fractions);
  } else {
    const auto fraction = static_cast<double>(q);
    require_fraction(fraction, whole, name.operation);
    return over_sorted_groups<quotient_t<T>>(name, quantile_of_row<quotient_t<T>>{whole, method}, x,
                                             over, keep, fraction);
  }
}

}  // namespace detail

#define KND_MEDIAN(name, skips_nan)                                                            \
  template <array_like X>                                                                      \
  auto name(const X& x, const axes& over = axes::all(), keepdims_t keep = keepdims_t(false)) { \
    using result = detail::quotient_t<typename X::value_type>;                                 \
    return detail::over_sorted_groups<result>({#name, "knd::" #name, skips_nan},               \
                                              detail::middle_of_row<result>{}, x, over, keep); \
  }                                                                                            \
  template <array_like X>                                                                      \
  auto name(const X& x, keepdims_t keep) {                                                     \
    return knd::name(x, axes::all(), keep);                                                    \
  }

KND_MEDIAN(median, false)
KND_MEDIAN(nanmedian, true)
#undef KND_MEDIAN

/// q is a number, a braced list, or an array in any space.
#define KND_QUANTILE(name, skips_nan, whole)                                                      \
  template <array_like X, class Q = std::initializer_list<double>>                                \
  auto name(const X& x, const Q& q, const axes& over = axes::all(),                               \
            interpolation method = interpolation::linear, keepdims_t keep = keepdims_t(false)) {  \
    return detail::quantiles({#name, "knd::" #name, skips_nan}, whole, x, q, over, method, keep); \
  }                                                                                               \
  template <array_like X, class Q = std::initializer_list<double>>                                \
  auto name(const X& x, const Q& q, const axes& over, keepdims_t keep) {                          \
    return knd::name(x, q, over, interpolation::linear, keep);                                    \
  }                                                                                               \
  template <array_like X, class Q = std::initializer_list<double>>                                \
  auto name(const X& x, const Q& q, keepdims_t keep) {                                            \
    return knd::name(x, q, axes::all(), keep);                                                    \
  }

KND_QUANTILE(quantile, false, 1)
KND_QUANTILE(nanquantile, true, 1)
KND_QUANTILE(percentile, false, 100)
KND_QUANTILE(nanpercentile, true, 100)
#undef KND_QUANTILE

}  // namespace knd
