// Each host thread's stack of scratch memory.
#include <algorithm>
#include <knd/core/error.hpp>
#include <knd/core/heap.hpp>
#include <utility>
#include <vector>

#include "core/asan.hpp"
#include "engine/host_tasks.hpp"

namespace knd::detail {

struct scratch::arena {
  struct alignas(cache_line) line {
    std::byte bytes[cache_line];
  };
  static constexpr std::size_t least_lines = 4096;

  // A static object's destructor may call knd after this thread's own objects have gone. It then
  // gets a new arena, which lasts until the process ends.
  static arena& of_this_thread() {
    thread_local arena* own = nullptr;
    thread_local bool has_had_one = false;
    struct release_at_exit {
      ~release_at_exit() { delete std::exchange(own, nullptr); }
    };
    if (own == nullptr) {
      own = on_heap<arena>(1, [] { return new arena; });
      if (!std::exchange(has_had_one, true)) thread_local const release_at_exit release;
    }
    return *own;
  }

  /// Makes the current chunk, which is not in use, hold this many lines.
  void grow(std::size_t lines) {
    try {
      if (chunk == chunks.size()) chunks.emplace_back();
      chunks[chunk] = std::vector<line>(lines);
    } catch (const std::bad_alloc&) {
      fail<memory_error>("scratch", "cannot allocate ", lines * sizeof(line),
                         " bytes in Host memory, for a thread's workspace");
    }
    mark_idle(chunk, 0);
  }

  void mark_idle(std::size_t number, std::size_t from) const {
    const std::vector<line>& lines = chunks[number];
    ASAN_POISON_MEMORY_REGION(lines.data() + from, (lines.size() - from) * sizeof(line));
  }

  std::vector<std::vector<line>> chunks;
  std::size_t chunk = 0, used = 0;
};

scratch::scratch() : arena_(arena::of_this_thread()), chunk_(arena_.chunk), used_(arena_.used) {}

scratch::~scratch() {
  for (std::size_t k = chunk_; k <= arena_.chunk && k < arena_.chunks.size(); ++k) {
    arena_.mark_idle(k, k == chunk_ ? used_ : 0);
  }
  arena_.chunk = chunk_;
  arena_.used = used_;
}

std::byte* scratch::bytes(index_t count) {
  // The spare line keeps buffers of round sizes out of each other's cache sets.
  const auto lines = static_cast<std::size_t>(count) / sizeof(arena::line) + 1;
  const auto fits = [&] {
    return arena_.chunk < arena_.chunks.size() &&
           arena_.used + lines <= arena_.chunks[arena_.chunk].size();
  };
  if (!fits() && arena_.used > 0) ++arena_.chunk, arena_.used = 0;
  if (!fits()) arena_.grow(std::max(lines, arena::least_lines));
  std::byte* const start = arena_.chunks[arena_.chunk][arena_.used].bytes;
  arena_.used += lines;
  ASAN_UNPOISON_MEMORY_REGION(start, static_cast<std::size_t>(count));
  return start;
}

}  // namespace knd::detail
