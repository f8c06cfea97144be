#pragma once

#include <atomic>

namespace knd::detail {

/// A lock for a few instructions' work. It takes one atomic operation, and a std::mutex two.
class brief_lock {
 public:
  void lock() {
    if (held_.exchange(true, std::memory_order_acquire)) wait_and_lock();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  void wait_and_lock();

  std::atomic<bool> held_ = false;
};

}  // namespace knd::detail
