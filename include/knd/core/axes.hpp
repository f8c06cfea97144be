#pragma once

#include <cstdint>
#include <knd/core/shape.hpp>

namespace knd {

/// An axes argument: 1, {0, 2}, {} (no axes), a container of integers, or axes::all().
class axes {
 public:
  axes() = default;

  template <detail::integer... I>
  axes(I... listed) : listed_(listed...) {}

  template <detail::integer_range R>
  axes(const R& listed) : listed_(listed) {}

  static axes all() {
    axes every;
    every.all_ = true;
    return every;
  }

  bool is_all() const { return all_; }
  /// As given, unchecked.
  const shape& listed() const { return listed_; }

  /// The axes of an array of this rank, from 0, in the order given. Throws on a bad or repeated
  /// one.
  shape resolve(int rank, const char* operation) const;

  /// The same, with bit `axis` set for each.
  std::uint32_t mask(int rank, const char* operation) const;

 private:
  shape listed_;
  bool all_ = false;
};

/// Whether reduced axes stay in the result with length 1. For a run-time choice: keepdims_t(flag).
struct keepdims_t {
  constexpr explicit keepdims_t(bool flag) : keep(flag) {}
  bool keep;
};

inline constexpr keepdims_t keepdims(true);

namespace detail {

/// An axis counted from 0. Throws if it is out of range.
int resolve_axis(index_t axis, int rank, const char* operation);

/// Throws if the axes in `over` hold no element.
void require_terms(const shape& extents, const axes& over, const char* operation);

constexpr bool has_axis(std::uint32_t mask, int axis) { return (mask >> axis & 1U) != 0; }

}  // namespace detail
}  // namespace knd
