#pragma once

#include <knd/array.hpp>
#include <knd/random/draw.hpp>
#include <knd/random/weighted.hpp>

namespace knd::random {

/// A place in a sequence of random bits, which each draw moves on. The values depend only on the
/// seed, the stream and the draws so far: not on the back end or on its threads.
class generator {
 public:
  /// The streams of one seed never overlap, so give each rank or thread its own.
  explicit generator(std::uint64_t seed, std::uint64_t stream = 0) : bits_{seed, stream, 0} {}

  /// The blocks of 128 bits used so far. With the seed and the stream, it is the whole state.
  std::uint64_t position() const { return bits_.position; }
  void advance(std::uint64_t blocks) { bits_.position += blocks; }

  /// In [low, high).
  template <class T = double, class Space = device>
  array<T, Space> uniform(double low, double high, const shape& extents) {
    return detail::draw<Space>("knd::uniform", detail::uniform_between<real<T>>(low, high), extents,
                               bits_);
  }
  template <class T = double, class Space = device>
  array<T, Space> uniform(const shape& extents) {
    return uniform<T, Space>(0, 1, extents);
  }

  template <class T = double, class Space = device>
  array<T, Space> normal(double loc, double scale, const shape& extents) {
    detail::require_scale(scale, "normal");
    const detail::normals<real<T>> values{static_cast<T>(loc), static_cast<T>(scale)};
    return detail::draw<Space>("knd::normal", values, extents, bits_);
  }
  template <class T = double, class Space = device>
  array<T, Space> normal(const shape& extents) {
    return normal<T, Space>(0, 1, extents);
  }

  template <class T = double, class Space = device>
  array<T, Space> exponential(double scale, const shape& extents) {
    detail::require_scale(scale, "exponential");
    const detail::exponentials<real<T>> values{static_cast<T>(scale)};
    return detail::draw<Space>("knd::exponential", values, extents, bits_);
  }
  template <class T = double, class Space = device>
  array<T, Space> exponential(const shape& extents) {
    return exponential<T, Space>(1, extents);
  }

  /// In [low, high), or in [low, high] with `endpoint`.
  template <class T = std::int64_t, class Space = device, detail::integer Low, detail::integer High>
  array<T, Space> integers(Low low, High high, const shape& extents, bool endpoint = false) {
    static_assert(detail::integer<T>, "knd: integers draws an integer type");
    if (detail::element_count(extents, "integers") == 0) return empty<T, Space>(extents);
    if (endpoint ? detail::integer_less(high, low) : !detail::integer_less(low, high)) {
      detail::fail<value_error>("integers", "the range from ", +low, " to ", +high, " is empty");
    }
    const auto as_element = [](auto x) { return detail::convert_scalar<T>(x, "integers"); };
    const T last = endpoint   ? as_element(high)
                   : high > 0 ? as_element(high - 1)
                              : as_element(static_cast<index_t>(high) - 1);
    return detail::draw_integers<Space>(as_element(low), last, extents, bits_);
  }

  /// 0 to n - 1 in a random order.
  template <class Space = device, detail::integer I>
  array<index_t, Space> permutation(I n) {
    const index_t count = detail::element_count(n, "permutation");
    return detail::draw_distinct<Space>(count, count, bits_);
  }

  /// A copy, in a random order along an axis.
  template <array_like X>
  detail::array_of<X> permutation(const X& x, index_t axis = 0) {
    return pick(x, axis, "permutation",
                [](generator& g, index_t n) { return g.permutation<typename X::space_type>(n); });
  }

  /// The same, in place.
  template <array_like X>
  void shuffle(X&& target, index_t axis = 0) {
    generator after = *this;
    const auto shuffled = after.permutation(target, axis);
    std::forward<X>(target).assign(shuffled);
    *this = after;
  }

  /// Values in [0, n). The cost does not grow with n.
  template <class Space = device, detail::integer I>
  array<index_t, Space> choice(I n, const shape& extents, bool replace = true) {
    const auto population = detail::convert_scalar<index_t>(n, "choice");
    const index_t count = detail::choice_count(population, extents, replace);
    if (replace || count == 0) return integers<index_t, Space>(0, population, extents);
    return knd::reshape(detail::draw_distinct<Space>(population, count, bits_), extents);
  }

  /// Values in [0, n), with the probabilities in `p`. The host waits to check those.
  template <detail::integer I, array_like P>
  array<index_t, typename P::space_type> choice(I n, const shape& extents, bool replace,
                                                const P& p) {
    return detail::draw_weighted(detail::to_index(n), extents, replace, p, bits_);
  }

  /// Entries of x along an axis, which `extents` takes the place of.
  template <array_like X>
  detail::array_of<X> choice(const X& x, const shape& extents, bool replace = true,
                             index_t axis = 0) {
    return pick(x, axis, "choice", [&](generator& g, index_t n) {
      return g.choice<typename X::space_type>(n, extents, replace);
    });
  }
  template <array_like X, array_like P>
  detail::array_of<X> choice(const X& x, const shape& extents, bool replace, const P& p,
                             index_t axis = 0) {
    return pick(x, axis, "choice",
                [&](generator& g, index_t n) { return g.choice(n, extents, replace, p); });
  }

 private:
  // The entries at the positions that `draw` gives. They are in range, so the host need not check.
  template <class X, class Draw>
  detail::array_of<X> pick(const X& x, index_t axis, const char* operation, Draw draw) {
    const index_t n = x.shape(detail::resolve_axis(axis, x.ndim(), operation));
    generator after = *this;
    auto result = knd::take(x, draw(after, n), axis, mode::clip).eval();
    *this = after;
    return result;
  }

  template <class T>
  struct checked_real {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                  "knd: this distribution draws float or double; for integers, use integers");
    using type = T;
  };
  template <class T>
  using real = typename checked_real<T>::type;

  detail::philox bits_;
};

}  // namespace knd::random
