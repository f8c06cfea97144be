// Kernels over dense memory. Kokkos has one device back end at most, so whatever does not run as
// host loops runs on the default execution space.
#pragma once

#include <knd/engine/walk.hpp>

#include "engine/host_tasks.hpp"

namespace knd::detail {

using device_execution = execution_t<device>;

/// Calls body(i) for each i below `count`.
template <class Body>
void launch_on_device(const char* label, index_t count, const Body& body) {
  Kokkos::parallel_for(label, thread_range<device_execution>(count), body);
}

template <class Body>
void launch(backend& where, const char* label, index_t count, const Body& body) {
  if (!where.on_host()) return launch_on_device(label, count, body);
  share_out(where, label, count, 2 * count, [&](index_t first, index_t last) {
    for (index_t i = first; i < last; ++i) body(i);
  });
}

using device_teams = Kokkos::TeamPolicy<device_execution, Kokkos::IndexType<int>, light_weight>;
using device_team = device_teams::member_type;

/// Each team can take `bytes` of scratch memory, aligned for any number.
inline device_teams teams_with_scratch(index_t count, int size, std::size_t bytes) {
  return device_teams(current_instance<device_execution>(), static_cast<int>(count), size)
      .set_scratch_size(0, Kokkos::PerTeam(bytes + sizeof(double)));
}

/// As many threads as are wanted, or as the kernel can have. On a CPU, a team is one thread.
template <class Body>
int team_size_for(const Body& body, std::size_t bytes, int wanted) {
  if (runs_on_host<device>) return 1;
  return Kokkos::min(wanted,
                     teams_with_scratch(1, 1, bytes).team_size_max(body, Kokkos::ParallelForTag()));
}

}  // namespace knd::detail
