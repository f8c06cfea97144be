// Operations that move elements, within a rank or between ranks.
#pragma once

#include <knd/dist/array.hpp>
#include <knd/ops/copy.hpp>
#include <knd/ops/reshape.hpp>

namespace knd::dist {

/// Spreads the root's array over the ranks. On the others, x may be empty.
template <array_like X>
detail::dist_array_of<X> scatter(MPI_Comm comm, const X& x, int root = 0, const split& how = {}) {
  const detail::mpi::team_pointer ranks = detail::mpi::team_of(comm, "dist::scatter");
  detail::evaluated_t<X> whole;
  detail::mpi::together(*ranks, "dist::scatter", [&] { whole = x.eval(); });
  return detail::dist_array_of<X>(detail::mpi::scatter(ranks, whole.untyped(), root, how));
}

/// An ordinary array of all the elements on the root, and an empty one on the other ranks.
template <detail::distributed X>
auto gather(const X& x, int root = 0) {
  return knd::array<typename X::value_type, detail::local_space_t<X>>(
      detail::mpi::gather(detail::outline_of("dist::gather", x), root));
}

/// An ordinary array of all the elements, on every rank.
template <detail::distributed X>
auto allgather(const X& x) {
  return knd::array<typename X::value_type, detail::local_space_t<X>>(detail::mpi::on_every_rank(
      detail::outline_of("dist::allgather", x), detail::mpi::failure::shared, "dist::allgather"));
}

/// A copy with another split.
template <detail::distributed X>
detail::dist_array_of<X> redistribute(const X& x, const split& how) {
  return detail::dist_array_of<X>(
      detail::mpi::redistribute(detail::outline_of("dist::redistribute", x), how));
}

/// Brings all of with_halos() up to date, corners included, for your own kernels. Past the ends of
/// an axis that is not periodic, the halo keeps what you put there.
template <class T, class Space>
void exchange_halos(const array<T, Space>& x, const axes& periodic = {}) {
  detail::check_write<T, true>();
  detail::mpi::exchange_halos(x.reads(), periodic);
}

}  // namespace knd::dist

namespace knd {

/// With x's blocks and halos.
template <detail::distributed X>
detail::dist_array_of<X> copy(const X& x) {
  if constexpr (detail::is_dist_array<X>) {
    return detail::dist_array_of<X>(detail::mpi::evaluate(
        detail::backend_of<detail::local_space_t<X>>(), sizeof(detail::value_t<X>), nullptr,
        detail::outlines_of("copy", x), detail::mpi::failure::alone, "copy"));
  } else {
    return x.eval();
  }
}

/// A view: no element moves until it meets an operand that is cut in another way.
template <detail::distributed X>
detail::evaluated_t<X> transpose(const X& x, const axes& order_of_axes = axes::all()) {
  return detail::evaluated_t<X>(detail::transposed(x.eval().reads(), order_of_axes));
}

}  // namespace knd
