#include "faults/heap.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::int64_t> left = -1;
std::atomic<bool> failed = false, exhausted = false;

[[maybe_unused]] void* allocate(std::size_t bytes, std::align_val_t alignment = {}) {
  const bool large = bytes >= 65536;
  const bool is_due = left >= 0 && left.fetch_sub(1) == 0;
  if (is_due || (large && exhausted)) {
    failed = true;
    if (large) exhausted = true;
    return nullptr;
  }
  void* memory = nullptr;
  const std::size_t boundary =
      std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t));
  return posix_memalign(&memory, boundary, bytes) == 0 ? memory : nullptr;
}

[[maybe_unused]] void* or_throw(void* memory) {
  return memory != nullptr ? memory : throw std::bad_alloc();
}

}  // namespace

bool test::fail_heap_after(std::int64_t allocations) {
  left = allocations;
  exhausted = false;
  return failed.exchange(false);
}

// A GPU's compiler has operators of its own.
#if !defined(__CUDACC__) && !defined(__HIP__)
using std::align_val_t, std::nothrow_t, std::size_t;
void* operator new(size_t n) { return or_throw(allocate(n)); }
void* operator new(size_t n, align_val_t a) { return or_throw(allocate(n, a)); }
void* operator new(size_t n, const nothrow_t&) noexcept { return allocate(n); }
void* operator new(size_t n, align_val_t a, const nothrow_t&) noexcept { return allocate(n, a); }
void operator delete(void* p) noexcept { std::free(p); }
void operator delete(void* p, size_t) noexcept { std::free(p); }
void operator delete(void* p, align_val_t) noexcept { std::free(p); }
void operator delete(void* p, size_t, align_val_t) noexcept { std::free(p); }
void operator delete(void* p, const nothrow_t&) noexcept { std::free(p); }
void operator delete(void* p, align_val_t, const nothrow_t&) noexcept { std::free(p); }
#endif
