// New distributed arrays. If one rank fails, or the ranks' arguments differ, all of them throw.
#pragma once

#include <knd/array/asarray.hpp>
#include <knd/dist/array.hpp>
#include <knd/ops/creation.hpp>

namespace knd::dist {

/// Neither the elements nor the halos are initialised.
template <class T = double, class Space = device>
array<T, Space> empty(MPI_Comm comm, const shape& extents, const split& how = {}) {
  return array<T, Space>(detail::mpi::create(detail::mpi::team_of(comm, "dist::empty"),
                                             detail::backend_of<Space>(), sizeof(T), extents, how,
                                             "dist::empty"));
}

/// The value is a scalar or an array-like, and is broadcast. Without T, the array has its type.
template <class T = void, class Space = device, class Value>
auto full(MPI_Comm comm, const shape& extents, const Value& value, const split& how = {}) {
  auto result = dist::empty<detail::given_or<T, detail::value_t<Value>>, Space>(comm, extents, how);
  if constexpr (detail::distributed<Value>) {
    detail::mpi::require_same_views(detail::outlines_of("dist::full", value), "dist::full");
    result.assign(value);
  } else {
    detail::mpi::together(*detail::mpi::team_of(comm, "dist::full"), "dist::full",
                          [&] { result.assign(value); });
  }
  return result;
}

template <class T = double, class Space = device>
array<T, Space> zeros(MPI_Comm comm, const shape& extents, const split& how = {}) {
  return dist::full<T, Space>(comm, extents, T{}, how);
}

template <class T = double, class Space = device>
array<T, Space> ones(MPI_Comm comm, const shape& extents, const split& how = {}) {
  return dist::full<T, Space>(comm, extents, true, how);
}

/// Shares each rank's View or array, which is its block with `how.halo` around it. The blocks may
/// have any lengths that line up on `how.grid`. Without coordinates, ranks sit there in C order.
template <class Block>
auto adopt(MPI_Comm comm, const Block& block, const split& how, const shape& coordinates = {}) {
  const detail::mpi::team_pointer ranks = detail::mpi::team_of(comm, "dist::adopt");
  decltype(knd::asarray(block)) own;
  using T = typename decltype(own)::element_type;
  detail::mpi::together(*ranks, "dist::adopt", [&] { own = knd::asarray(block); });
  return array<T, typename decltype(own)::space_type>(
      detail::mpi::adopt(ranks, own.untyped(), how, coordinates, !std::is_const_v<T>));
}

}  // namespace knd::dist

namespace knd {

/// With x's blocks and halos. zeros_like, ones_like and full_like come here too.
template <class T = void, detail::distributed X>
auto empty_like(const X& x) {
  using item = detail::given_or<T, typename X::value_type>;
  using space = detail::local_space_t<X>;
  return dist::array<item, space>(detail::mpi::create_like(
      detail::backend_of<space>(), sizeof(item), detail::outlines_of("empty_like", x)));
}

}  // namespace knd
