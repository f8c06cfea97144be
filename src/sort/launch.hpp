// Kernels over dense memory. Kokkos has one device back end at most, so whatever does not run as
// host loops runs on the default execution space.
#pragma once

#include <knd/core/space.hpp>

#include "engine/host_tasks.hpp"

namespace knd::detail {

using device_execution = execution_t<device>;

/// Calls body(i) for each i below `count`.
template <class Body>
void launch_on_device(const char* label, index_t count, const Body& body) {
  using policy = Kokkos::RangePolicy<device_execution, Kokkos::IndexType<index_t>>;
  Kokkos::parallel_for(label, policy(current_instance<device_execution>(), 0, count), body);
}

template <class Body>
void launch(backend& where, const char* label, index_t count, const Body& body) {
  if (!where.on_host()) return launch_on_device(label, count, body);
  share_out(where, label, count, 2 * count, [&](index_t first, index_t last) {
    for (index_t i = first; i < last; ++i) body(i);
  });
}

}  // namespace knd::detail
