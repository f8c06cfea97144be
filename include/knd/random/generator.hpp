#pragma once

#include <knd/array.hpp>
#include <knd/random/element_draws.hpp>
#include <knd/random/weighted.hpp>

namespace knd::random {

/// A place in a sequence of random bits, which each draw moves on. The values depend only on the
/// seed, the stream and the draws so far: not on the back end or on its threads.
class generator : public detail::element_draws<detail::philox> {
 public:
  /// The streams of one seed never overlap, so give each rank or thread its own.
  explicit generator(std::uint64_t seed, std::uint64_t stream = 0)
      : element_draws({seed, stream, 0}) {}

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
};

}  // namespace knd::random
