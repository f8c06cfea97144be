#pragma once

namespace knd {

/// Whether writes to one element may land in any order, which is faster but lets the result vary
/// from run to run. For a run-time choice: unordered_t(flag).
struct unordered_t {
  constexpr explicit unordered_t(bool flag) : allowed(flag) {}
  bool allowed;
};

inline constexpr unordered_t unordered(true);

}  // namespace knd
