#include "engine/host_tasks.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <vector>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace knd::detail {
namespace {

constexpr index_t cost_of_a_thread = 32768;  // waking one takes as long as touching these elements

bool in_parallel_region() {
#ifdef KOKKOS_ENABLE_OPENMP
  return omp_get_level() > 0;
#else
  return false;
#endif
}

struct shares {
  range_function run;
  const void* work;
  index_t items, count;
};

}  // namespace

void share_out(backend& where, const char* label, index_t items, index_t cost, range_function run,
               const void* work) {
  index_t count = std::min(items, cost / cost_of_a_thread);
  if (count > 1) count = in_parallel_region() ? 1 : std::min<index_t>(count, where.concurrency());
  if (count > 1) {
    const shares all{run, work, items, count};
    where.run_tasks(
        label, static_cast<int>(count),
        [](const void* erased, int task) {
          const auto& s = *static_cast<const shares*>(erased);
          s.run(s.work, s.items * task / s.count, s.items * (task + 1) / s.count);
        },
        &all);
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

struct scratch::arena {
  struct alignas(64) line {
    std::byte bytes[64];
  };
  static constexpr std::size_t least_lines = 4096;

  static arena& of_this_thread() {
    thread_local arena own;
    return own;
  }

  std::vector<std::vector<line>> chunks;
  std::size_t chunk = 0, used = 0;
};

scratch::scratch() : arena_(arena::of_this_thread()), chunk_(arena_.chunk), used_(arena_.used) {}

scratch::~scratch() {
  arena_.chunk = chunk_;
  arena_.used = used_;
}

std::byte* scratch::bytes(index_t count) {
  // The spare line keeps buffers of round sizes out of each other's cache sets.
  const auto lines = static_cast<std::size_t>(count) / sizeof(arena::line) + 1;
  for (;; ++arena_.chunk, arena_.used = 0) {
    if (arena_.chunk == arena_.chunks.size()) arena_.chunks.emplace_back();
    std::vector<arena::line>& chunk = arena_.chunks[arena_.chunk];
    if (arena_.used == 0 && chunk.size() < lines) chunk.resize(std::max(lines, arena::least_lines));
    if (arena_.used + lines > chunk.size()) continue;
    arena_.used += lines;
    return chunk[arena_.used - lines].bytes;
  }
}

}  // namespace knd::detail
