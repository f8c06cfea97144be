#pragma once

#include <knd/expr/scalar.hpp>
#include <knd/random/draw.hpp>

namespace knd::detail {

/// A generator's draws in which each element depends on its own position alone.
template <class Bits>
class element_draws {
 public:
  /// The blocks of 128 bits used so far. With the seed and the stream, it is the whole state.
  std::uint64_t position() const { return bits_.position; }
  void advance(std::uint64_t blocks) { bits_.position += blocks; }

  /// In [low, high).
  template <class T = double, class Space = device>
  auto uniform(double low, double high, const shape& extents) {
    return draw<Space>("knd::uniform", uniform_between<real<T>>(low, high), extents, bits_);
  }
  template <class T = double, class Space = device>
  auto uniform(const shape& extents) {
    return uniform<T, Space>(0, 1, extents);
  }

  template <class T = double, class Space = device>
  auto normal(double loc, double scale, const shape& extents) {
    require_scale(scale, "normal");
    const normals<real<T>> values{static_cast<T>(loc), static_cast<T>(scale)};
    return draw<Space>("knd::normal", values, extents, bits_);
  }
  template <class T = double, class Space = device>
  auto normal(const shape& extents) {
    return normal<T, Space>(0, 1, extents);
  }

  template <class T = double, class Space = device>
  auto exponential(double scale, const shape& extents) {
    require_scale(scale, "exponential");
    const exponentials<real<T>> values{static_cast<T>(scale)};
    return draw<Space>("knd::exponential", values, extents, bits_);
  }
  template <class T = double, class Space = device>
  auto exponential(const shape& extents) {
    return exponential<T, Space>(1, extents);
  }

  /// In [low, high), or in [low, high] with `endpoint`.
  template <class T = std::int64_t, class Space = device, integer Low, integer High>
  auto integers(Low low, High high, const shape& extents, bool endpoint = false) {
    static_assert(integer<T>, "knd: integers draws an integer type");
    if (element_count(extents, "integers") == 0)
      return draw_integers<Space>(T{}, T{}, extents, bits_);
    if (endpoint ? integer_less(high, low) : !integer_less(low, high)) {
      fail<value_error>("integers", "the range from ", +low, " to ", +high, " is empty");
    }
    const auto as_element = [](auto x) { return convert_scalar<T>(x, "integers"); };
    const T last = endpoint   ? as_element(high)
                   : high > 0 ? as_element(high - 1)
                              : as_element(static_cast<index_t>(high) - 1);
    return draw_integers<Space>(as_element(low), last, extents, bits_);
  }

 protected:
  explicit element_draws(Bits bits) : bits_(std::move(bits)) {}

  Bits bits_;

 private:
  template <class T>
  struct checked_real {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                  "knd: this distribution draws float or double; for integers, use integers");
    using type = T;
  };
  template <class T>
  using real = typename checked_real<T>::type;
};

}  // namespace knd::detail
