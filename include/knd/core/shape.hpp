#pragma once

#include <cstdint>
#include <iosfwd>
#include <limits>
#include <type_traits>

namespace knd {

using index_t = std::int64_t;

inline constexpr int max_rank = 16;

/// Which axis of a new array is contiguous: the last (C) or the first (Fortran).
enum class order : std::uint8_t { c, f };

namespace detail {

template <class I>
concept integer = std::is_integral_v<I> && !std::is_same_v<std::remove_cv_t<I>, bool>;

template <class R>
concept integer_range = requires(const R& range) {
  range.end();
  requires integer<std::remove_cvref_t<decltype(*range.begin())>>;
};

/// Saturates, so that a huge size_t stays out of range instead of turning negative.
template <integer I>
constexpr index_t to_index(I value) {
  constexpr index_t largest = std::numeric_limits<index_t>::max();
  if constexpr (std::is_unsigned_v<I> && sizeof(I) == sizeof(index_t)) {
    if (value > static_cast<I>(largest)) return largest;
  }
  return static_cast<index_t>(value);
}

[[noreturn]] void fail_rank();

}  // namespace detail

/// One integer for each of up to 16 axes: extents, or strides.
class shape {
 public:
  using value_type = index_t;
  using const_iterator = const index_t*;

  shape() = default;

  template <detail::integer... I>
  shape(I... extents) {
    (push_back(detail::to_index(extents)), ...);
  }

  template <detail::integer_range R>
  shape(const R& extents) {
    for (const auto extent : extents) push_back(detail::to_index(extent));
  }

  int size() const { return rank_; }
  bool empty() const { return rank_ == 0; }
  index_t operator[](int axis) const { return values_[axis]; }
  index_t& operator[](int axis) { return values_[axis]; }
  const index_t* begin() const { return values_; }
  const index_t* end() const { return values_ + rank_; }

  void push_back(index_t value) {
    if (rank_ == max_rank) detail::fail_rank();
    values_[rank_++] = value;
  }
  void insert(int axis, index_t value);
  void erase(int axis);

  friend bool operator==(const shape& a, const shape& b);

 private:
  int rank_ = 0;
  index_t values_[max_rank] = {};
};

/// Prints as Python does: (), (3,) or (2, 3).
std::ostream& operator<<(std::ostream& out, const shape& extents);

namespace detail {

/// The number of elements. Throws if an extent is negative or the product overflows.
index_t element_count(const shape& extents, const char* operation);

void require_one_element(const shape& extents, const char* operation);

/// The shape that both broadcast to, by NumPy's rule.
shape broadcast_shapes(const shape& a, const shape& b, const char* operation);

constexpr index_t ceil_div(index_t a, index_t b) { return (a + b - 1) / b; }

}  // namespace detail
}  // namespace knd
