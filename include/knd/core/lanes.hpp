// Keeps device work in order when it moves between instances. A lane is one stay on an instance.
// Memory remembers the lanes that used it, and a lane that comes to it queues behind those.
#pragma once

#include <knd/core/heap.hpp>
#include <memory>

namespace knd::detail {

class lane;
struct strided;

/// A null lane stands for the default instance.
struct lane_record {
  std::shared_ptr<lane> writer;
  heap_vector<std::shared_ptr<lane>> readers;
};

/// Call these before queueing work that reads, or writes, the array. Neither makes the host wait.
void order_read(const strided& a);
void order_write(const strided& a);

/// Call this before giving the user an address, since their own kernel comes next.
void hand_out(const strided& a, bool writable);

}  // namespace knd::detail
