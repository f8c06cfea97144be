// Gives each element of a histogram an index: 1 + its bin, or 0 if it has none.
#pragma once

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

}  // namespace detail
}  // namespace knd
