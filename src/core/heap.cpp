#include <cstdint>
#include <cstdio>
#include <knd/core/error.hpp>
#include <knd/core/heap.hpp>

namespace knd::detail {
namespace {

// It holds its own text, since a heap that refused a plan has no room for a message either.
class heap_error final : public memory_error {
 public:
  explicit heap_error(std::size_t bytes) : memory_error("") {
    std::snprintf(text_, sizeof text_, "knd::heap: cannot allocate %zu bytes in Host memory",
                  bytes);
  }

  const char* what() const noexcept override { return text_; }

 private:
  char text_[80];
};

}  // namespace

void fail_heap(std::size_t count, std::size_t item_bytes) {
  throw heap_error(count > SIZE_MAX / item_bytes ? SIZE_MAX : count * item_bytes);
}

}  // namespace knd::detail
