// Histograms. They count their elements' indices as bincount does.
#pragma once

#include <knd/engine/sort.hpp>
#include <knd/ops/bin_rules.hpp>
#include <knd/ops/histogram_terms.hpp>
#include <knd/ops/quantiles.hpp>

namespace knd {

template <class Count, class Edge, class Space>
struct histogram_result {
  /// NumPy's `density=True`: the counts, scaled so that the bins' areas sum to 1.
  auto density() const {
    const auto widths = astype<double>(edges(slice(1, _))) - edges(slice(_, -1));
    return histogram_result<promote_t<Count, double>, Edge, Space>{
        counts / widths / knd::sum(counts), edges};
  }

  array<Count, Space> counts;
  array<Edge, Space> edges;
};

namespace detail {

/// A host sorts the elements in less time than it would take to search the edges for each.
template <array_like X, class Edge, class Space>
histogram_result<index_t, Edge, Space> counted_by_sorting(const X& x,
                                                          const array<Edge, Space>& edges) {
  static_assert(!is_complex<promote_t<value_t<X>, Edge>>, "knd: histogram takes real numbers");
  const array_of<X> sorted(
      sort_groups(x.eval().untyped(), dtype_of<value_t<X>>, axes::all(), false, "knd::histogram")
          .rows);
  const auto passed = knd::searchsorted(sorted, edges);
  passed(slice(-1, _)) = knd::searchsorted(sorted, edges(slice(-1, _)), side::right);
  return {passed(slice(1, _)) - passed(slice(_, -1)), edges};
}

template <class Edge, class Space>
histogram_result<index_t, Edge, Space> counted(const histogram_terms<Edge, Space>& terms) {
  const array<index_t, Space> counts(count_indices(terms.indices, terms.bins, "knd::histogram"));
  return {counts(slice(1, _)), terms.edges};
}

template <class Edge, class Space, array_like W>
histogram_result<value_t<W>, Edge, Space> weighed(const histogram_terms<Edge, Space>& terms,
                                                  const W& weights, unordered_t any_order) {
  const auto sums = weigh<wide_t<total_t<value_t<W>>>>(terms, weights, any_order, "knd::histogram");
  return {astype<value_t<W>>(sums(slice(1, _))).eval(), terms.edges};
}

}  // namespace detail

/// Counts all elements in equal bins. Each holds its lower edge, and the last its upper one too.
template <array_like X>
auto histogram(const X& x, index_t bins = 10, const bin_range& range = {}) {
  return detail::counted(detail::terms_by_range(x, bins, range));
}

template <array_like X, array_like W>
auto histogram(const X& x, index_t bins, const bin_range& range, const W& weights,
               unordered_t any_order = unordered_t(false)) {
  detail::require_weights(x, weights, "histogram");
  return detail::weighed(detail::terms_by_range(x, bins, range), weights, any_order);
}

/// The same, in as many bins as a rule finds for the elements within the range.
template <array_like X>
auto histogram(const X& x, bin_rule rule, const bin_range& range = {}) {
  const auto values = x.eval();
  return knd::histogram(values, detail::bins_by_rule(values, rule, range), range);
}

/// The same, between edges that the caller gives.
template <array_like X, array_like Edges>
auto histogram(const X& x, const Edges& edges) {
  if constexpr (detail::runs_on_host<typename X::space_type>) {
    return detail::counted_by_sorting(x, detail::checked_edges(edges));
  } else {
    return detail::counted(detail::terms_among(x, detail::checked_edges(edges)));
  }
}

template <array_like X>
auto histogram(const X& x, std::initializer_list<double> edges) {
  return knd::histogram(x, detail::array_of_list<typename X::space_type>(edges));
}

template <array_like X, array_like Edges, array_like W>
auto histogram(const X& x, const Edges& edges, const W& weights,
               unordered_t any_order = unordered_t(false)) {
  detail::require_weights(x, weights, "histogram");
  return detail::weighed(detail::terms_among(x, detail::checked_edges(edges)), weights, any_order);
}

}  // namespace knd
