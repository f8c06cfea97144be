#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <knd/core/backend.hpp>
#include <knd/core/brief_lock.hpp>

namespace knd::detail {

struct reader;

/// The lazy expressions that read some memory, so that a write can mark them stale.
struct reader_list {
  brief_lock mutex;
  reader* first = nullptr;
};

/// The memory that an array and its views share.
class storage {
 public:
  /// Takes memory from the back end's pool.
  storage(backend& where, std::size_t bytes, const char* operation);
  /// Wraps the user's memory.
  explicit storage(view_owner owner);
  storage(const storage&) = delete;
  storage& operator=(const storage&) = delete;
  ~storage();

  bool is_foreign() const { return pool_ == nullptr; }
  /// The start of pooled memory.
  std::byte* data() const;
  const view_handle& view() const { return *owner_; }
  /// Whether a View of the user's also holds this memory.
  bool is_exported() const;
  reader_list& readers();

  /// A number that no other contents, of any storage, have had; 0 if writes may go unseen.
  std::uint64_t stamp();
  void drop_stamp() { stamp_.store(0, std::memory_order_relaxed); }
  /// From now on, the user may write without knd's knowing.
  void expose();

 private:
  pool* pool_ = nullptr;
  view_owner owner_;
  reader_list readers_;
  std::atomic<std::uint64_t> stamp_ = 0;
  std::atomic<bool> exposed_ = false;
};

}  // namespace knd::detail
