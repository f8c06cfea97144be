// Host threads, and the memory that each stages its boxes in.
#pragma once

#include <cstddef>
#include <knd/core/backend.hpp>

namespace knd::detail {

inline constexpr index_t cache_line = 64;

/// Does items [first, last) of some work.
using range_function = void (*)(const void* work, index_t first, index_t last);

/// Shares `items` among as many threads as `cost` (about the elements touched) pays for. Small
/// work, and work inside the user's parallel region, runs on the calling thread.
void share_out(backend& where, const char* label, index_t items, index_t cost, range_function run,
               const void* work, bool all_or_none);

template <class Body>
void share_out(backend& where, const char* label, index_t items, index_t cost, const Body& body,
               bool all_or_none = false) {
  const range_function run = [](const void* work, index_t first, index_t last) {
    (*static_cast<const Body*>(work))(first, last);
  };
  share_out(where, label, items, cost, run, &body, all_or_none);
}

/// The same for writes to the user's elements, which a lack of memory must not leave half done.
/// The body takes all its scratch memory before it writes, and as much for an empty range.
template <class Body>
void share_out_writes(backend& where, const char* label, index_t items, index_t cost,
                      const Body& body) {
  share_out(where, label, items, cost, body, true);
}

/// Cache-aligned memory that this thread reuses from call to call. It is released with the object,
/// and objects must end in the reverse order of their making.
class scratch {
 public:
  scratch();
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch();

  std::byte* bytes(index_t count);

  template <class T>
  T* items(index_t count) {
    return reinterpret_cast<T*>(bytes(count * index_t{sizeof(T)}));
  }

 private:
  struct arena;
  arena& arena_;
  std::size_t chunk_, used_;
};

}  // namespace knd::detail
