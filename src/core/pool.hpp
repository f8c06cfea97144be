#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <knd/core/backend.hpp>
#include <knd/core/brief_lock.hpp>
#include <knd/core/pool_usage.hpp>
#include <map>
#include <mutex>
#include <optional>

namespace knd::detail {

/// Keeps freed Views for reuse, because allocating one waits for the device or faults its pages in.
class pool {
 public:
  explicit pool(backend& where) : where_(where) {}

  view_owner acquire(std::size_t bytes, const char* operation);
  void release(view_owner block) noexcept;

  pool_usage usage() const;
  void limit_cache(std::optional<std::size_t> bytes);
  void empty_cache();

 private:
  struct idle_block {
    view_owner block;
    std::uint64_t freed_at;
  };

  view_owner take_cached(std::size_t bytes);
  view_owner allocate(std::size_t bytes, const char* operation);
  bool tracks_lanes() const;
  std::size_t cache_limit() const;
  void shrink_to(std::size_t bytes, std::unique_lock<brief_lock>& lock);

  backend& where_;
  mutable brief_lock mutex_;
  std::map<std::size_t, std::deque<idle_block>> idle_;  // by size, the oldest first
  pool_usage usage_;
  std::optional<std::size_t> limit_;
  std::uint64_t clock_ = 0;
  std::once_flag finalize_hook_;
};

}  // namespace knd::detail
