#pragma once

#include <Kokkos_Core.hpp>
#include <knd/core/heap.hpp>

namespace knd {

/// Kokkos' default execution space. It differs from `host` on every build, so that code which
/// compiles for a CPU compiles for a GPU.
struct device {
  using execution_space = Kokkos::DefaultExecutionSpace;
  using memory_space = execution_space::memory_space;
};

/// Kokkos' default host execution space.
struct host {
  using execution_space = Kokkos::DefaultHostExecutionSpace;
  using memory_space = Kokkos::HostSpace;
};

namespace detail {

template <class Space>
using execution_t = typename Space::execution_space;

template <class Space>
using memory_t = typename Space::memory_space;

/// Whether a space gets the host's vector loops rather than the device's kernels. Tests specialise
/// it, to run the device's kernels on a CPU.
template <class Space>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<execution_t<Space>, Kokkos::HostSpace>::accessible;

/// Set by knd::on.
template <class Execution>
inline thread_local const Execution* chosen_instance = nullptr;

/// The instance on which this thread queues its work.
template <class Execution>
Execution current_instance() {
  if (chosen_instance<Execution> != nullptr) return *chosen_instance<Execution>;
  return on_heap<Execution>(1, [] { return Execution(); });  // in Kokkos 4.7, this allocates
}

}  // namespace detail
}  // namespace knd
