// Medians and quantiles over any axes: sort each group, and read the few elements that count.
#pragma once

#include <knd/engine/search.hpp>
#include <knd/engine/sort.hpp>
#include <knd/ops/copy.hpp>

namespace knd {

/// NumPy's `method=`: where among the sorted elements a quantile lies.
enum class interpolation : std::uint8_t {
  // These give one of the elements.
  lower,
  higher,
  nearest,
  inverted_cdf,
  closest_observation,
  // These may fall between two.
  linear,
  midpoint,
  averaged_inverted_cdf,
  interpolated_inverted_cdf,
  hazen,
  weibull,
  median_unbiased,
  normal_unbiased,
};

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

/// The position of quantile q among n sorted elements. It may lie past either end.
KOKKOS_INLINE_FUNCTION double quantile_place(interpolation method, double n, double q) {
  const double from_first = q * (n - 1);
  const double passed = q * n;
  switch (method) {
    case interpolation::lower:
      return Kokkos::floor(from_first);
    case interpolation::higher:
      return Kokkos::ceil(from_first);
    case interpolation::nearest:
      return Kokkos::nearbyint(from_first);
    case interpolation::inverted_cdf:
      return Kokkos::ceil(passed) - 1;
    case interpolation::closest_observation:
      return Kokkos::nearbyint(passed) - 1;
    case interpolation::midpoint:
      return (Kokkos::floor(from_first) + Kokkos::ceil(from_first)) / 2;
    case interpolation::averaged_inverted_cdf:
      return (Kokkos::floor(passed) + Kokkos::ceil(passed) - 1) / 2;
    case interpolation::interpolated_inverted_cdf:
      return passed - 1;
    case interpolation::hazen:
      return passed - 0.5;
    case interpolation::weibull:
      return passed + q - 1;
    case interpolation::median_unbiased:
      return passed + (q - 2) / 3;
    case interpolation::normal_unbiased:
      return passed + (q - 2.5) / 4;
    default:
      return from_first;
  }
}

template <class Result>
struct quantile_of_row {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Result operator()(const T* row, index_t count, double q) const {
    const auto n = static_cast<double>(count);
    const double place =
        Kokkos::fmin(Kokkos::fmax(quantile_place(method, n, q / whole), 0.0), n - 1);
    const auto below = static_cast<index_t>(place);
    if (method < interpolation::linear) return convert<Result>(read(row, below));

    double t = place - static_cast<double>(below);
    // This holds even if the compiler fuses that subtraction with the product before it.
    if (place == static_cast<double>(below)) t = 0;
    const auto low = convert<double>(read(row, below));
    const auto high = convert<double>(read(row, below + 1 < count ? below + 1 : below));
    // From the nearer end, so that the result is monotonic in q and exact at both.
    return static_cast<Result>(t < 0.5 ? low + (high - low) * t : high - (high - low) * (1 - t));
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

template <class Space>
array<double, Space> array_of_list(std::initializer_list<double> values) {
  return array<double, Space>(
      copy_from_host(backend_of<Space>(), sizeof(double), shape(values.size()), values.begin()));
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
      fractions = array_of_list<space>(q);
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
  auto name(const X& x, const Q& q, interpolation method, keepdims_t keep = keepdims_t(false)) {  \
    return knd::name(x, q, axes::all(), method, keep);                                            \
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
