// The pool that arrays take their memory from. Each memory space has one.
#pragma once

#include <knd/core/pool_usage.hpp>
#include <knd/engine/kokkos_backend.hpp>

namespace knd::pool {

template <class Space = device>
pool_usage usage() {
  return detail::usage_of(detail::backend_of<Space>());
}

/// Bounds the idle bytes. With no bound, they stay below the larger of 256 MiB and the peak.
template <class Space = device>
void limit_cache(std::optional<std::size_t> bytes) {
  detail::limit_cache(detail::backend_of<Space>(), bytes);
}

/// Gives the idle memory back to Kokkos.
template <class Space = device>
void empty_cache() {
  detail::empty_cache(detail::backend_of<Space>());
}

}  // namespace knd::pool
