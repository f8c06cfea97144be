// libgomp is not instrumented, so ThreadSanitizer would take all work after a parallel region for
// a race with it. The `races` preset has the linker send each region here, to mark its two ends.
// Races between the threads of one region are still seen.
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>

extern "C" {

void __real_GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags);

void __wrap_GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags) {
  struct region {
    void (*body)(void*);
    void* data;
  } own{body, data};
  const auto share = [](void* start) {
    __tsan_acquire(start);
    auto& whole = *static_cast<region*>(start);
    whole.body(whole.data);
    __tsan_release(&whole.data);
  };
  __tsan_release(&own);
  __real_GOMP_parallel(share, &own, threads, flags);
  __tsan_acquire(&own.data);
}
}
#endif
