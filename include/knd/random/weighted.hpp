// Choices with given probabilities.
#pragma once

#include <knd/array.hpp>
#include <knd/random/draw.hpp>

namespace knd::detail {

/// Integers sum exactly, so every back end gives each value the same tickets.
template <class Space>
array<index_t, Space> draw_tickets(const array<double, Space>& p, const shape& extents,
                                   philox& bits) {
  const auto ends = knd::cumsum(astype<index_t>(p * 0x1p62));
  const index_t total = ends(slice(-1, _)).item();
  return knd::searchsorted(ends, draw_integers<Space>(index_t{0}, total - 1, extents, bits),
                           side::right);
}

/// Each value waits for a random time with mean 1 / p, and the first to arrive are chosen.
template <class Space>
array<index_t, Space> draw_arrivals(const array<double, Space>& p, index_t count, philox& bits) {
  const index_t possible = knd::count_nonzero(p).item();
  if (possible < count) {
    fail<value_error>("choice", "cannot choose ", count, " values without replacement, since only ",
                      possible, " have a probability above 0");
  }
  const auto waits = draw<Space>("knd::choice", exponentials<double>{1}, p.shape(), bits);
  // As logarithms, since a quotient could overflow and tie with those that never arrive.
  return knd::copy(knd::argsort(knd::log(waits) - knd::log(p))(slice(0, count)));
}

template <array_like P, class Space = typename P::space_type>
array<index_t, Space> draw_weighted(index_t n, const shape& extents, bool replace, const P& given,
                                    philox& bits) {
  static_assert(!is_complex<value_t<P>>, "knd: probabilities are real");
  const index_t count = choice_count(n, extents, replace);
  if (given.shape() != shape(n) || n == 0) {
    fail<shape_error>("choice", "probabilities of shape ", given.shape(), " do not suit ", n,
                      " values");
  }
  const array<double, Space> p = astype<double>(given);
  using precision = std::conditional_t<std::is_same_v<value_t<P>, float>, float, double>;
  require_probabilities(knd::min(p).item(), knd::sum(p).item(),
                        std::numeric_limits<precision>::epsilon());
  philox after = bits;
  auto result = replace ? draw_tickets(p, extents, after)
                        : knd::reshape(draw_arrivals(p, count, after), extents);
  bits = after;
  return result;
}

}  // namespace knd::detail
