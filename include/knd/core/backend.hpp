#pragma once

#include <cstddef>
#include <knd/core/shape.hpp>
#include <memory>

namespace knd::detail {

class pool;
struct elementwise_kernel;
struct view_handle;

/// Gives a View back to Kokkos; after Kokkos::finalize, when that would abort, leaves it be.
struct release_view {
  void operator()(view_handle* handle) const;
};

/// A Kokkos::View of any type and space, held for the memory that it keeps alive.
using view_owner = std::unique_ptr<view_handle, release_view>;

/// What compiled code needs of an execution space and its memory space.
class backend {
 public:
  /// Does share number `task` of some work.
  using task_function = void (*)(const void* work, int task);

  explicit backend(bool host_loops);
  backend(const backend&) = delete;
  backend& operator=(const backend&) = delete;
  virtual ~backend();

  /// Whether the work runs as loops on the host, in memory that the host can read.
  bool on_host() const { return on_host_; }
  pool& memory() const { return *pool_; }

  virtual const char* name() const = 0;
  virtual int concurrency() const = 0;
  virtual void wait() const = 0;
  virtual view_owner allocate(std::size_t bytes) const = 0;

  /// Both return when the bytes have arrived.
  void upload(void* to, const void* from_host, std::size_t bytes) const;
  void download(void* to_host, const void* from, std::size_t bytes) const;
  /// Both may return before.
  virtual void start_upload(void* to, const void* from_host, std::size_t bytes) const = 0;
  virtual void start_download(void* to_host, const void* from, std::size_t bytes) const = 0;

  /// Host only: one parallel_for over `tasks` shares of the work.
  virtual void run_tasks(const char* label, int tasks, task_function run,
                         const void* work) const = 0;

  /// Device only: kernels that copy, or fill with, words of 1, 2, 4, 8 or 16 bytes.
  virtual elementwise_kernel copy_kernel(int word_size) const = 0;
  virtual elementwise_kernel fill_kernel(int word_size, const void* word) const = 0;

 private:
  bool on_host_;
  std::unique_ptr<pool> pool_;
};

/// The back end of knd::host.
backend& host_backend();

/// Throws unless Kokkos is between initialize and finalize.
void require_kokkos(const char* operation);

}  // namespace knd::detail
