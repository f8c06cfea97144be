#pragma once

#include <algorithm>
#include <cstddef>
#include <knd/core/heap.hpp>
#include <memory>
#include <mutex>

#include "core/finalize.hpp"

namespace knd::detail {

/// The plans that were used last. A Plan is made from a Key, and lives on while a thread uses it.
template <class Plan, class Key, std::size_t Capacity>
class plan_cache {
 public:
  static std::shared_ptr<Plan> get(const Key& key, const char* operation) {
    plan_cache& cache = only();
    const std::lock_guard lock(cache.mutex_);
    heap_vector<entry>& entries = cache.entries_;
    const auto found = std::find_if(entries.rbegin(), entries.rend(),
                                    [&](const entry& e) { return e.key == key; });
    if (found != entries.rend()) {
      std::rotate(entries.rbegin(), found, found + 1);
    } else {
      if (entries.size() == Capacity) entries.erase(entries.begin());
      entries.push_back({key, make_heap_shared<Plan>(key, operation)});
    }
    return entries.back().plan;
  }

 private:
  struct entry {
    Key key;
    std::shared_ptr<Plan> plan;
  };

  plan_cache() {
    at_finalize([] { only().entries_.clear(); });
  }

  // Never destroyed: at exit, the library behind the plans may be gone already.
  static plan_cache& only() {
    static auto* const cache = new plan_cache;
    return *cache;
  }

  std::mutex mutex_;
  heap_vector<entry> entries_;  // the most recent last
};

}  // namespace knd::detail
