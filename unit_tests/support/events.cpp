#include "support/events.hpp"

#include <Kokkos_Core.hpp>
#include <knd/core/pool_checks.hpp>
#include <knd/core/pool_usage.hpp>
#include <memory>
#include <utility>

namespace test {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using Kokkos::Tools::SpaceHandle;

events seen;

void kernel(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  seen.kernels.emplace_back(label);
}

struct listening {
  listening() {
    knd::detail::poison_new_arrays(false);  // it waits for the device
    tools::set_begin_parallel_for_callback(kernel);
    tools::set_begin_parallel_reduce_callback(kernel);
    tools::set_begin_parallel_scan_callback(kernel);
    tools::set_begin_fence_callback(
        [](const char* label, std::uint32_t, std::uint64_t*) { seen.waits.emplace_back(label); });
    tools::set_push_region_callback([](const char* label) { seen.regions.emplace_back(label); });
    tools::set_allocate_data_callback(
        [](SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          // Kokkos reports an empty allocation for each team kernel on CUDA.
          if (bytes > 0) seen.allocations.emplace_back(label);
        });
    tools::set_begin_deep_copy_callback([](SpaceHandle to, const char*, const void*, SpaceHandle,
                                           const char*, const void*,
                                           std::uint64_t) { seen.copies.emplace_back(to.name); });
  }
  listening(const listening&) = delete;
  listening& operator=(const listening&) = delete;
  ~listening() {
    tools::set_callbacks({});
    knd::detail::poison_new_arrays(true);
  }
};

}  // namespace

events watch(const std::function<void()>& work) {
  const listening tool;
  seen = {};
  work();
  // Kokkos fences around each event for the tool's own sake.
  std::erase_if(seen.waits,
                [](const std::string& label) { return label.starts_with("Kokkos::Tools"); });
  if (knd::detail::pools_are_bypassed()) {  // then Kokkos allocates each array, and waits to do so
    std::erase(seen.allocations, "knd::pool");
    std::erase_if(seen.waits, [](const std::string& label) { return !label.starts_with("knd::"); });
  }
  return std::exchange(seen, {});
}

}  // namespace test
