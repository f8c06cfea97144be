#include <knd/core/brief_lock.hpp>
#include <thread>

namespace knd::detail {

void brief_lock::wait_and_lock() {
  // The holder may have lost its core to this thread.
  while (held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire)) {
    std::this_thread::yield();
  }
}

}  // namespace knd::detail
