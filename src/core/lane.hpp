#pragma once

#include <knd/core/lanes.hpp>

namespace knd::detail {

/// Whether any thread has left the default instance yet. Until then no record needs keeping.
bool lanes_in_use();

/// Whether knd::on has moved this thread off the default instance.
bool is_off_default_instance();

/// Whether the memory's last writer is the instance that this thread is on.
bool written_here(const lane_record& record);

/// For memory that no other instance has work queued on.
void start_here(lane_record& record);

/// Queues this thread's instance behind every lane in the record, and makes it the only one.
void take_over(lane_record& record);

}  // namespace knd::detail
