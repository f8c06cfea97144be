// The host memory of plans, operands and other bookkeeping. A lack of it is a memory_error too.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <stdexcept>
#include <utility>
#include <vector>

namespace knd::detail {

/// Throws a memory_error, and needs no heap to do so.
[[noreturn]] void fail_heap(std::size_t count, std::size_t item_bytes);

/// For a call that puts `count` items on the heap without a heap_allocator.
template <class Item, class Call>
auto on_heap(std::size_t count, const Call& call) {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    fail_heap(count, sizeof(Item));  // NOLINT(bugprone-sizeof-expression): it may be a pointer
  } catch (const std::length_error&) {
    fail_heap(count, sizeof(Item));  // NOLINT(bugprone-sizeof-expression)
  }
}

template <class T>
struct heap_allocator {
  using value_type = T;

  heap_allocator() = default;
  template <class U>
  heap_allocator(const heap_allocator<U>& /*other*/) noexcept {}

  T* allocate(std::size_t count) const {
    return on_heap<T>(count, [count] { return std::allocator<T>().allocate(count); });
  }
  void deallocate(T* items, std::size_t count) const noexcept {
    std::allocator<T>().deallocate(items, count);
  }

  friend bool operator==(const heap_allocator& /*a*/, const heap_allocator& /*b*/) { return true; }
};

template <class T>
using heap_vector = std::vector<T, heap_allocator<T>>;

template <class T, class... Arguments>
std::shared_ptr<T> make_heap_shared(Arguments&&... arguments) {
  using object = std::remove_const_t<T>;
  return std::allocate_shared<object>(heap_allocator<object>(),
                                      std::forward<Arguments>(arguments)...);
}

}  // namespace knd::detail
