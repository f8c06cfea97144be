// A team of device threads seen as numbered lanes that work in steps and share scratch memory.
#pragma once

#include <knd/core/space.hpp>
#include <knd/engine/walk.hpp>

namespace knd::detail {

inline constexpr int most_lanes = 256;

template <class Execution>
inline constexpr bool has_cpu_teams =
    Kokkos::SpaceAccessibility<Execution, Kokkos::HostSpace>::accessible;

/// `Resident` teams, if it is not 0, must fit one multiprocessor's registers.
template <class Execution, unsigned Resident = 0>
using lanes_policy =
    Kokkos::TeamPolicy<Execution, Kokkos::LaunchBounds<most_lanes, Resident>, light_weight>;

template <class Execution, unsigned Resident = 0>
auto teams_of_lanes(index_t teams, int lanes, std::size_t scratch_bytes) {
  constexpr int vector_length = 32;  // a part of a wider warp serves as well
  lanes_policy<Execution, Resident> policy(
      current_instance<Execution>(), static_cast<int>(teams),
      has_cpu_teams<Execution> ? 1 : static_cast<int>(ceil_div(lanes, vector_length)),
      vector_length);
  policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
  return policy;
}

/// Runs `work(lane)` for the first `lanes` lanes, and waits for all of them.
template <class Member, class Work>
KOKKOS_FORCEINLINE_FUNCTION void lane_step(const Member& member, int lanes, const Work& work) {
  Kokkos::parallel_for(Kokkos::TeamVectorRange(member, lanes), work);
  member.team_barrier();
}

template <class T, class Member>
KOKKOS_FORCEINLINE_FUNCTION T* team_items(const Member& member, int count) {
  return static_cast<T*>(
      member.team_scratch(0).get_shmem_aligned(static_cast<std::size_t>(count) * sizeof(T), 16));
}

/// The scratch memory that team_items takes.
template <class T>
constexpr std::size_t team_bytes(int count) {
  return static_cast<std::size_t>(count) * sizeof(T) + 16;
}

}  // namespace knd::detail
