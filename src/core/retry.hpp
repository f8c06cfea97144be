#pragma once

#include <knd/core/error.hpp>
#include <knd/core/pool_usage.hpp>

namespace knd::detail {

/// For a call that allocates outside the pool, which may be holding idle memory that it needs.
template <class Call>
auto retrying_with_empty_cache(backend& where, const Call& call) {
  try {
    return call();
  } catch (const memory_error&) {
    empty_cache(where);
    return call();
  }
}

}  // namespace knd::detail
