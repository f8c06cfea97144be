#include "core/finalize.hpp"

#include <Kokkos_Core.hpp>
#include <knd/core/heap.hpp>
#include <mutex>
#include <utility>

namespace knd::detail {
namespace {

std::mutex hooks_mutex;

// Never destroyed, since a static object's destructor may finalise Kokkos.
heap_vector<std::function<void()>>& hooks() {
  static auto* const list = new heap_vector<std::function<void()>>;
  return *list;
}

void run_hooks() {
  while (!hooks().empty()) {
    const std::function<void()> hook = std::move(hooks().back());
    hooks().pop_back();
    hook();
  }
}

}  // namespace

void at_finalize(std::function<void()> hook) {
  const std::lock_guard lock(hooks_mutex);
  if (hooks().empty()) Kokkos::push_finalize_hook(run_hooks);
  hooks().push_back(std::move(hook));
}

}  // namespace knd::detail
