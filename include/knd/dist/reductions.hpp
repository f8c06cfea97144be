// What every reduction of a distributed array comes to, and the inner products.
#pragma once

#include <knd/dist/array.hpp>
#include <knd/linalg/products.hpp>
#include <knd/ops/reductions.hpp>

namespace knd {
namespace detail {

/// A reducer whose results are its states, which other ranks' states may yet join.
template <class Reducer>
struct unfinished : Reducer {
  using result = typename Reducer::state;
  KOKKOS_FORCEINLINE_FUNCTION result finish(const result& s, index_t /*count*/) const { return s; }
};

template <class Reducer, class State = typename Reducer::state>
struct merge_states {
  KOKKOS_FORCEINLINE_FUNCTION State operator()(State earlier, const State& later) const {
    reducer.merge(earlier, later);
    return earlier;
  }
  Reducer reducer;
};

template <class Reducer, class State = typename Reducer::state>
struct finish_state {
  KOKKOS_FORCEINLINE_FUNCTION typename Reducer::result operator()(const State& s) const {
    return reducer.finish(s, count);
  }
  Reducer reducer;
  index_t count;
};

template <class Reducer, distributed X>
auto reduce_with(const char* operation, const char* label, const Reducer& reducer, const X& x,
                 const axes& over, keepdims_t keep) {
  using space = local_space_t<X>;
  using result = typename Reducer::result;
  const std::uint32_t mask = over.mask(x.ndim(), operation);
  const auto terms = converted<typename Reducer::input>(x.node());
  const unfinished<Reducer> to_states{reducer};
  const leaf<typename Reducer::state> state{};
  const auto merge = make_apply(merge_states<Reducer>{reducer}, state, state);
  const auto finish =
      make_apply(finish_state<Reducer>{reducer, mpi::term_count(x.shape(), mask)}, state);
  const mpi::reduce_stages stages{reduce_kernel_for<space>(label, terms, to_states),
                                  kernel_for<space>(label, merge), kernel_for<host>(label, merge),
                                  kernel_for<space>(label, finish), sizeof(result)};
  return dist::array<result, space>(mpi::reduce(
      backend_of<space>(), stages, outlines_of(operation, x), mask, keep.keep, operation));
}

template <bool Conjugate, class A, class B>
auto sum_of_products(const char* operation, const A& a, const B& b, const axes& over) {
  using T = promote_t<value_t<A>, value_t<B>>;
  using times = linalg::times<(Conjugate && is_complex<T>)>;
  return detail::reduce_with(operation, "knd::dot", monoid_reducer<T, wide_t<T>, T, addition>{},
                             apply_as<T, T>(operation, times{}, a, b), over, keepdims_t(false));
}

}  // namespace detail

/// Sums over the last axis of a, and the only one of b.
template <array_like A, array_like B>
  requires(detail::distributed<A> || detail::distributed<B>)
auto dot(const A& a, const B& b) {
  if (a.ndim() == 0 || b.ndim() != 1 || a.shape(-1) != b.shape(0)) {
    detail::fail<shape_error>("dot", "across ranks, the second of shapes ", a.shape(), " and ",
                              b.shape(), " must be a vector as long as the first's last axis");
  }
  return detail::sum_of_products<false>("dot", a, b, -1);
}

/// The sum of conj(a) * b, for operands of one shape.
template <array_like A, array_like B>
  requires(detail::distributed<A> || detail::distributed<B>)
auto vdot(const A& a, const B& b) {
  if (a.shape() != b.shape()) {
    detail::fail<shape_error>("vdot", "across ranks, shapes ", a.shape(), " and ", b.shape(),
                              " must be the same");
  }
  return detail::sum_of_products<true>("vdot", a, b, axes::all());
}

}  // namespace knd
