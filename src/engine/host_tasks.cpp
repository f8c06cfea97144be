#include "engine/host_tasks.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstring>
#include <exception>
#include <knd/core/heap.hpp>

#include "core/parallel_region.hpp"

namespace knd::detail {
namespace {

constexpr index_t cost_of_a_thread = 32768;  // waking one takes as long as touching these elements

struct shares {
  void run_one(index_t task) const { run(work, items * task / count, items * (task + 1) / count); }

  range_function run;
  const void* work;
  index_t items, count;
  std::exception_ptr* failures;
};

// An exception that left a parallel region would end the program, so each waits for the caller.
void run_shares(backend& where, const char* label, shares all, bool all_or_none) {
  heap_vector<std::exception_ptr> failures(static_cast<std::size_t>(all.count));
  all.failures = failures.data();
  // Once this thread has the scratch memory for a share, it can stand in for any that lacks it.
  if (all_or_none) all.run(all.work, 0, 0);
  const auto attempt = [](const void* erased, int task) {
    const auto& s = *static_cast<const shares*>(erased);
    try {
      s.run_one(task);
    } catch (...) {
      s.failures[task] = std::current_exception();
    }
  };
  // Kokkos copies the label into a string.
  on_heap<char>(std::strlen(label) + 1,
                [&] { where.run_tasks(label, static_cast<int>(all.count), attempt, &all); });
  for (index_t task = 0; task < all.count; ++task) {
    if (!all.failures[task]) continue;
    if (!all_or_none) std::rethrow_exception(all.failures[task]);
    all.run_one(task);
  }
}

}  // namespace

void share_out(backend& where, const char* label, index_t items, index_t cost, range_function run,
               const void* work, bool all_or_none) {
  index_t count = std::min(items, cost / cost_of_a_thread);
  if (count > 1) count = in_parallel_region() ? 1 : std::min<index_t>(count, where.concurrency());
  if (count > 1) {
    run_shares(where, label, {run, work, items, count, nullptr}, all_or_none);
  } else if (Kokkos::Tools::profileLibraryLoaded() && !in_parallel_region()) {
    // A profiler sees small work too.
    std::uint64_t id = 0;
    Kokkos::Tools::beginParallelFor(label, 0, &id);
    run(work, 0, items);
    Kokkos::Tools::endParallelFor(id);
  } else {
    run(work, 0, items);
  }
}

}  // namespace knd::detail
