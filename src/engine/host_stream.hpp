// Writes that bypass the cache. An ordinary store first reads its line from memory, which adds a
// third to the traffic of `a + b`.
#pragma once

#include "engine/host_tasks.hpp"

namespace knd::detail {

/// Whether an output of this size would leave the cache before anything could read it there.
bool outgrows_cache(const backend& where, index_t bytes);

void copy_past_cache(std::byte* to, const std::byte* from, index_t bytes);

/// Collects one thread's output, and sends it on in whole lines. All is written once it has ended.
class line_writer {
 public:
  line_writer(index_t longest_piece, scratch& memory);
  line_writer(const line_writer&) = delete;
  line_writer& operator=(const line_writer&) = delete;
  ~line_writer();

  /// Where to put the next piece, which belongs at `to`.
  std::byte* open(std::byte* to);
  void close(index_t bytes);

 private:
  void flush();

  std::byte* buffer_;
  std::uintptr_t line_ = 0;      // where the buffer's first byte belongs
  index_t first_ = 0, end_ = 0;  // the bytes that wait in the buffer
};

}  // namespace knd::detail
