// The number of a histogram's bins, from its data.
#pragma once

#include <cmath>
#include <knd/ops/histogram_terms.hpp>
#include <knd/ops/nonzero.hpp>
#include <knd/ops/quantiles.hpp>
#include <knd/ops/statistics.hpp>

namespace knd {

/// NumPy's named rules for a bin's width; `automatic` is its "auto".
enum class bin_rule : std::uint8_t { automatic, fd, scott, sqrt, sturges };

namespace detail {

/// `spread` is the distance from the least element to the greatest.
template <array_like X>
double bin_width(const X& x, bin_rule rule, double spread) {
  const auto n = static_cast<double>(x.size());
  const double by_root = spread / std::sqrt(n);
  const double by_logarithm = spread / (std::log2(n) + 1);
  if (rule == bin_rule::sqrt) return by_root;
  if (rule == bin_rule::sturges) return by_logarithm;
  if (rule == bin_rule::scott) {
    return std::cbrt(24 * std::sqrt(math::pi<double>) / n) * knd::stddev(x).item();
  }
  const std::vector<double> quartiles = knd::quantile(x, {0.25, 0.75}).to_vector();
  const double by_quartiles = 2 * (quartiles[1] - quartiles[0]) * std::pow(n, -1.0 / 3);
  if (rule == bin_rule::fd) return by_quartiles;
  return std::fmin(std::fmax(by_quartiles, by_root / 2), by_logarithm);
}

/// It leaves a range that is not finite for the histogram to refuse.
template <array_like X>
index_t bins_by_rule(const X& all, bin_rule rule, const bin_range& range) {
  using edge = quotient_t<value_t<X>>;
  static_assert(!is_complex<edge>, "knd: histogram takes real numbers");
  const X x = range.given ? X(knd::extract((all >= range.first) & (all <= range.last), all)) : all;
  if (x.size() == 0) return 1;
  const double spread = convert<edge>(knd::max(x).item()) - convert<edge>(knd::min(x).item());
  const double length = range.given ? range.last - range.first : spread;
  const double width = bin_width(x, rule, spread);
  if (!(width > 0) || !std::isfinite(length)) return 1;
  const double usable = std::is_integral_v<value_t<X>> ? std::fmax(width, 1) : width;
  return convert<index_t>(std::ceil(length / usable));
}

}  // namespace detail
}  // namespace knd
