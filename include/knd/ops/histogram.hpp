// A histogram gives each element an index, and counts those as bincount does. The index is 1 + the
// element's bin, or 0 if it has none.
#pragma once

#include <knd/engine/sort.hpp>
#include <knd/expr/operators.hpp>
#include <knd/ops/bincount.hpp>
#include <knd/ops/truth.hpp>

namespace knd {

/// The ends of a histogram's bins: {first, last}, or {} for the data's own.
struct bin_range {
  bin_range() = default;
  template <class First, class Last>
    requires(std::is_arithmetic_v<First> && std::is_arithmetic_v<Last>)
  bin_range(First from, Last to)
      : given(true), first(static_cast<double>(from)), last(static_cast<double>(to)) {}

  bool given = false;
  double first = 0, last = 1;
};

template <class Count, class Edge, class Space>
struct histogram_result {
  array<Count, Space> counts;
  array<Edge, Space> edges;
};

namespace detail {

/// Arithmetic finds the bin to within one, and the edges decide.
template <class Edge>
struct index_in_equal_bins {
  KOKKOS_FORCEINLINE_FUNCTION std::int32_t operator()(Edge x) const {
    const bool inside = (x >= first) & (x <= last);
    const auto guess = static_cast<std::int32_t>(choose(inside, (x - first) * scale, Edge{0}));
    const std::int32_t bin = guess < last_bin ? guess : last_bin;
    const bool above = (x >= edges[bin + 1]) & (bin < last_bin);
    return choose(inside, bin + 1 + above - (x < edges[bin]), 0);
  }

  const Edge* edges;
  Edge first, last, scale;
  std::int32_t last_bin;
};

/// From the number of edges that are not above an element. The last bin holds its upper edge.
template <class Edge>
struct index_among_edges {
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION std::int32_t operator()(index_t passed, const V& x) const {
    if (passed <= bins) return static_cast<std::int32_t>(passed);
    using compared = std::conditional_t<integer<Edge> && integer<V>, Edge, V>;
    return scalar::equal(convert<compared>(read(edges, bins)), x) ? bins : 0;
  }

  const Edge* edges;
  std::int32_t bins;
};

/// Each element's index, and the edges.
template <class Edge, class Space>
struct histogram_terms : binned {
  array<Edge, Space> edges;
};

template <array_like X, class Edge, class Space>
histogram_terms<Edge, Space> terms_among(const X& x, const array<Edge, Space>& edges) {
  static_assert(!is_complex<promote_t<value_t<X>, Edge>>, "knd: histogram takes real numbers");
  const index_among_edges<Edge> index{edges.data(), static_cast<std::int32_t>(edges.size() - 1)};
  const auto indices = search_table("histogram", "knd::histogram", edges, x, side::right, index);
  return {{indices.untyped(), edges.size()}, edges};
}

template <array_like Edges>
array_of<Edges> checked_edges(const Edges& given) {
  require_one_axis(given.shape(), "histogram", "the edges");
  require_bins(given.size() - 1);
  const auto edges = knd::copy(given, order::c);
  if (!knd::all(edges(slice(_, -1)) <= edges(slice(1, _))).item()) {
    fail<value_error>("histogram", "the edges must not decrease, or be NaN");
  }
  return edges;
}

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

template <array_like X>
auto terms_by_range(const X& x, index_t bins, bin_range range) {
  using space = typename X::space_type;
  using edge = quotient_t<typename X::value_type>;
  require_bins(bins);
  const bool from_data = !range.given && x.size() > 0;
  if (from_data) range = {knd::min(x).item(), knd::max(x).item()};
  const equal_bins cut =
      divide_range(backend_of<space>(), sizeof(edge), range.first, range.last, bins, from_data);
  const array<edge, space> edges(cut.edges);

  const auto first = static_cast<edge>(cut.first);
  const auto last = static_cast<edge>(cut.last);
  const edge scale = static_cast<edge>(bins) / (last - first);
  const bool guess_is_near =
      scale >= std::numeric_limits<edge>::min() && scale < highest<edge> &&
      static_cast<edge>(bins) * std::numeric_limits<edge>::epsilon() < edge{1} / 16;
  if (!guess_is_near) return terms_among(x, edges);
  const index_in_equal_bins<edge> index{edges.data(), first, last, scale,
                                        static_cast<std::int32_t>(bins - 1)};
  return histogram_terms<edge, space>{
      {apply_as<edge>("histogram", index, x).eval().untyped(), bins + 1}, edges};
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

/// The same, between edges that the caller gives.
template <array_like X, array_like Edges>
auto histogram(const X& x, const Edges& edges) {
  if constexpr (detail::runs_on_host<typename X::space_type>) {
    return detail::counted_by_sorting(x, detail::checked_edges(edges));
  } else {
    return detail::counted(detail::terms_among(x, detail::checked_edges(edges)));
  }
}

template <array_like X, array_like Edges, array_like W>
auto histogram(const X& x, const Edges& edges, const W& weights,
               unordered_t any_order = unordered_t(false)) {
  detail::require_weights(x, weights, "histogram");
  return detail::weighed(detail::terms_among(x, detail::checked_edges(edges)), weights, any_order);
}

}  // namespace knd
