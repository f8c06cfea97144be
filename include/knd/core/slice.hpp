#pragma once

#include <cstdint>
#include <knd/core/shape.hpp>

namespace knd {

struct all_t {};
struct newaxis_t {};
struct ellipsis_t {};

/// A whole axis, or a bound that a slice leaves out: Python's `:`.
inline constexpr all_t _{};
inline constexpr newaxis_t newaxis{};
inline constexpr ellipsis_t ellipsis{};

/// Python's start:stop:step. As in Python, a single argument is the stop.
struct slice {
  struct bound {
    constexpr bound(all_t) {}
    template <detail::integer I>
    constexpr bound(I position) : value(detail::to_index(position)), given(true) {}

    index_t value = 0;
    bool given = false;
  };

  constexpr explicit slice(bound to = _) : start(_), stop(to), step(_) {}
  constexpr slice(bound from, bound to, bound by = _) : start(from), stop(to), step(by) {}

  bound start, stop, step;
};

namespace detail {

/// One argument of a basic subscript, with its type erased.
struct subscript {
  enum class kind : std::uint8_t { index, range, new_axis, rest };

  template <integer I>
  constexpr subscript(I position) : what(kind::index), range(position, _) {}
  constexpr subscript(const slice& part) : what(kind::range), range(part) {}
  constexpr subscript(all_t) : what(kind::range) {}
  constexpr subscript(newaxis_t) : what(kind::new_axis) {}
  constexpr subscript(ellipsis_t) : what(kind::rest) {}

  kind what;
  slice range;  // an index is kept in range.start
};

}  // namespace detail
}  // namespace knd
