// A point in an instance's queue, which another instance can be made to wait for.
#pragma once

#include <Kokkos_Core.hpp>
#include <knd/core/error.hpp>

#include "core/gpu_runtime.hpp"

namespace knd::detail {

#ifdef KND_RUNTIME

class marker {
 public:
  using execution = Kokkos::DefaultExecutionSpace;

  marker() { check(KND_RUNTIME(EventCreateWithFlags)(&event_, KND_RUNTIME(EventDisableTiming))); }
  marker(const marker&) = delete;
  marker& operator=(const marker&) = delete;
  // It fails only while the process exits.
  ~marker() { static_cast<void>(KND_RUNTIME(EventDestroy)(event_)); }

  void place(const execution& instance) {
    check(KND_RUNTIME(EventRecord)(event_, instance.KND_OF_INSTANCE(stream)()));
  }
  void precede(const execution& later) const {
    check(KND_RUNTIME(StreamWaitEvent)(later.KND_OF_INSTANCE(stream)(), event_, 0));
  }
  void wait() const { check(KND_RUNTIME(EventSynchronize)(event_)); }
  bool is_passed() const { return KND_RUNTIME(EventQuery)(event_) == KND_RUNTIME(Success); }

  static void require_default_device(const execution& instance) {
    if (instance.KND_OF_INSTANCE(device)() == execution().KND_OF_INSTANCE(device)()) return;
    fail<value_error>("on", "the instance is on another GPU than the one that holds the arrays");
  }

 private:
  static void check(KND_RUNTIME(Error_t) status) { check_runtime(status, "on"); }

  KND_RUNTIME(Event_t) event_ {};
};

#else

/// Kokkos has no events, so elsewhere the host waits for the point.
struct marker {
  using execution = Kokkos::DefaultExecutionSpace;

  static void place(const execution& instance) { instance.fence("knd::on"); }
  static void precede(const execution& /*later*/) {}
  static void wait() {}
  static bool is_passed() { return true; }
  static void require_default_device(const execution& /*instance*/) {}
};

#endif

}  // namespace knd::detail
