#pragma once

#include <cstddef>
#include <knd/core/backend.hpp>
#include <optional>

namespace knd {

/// Bytes in one space's pool.
struct pool_usage {
  std::size_t in_use = 0;  // held by arrays
  std::size_t cached = 0;  // idle, kept for reuse
  std::size_t peak = 0;    // the most that in_use has been
};

namespace detail {

pool_usage usage_of(const backend& where);
void limit_cache(backend& where, std::optional<std::size_t> bytes);
void empty_cache(backend& where);

/// For tests: fills every new array with 0xFF bytes (NaN), so that reading one unwritten shows.
void poison_new_arrays(bool enabled);

}  // namespace detail
}  // namespace knd
