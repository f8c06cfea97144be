#include <atomic>
#include <knd/core/error.hpp>
#include <knd/core/storage.hpp>
#include <knd/core/view_handle.hpp>

#include "core/lane.hpp"
#include "core/pool.hpp"
#include "core/recorder.hpp"

namespace knd::detail {

void require_kokkos(const char* operation) {
  if (Kokkos::is_initialized()) return;
  fail<usage_error>(operation, Kokkos::is_finalized() ? "called after Kokkos::finalize"
                                                      : "called before Kokkos::initialize");
}

view_owner hold_nothing() {
  return view_owner(on_heap<view_handle>(1, [] { return new view_handle; }));
}

void release_view::operator()(view_handle* handle) const {
  if (!Kokkos::is_finalized()) {
    delete handle;
    return;
  }
  // Never destroyed, but reachable, so that a leak checker stays quiet.
  struct survivor {
    view_handle* handle;
    survivor* next;
  };
  static std::atomic<survivor*> latest = nullptr;
  if (auto* const kept = new (std::nothrow) survivor{handle, nullptr}) {
    kept->next = latest.exchange(kept);
  }
}

backend::backend(bool host_loops) : on_host_(host_loops), pool_(std::make_unique<pool>(*this)) {}
backend::~backend() = default;

void backend::upload(void* to, const void* from_host, std::size_t bytes) const {
  if (!on_host_) refuse_wait("to_device");
  start_upload(to, from_host, bytes);
  if (!on_host_) wait();
}

void backend::download(void* to_host, const void* from, std::size_t bytes) const {
  start_download(to_host, from, bytes);
  if (!on_host_) wait();
}

storage::storage(backend& where, std::size_t bytes, const char* operation)
    : pool_(&where.memory()), owner_(pool_->acquire(bytes, operation)) {}

storage::storage(view_owner owner) : owner_(std::move(owner)) { start_here(owner_->lanes); }

storage::~storage() {
  if (pool_ != nullptr) pool_->release(std::move(owner_));
}

std::byte* storage::data() const { return owner_->bytes.data(); }

bool storage::is_exported() const { return owner_->bytes.use_count() > 1; }

std::uint64_t storage::stamp() {
  static std::atomic<std::uint64_t> last = 0;
  if (is_foreign() || exposed_.load(std::memory_order_relaxed)) return 0;
  if (stamp_ == 0) stamp_ = ++last;
  return stamp_;
}

void storage::expose() {
  // Threads that all take elements of one array must not fight over this line of the cache.
  if (!exposed_.load(std::memory_order_relaxed)) exposed_ = true;
}

reader_list& storage::readers() {
  // Two wrappers may cover the same memory of the user's, so all of them share one list.
  static auto* const foreign_readers = new reader_list;
  return is_foreign() ? *foreign_readers : readers_;
}

}  // namespace knd::detail
