// Several reductions of one input in one pass over it.
#pragma once

#include <knd/ops/copy.hpp>
#include <knd/ops/members.hpp>
#include <knd/ops/nan_reductions.hpp>
#include <knd/ops/norms.hpp>
#include <knd/ops/statistics.hpp>
#include <tuple>

namespace knd {
namespace detail {

/// Gives a reducer terms of type T.
template <class T, class Reducer>
struct converting_reducer {
  using input = T;
  using state = typename Reducer::state;

  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return inner.identity(); }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& x, index_t position) const {
    inner.absorb(s, convert<typename Reducer::input>(x), position);
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const { inner.merge(s, t); }

  state fold(const term_row<T>& row) const {
    if constexpr (std::is_same_v<T, typename Reducer::input>) {
      return fold_row(inner, row);
    } else {
      return fold_in_lanes(*this, row);
    }
  }

  Reducer inner;
};

template <class T, class Indices, class... Reducers>
struct joint_reducer;

template <class T, std::size_t... I, class... Reducers>
struct joint_reducer<T, std::index_sequence<I...>, Reducers...> {
  using input = T;
  using state = tuple<typename Reducers::state...>;
  using result = tuple<typename Reducers::result...>;
  static constexpr bool indexed = (Reducers::indexed || ...);

  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return {{get<I>(parts).identity()}...}; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& x, index_t position) const {
    (get<I>(parts).absorb(get<I>(s), x, position), ...);
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const {
    (get<I>(parts).merge(get<I>(s), get<I>(t)), ...);
  }
  KOKKOS_FORCEINLINE_FUNCTION result finish(const state& s, index_t count) const {
    return {{get<I>(parts).inner.finish(get<I>(s), count)}...};
  }
  /// The row stays in the cache while each runs its own vector loop over it.
  state fold(const term_row<T>& row) const { return {{get<I>(parts).fold(row)}...}; }

  template <class Space>
  static auto separate(const strided& results) {
    const array<std::byte, Space> bytes(results);
    const result probe{};
    const auto part = [&]<class Member>(const Member& member) {
      const auto offset =
          reinterpret_cast<const std::byte*>(&member) - reinterpret_cast<const std::byte*>(&probe);
      const auto view = member_view<Member>(bytes, static_cast<std::size_t>(offset));
      return view.ndim() == 0 ? view : knd::copy(view);
    };
    return std::tuple{part(get<I>(probe))...};
  }

  tuple<converting_reducer<T, Reducers>...> parts;
};

template <bool SkipNan, bool Root>
struct variance_statistic {
  static constexpr bool refuses_empty = false;

  constexpr variance_statistic operator()(ddof other) const { return {other.value}; }
  template <class T>
  variance_reducer<quotient_t<T>, SkipNan, Root> reducer() const {
    return {degrees};
  }

  double degrees = 0;
};

}  // namespace detail

/// The reductions that knd::aggregate can join. A variance takes its ddof: agg::var(knd::ddof(1)).
namespace agg {

inline constexpr detail::variance_statistic<false, false> var;
inline constexpr detail::variance_statistic<false, true> stddev;
inline constexpr detail::variance_statistic<true, false> nanvar;
inline constexpr detail::variance_statistic<true, true> nanstddev;

// KND_REDUCTION defines the rest, each beside the function of its name.

}  // namespace agg

/// A tuple with the result of each statistic: `auto [low, high] = aggregate(x, tuple{agg::min,
/// agg::max})`. The input is read, and an expression computed, once.
template <array_like X, class... Statistics>
auto aggregate(const X& x, const std::tuple<Statistics...>& statistics,
               const axes& over = axes::all(), keepdims_t keep = keepdims_t(false)) {
  using T = typename X::value_type;
  static_assert(detail::number<T>, "knd: aggregate takes numbers");
  static_assert(sizeof...(Statistics) > 0, "knd: aggregate needs at least one of knd::agg");
  if ((Statistics::refuses_empty || ...)) detail::require_terms(x.shape(), over, "aggregate");
  using joint = detail::joint_reducer<T, std::index_sequence_for<Statistics...>,
                                      decltype(Statistics{}.template reducer<T>())...>;
  const joint reducer = std::apply(
      [](const auto&... each) { return joint{{{{each.template reducer<T>()}}...}}; }, statistics);
  using space = typename X::space_type;
  const auto node = x.node();
  return joint::template separate<space>(detail::reduce(
      detail::backend_of<space>(),
      detail::reduce_kernel_for<space>("knd::aggregate", node, reducer),
      detail::reads_of("aggregate", x), over.mask(x.ndim(), "aggregate"), keep.keep));
}

template <array_like X, class... Statistics>
auto aggregate(const X& x, const std::tuple<Statistics...>& statistics, keepdims_t keep) {
  return knd::aggregate(x, statistics, axes::all(), keep);
}

}  // namespace knd
