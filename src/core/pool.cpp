#include "core/pool.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <knd/core/error.hpp>
#include <knd/core/pool_checks.hpp>
#include <knd/core/view_handle.hpp>

#include "core/asan.hpp"
#include "core/finalize.hpp"
#include "core/lane.hpp"
#include "core/parallel_region.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace knd::detail {
namespace {

constexpr std::size_t least_cache_limit = std::size_t{256} << 20;

constexpr std::size_t most_foreign_blocks = 8;

std::atomic<bool> poisoning = false, bypassing = false;
std::atomic<std::int64_t> requests_to_grant = -1;

bool is_refused() {
  if (requests_to_grant <= 0) return requests_to_grant == 0;
  --requests_to_grant;
  return false;
}

// Eight sizes for each power of two: blocks fit many requests and waste at most an eighth.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 8, 256);
  return (bytes + step - 1) / step * step;
}

// Huge pages cut the cost of the first touch, and the TLB misses of strided access.
void ask_for_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, start, bytes) != nullptr) {
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // a hint: failure is harmless
  }
#endif
}

void poison(const backend& where, std::byte* start, std::size_t bytes) {
  const heap_vector<unsigned char> pattern(std::min(bytes, std::size_t{1} << 20), 0xFF);
  for (std::size_t done = 0; done < bytes; done += pattern.size()) {
    where.upload(start + done, pattern.data(), std::min(pattern.size(), bytes - done));
  }
}

}  // namespace

view_owner pool::acquire(std::size_t bytes, const char* operation) {
  view_owner block = pools_are_bypassed() ? nullptr : take_cached(size_class(bytes));
  const bool is_new = !block;
  if (is_new) block = allocate(bytes, operation);
  try {
    if (is_new) {
      start_here(block->lanes);
    } else if (tracks_lanes()) {
      take_over(block->lanes);
    }
    if (where_.on_host()) ASAN_UNPOISON_MEMORY_REGION(block->bytes.data(), bytes);
    if (poisoning.load(std::memory_order_relaxed) && (where_.on_host() || !pools_are_bypassed())) {
      poison(where_, block->bytes.data(), bytes);
    }
  } catch (...) {
    release(std::move(block));
    throw;
  }
  return block;
}

view_owner pool::take_cached(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto found = idle_.find(bytes);
  if (found == idle_.end() || found->second.empty()) return nullptr;
  std::deque<idle_block>& blocks = found->second;
  auto chosen = blocks.end() - 1;
  if (tracks_lanes()) {
    // Another instance's block would tie the two queues, so it is taken only when they pile up.
    const auto own = std::find_if(blocks.rbegin(), blocks.rend(), [](const idle_block& idle) {
      return written_here(idle.block->lanes);
    });
    if (own == blocks.rend() && blocks.size() < most_foreign_blocks) return nullptr;
    chosen = own == blocks.rend() ? blocks.begin() : own.base() - 1;
  }
  view_owner block = std::move(chosen->block);
  if (chosen + 1 == blocks.end()) {
    blocks.pop_back();  // far quicker than erase
  } else {
    blocks.erase(chosen);
  }
  usage_.cached -= bytes;
  usage_.in_use += bytes;
  usage_.peak = std::max(usage_.peak, usage_.in_use);
  return block;
}

view_owner pool::allocate(std::size_t bytes, const char* operation) {
  std::call_once(finalize_hook_, [this] { at_finalize([this] { limit_cache(0); }); });
  const auto attempt = [&](std::size_t size) -> view_owner {
    try {
      return is_refused() ? nullptr : where_.allocate(size);
    } catch (const std::exception&) {  // the type differs between Kokkos' versions
      return nullptr;
    }
  };
  const std::size_t rounded = pools_are_bypassed() ? bytes : size_class(bytes);
  view_owner block = attempt(rounded);
  if (!block) {
    empty_cache();
    block = attempt(rounded);
  }
  if (!block) block = attempt(bytes);  // an array that fits must not fail for its rounding
  if (!block) {
    fail<memory_error>(operation, "cannot allocate ", bytes, " bytes in ", where_.name(),
                       " memory, where arrays hold ", usage().in_use, " bytes");
  }
  const std::size_t size = block->bytes.size();
  if (where_.on_host()) {
    ask_for_huge_pages(block->bytes.data(), size);
    ASAN_POISON_MEMORY_REGION(block->bytes.data(), size);
  }
  const std::lock_guard lock(mutex_);
  usage_.in_use += size;
  usage_.peak = std::max(usage_.peak, usage_.in_use);
  return block;
}

void pool::release(view_owner block) noexcept {
  const std::size_t bytes = block->bytes.size();
  std::unique_lock lock(mutex_);
  usage_.in_use -= bytes;
  // A View that the user still holds keeps the memory, and frees it in the end.
  if (block->bytes.use_count() > 1) return;
  const std::size_t limit = pools_are_bypassed() ? 0 : cache_limit();
  const bool serves_again = bytes <= limit && bytes == size_class(bytes);
  if (!serves_again && !in_parallel_region()) return;
  if (where_.on_host()) ASAN_POISON_MEMORY_REGION(block->bytes.data(), bytes);
  try {
    idle_block& idle = idle_[bytes].emplace_back();
    idle = {std::move(block), ++clock_};
  } catch (const std::bad_alloc&) {
    return;
  }
  usage_.cached += bytes;
  shrink_to(limit, lock);
}

bool pool::tracks_lanes() const { return !where_.on_host() && lanes_in_use(); }

std::size_t pool::cache_limit() const {
  return limit_.value_or(std::max(least_cache_limit, usage_.peak));
}

// To free a View, Kokkos waits for its kernels, and a host's kernel may itself be calling knd. So
// none is freed under the lock, and inside a parallel region the cache stays as it is.
void pool::shrink_to(std::size_t bytes, std::unique_lock<brief_lock>& lock) {
  while (usage_.cached > bytes && !in_parallel_region()) {
    std::erase_if(idle_, [](const auto& entry) { return entry.second.empty(); });
    const auto oldest = std::min_element(idle_.begin(), idle_.end(), [](auto& a, auto& b) {
      return a.second.front().freed_at < b.second.front().freed_at;
    });
    usage_.cached -= oldest->first;
    view_owner block = std::move(oldest->second.front().block);
    oldest->second.pop_front();
    lock.unlock();
    block.reset();
    lock.lock();
  }
}

pool_usage pool::usage() const {
  const std::lock_guard lock(mutex_);
  return usage_;
}

void pool::limit_cache(std::optional<std::size_t> bytes) {
  std::unique_lock lock(mutex_);
  limit_ = bytes;
  shrink_to(cache_limit(), lock);
}

void pool::empty_cache() {
  std::unique_lock lock(mutex_);
  shrink_to(0, lock);
}

pool_usage usage_of(const backend& where) { return where.memory().usage(); }
void limit_cache(backend& where, std::optional<std::size_t> bytes) {
  where.memory().limit_cache(bytes);
}
void empty_cache(backend& where) { where.memory().empty_cache(); }
void poison_new_arrays(bool enabled) { poisoning = enabled; }
void bypass_pools(bool bypassed) { bypassing = bypassed; }
bool pools_are_bypassed() { return bypassing.load(std::memory_order_relaxed); }
void refuse_memory_after(std::int64_t requests) { requests_to_grant = requests; }

}  // namespace knd::detail
