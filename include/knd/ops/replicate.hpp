// Copies that hold each element several times.
#pragma once

#include <knd/engine/compact.hpp>
#include <knd/ops/reductions.hpp>
#include <knd/ops/searching.hpp>
#include <knd/ops/take.hpp>

namespace knd {
namespace detail {

strided tiled(const strided& a, const shape& counts);
strided repeated(const strided& a, index_t count, std::optional<index_t> axis);

/// Throws unless there is one count, or one for each position of the axis. Returns the number.
index_t require_counts_fit(const strided& whole, const shape& counts, index_t axis);
/// Throws unless the counts are not negative, and their sum cannot overflow.
void require_counts_within(index_t least, index_t most, index_t number);
/// Each position as often as its count says. The counts are int64, and they and the result lie on
/// the host.
strided repeated_positions(const strided& counts);

template <class Space>
strided repeated_positions_on_device(const array<index_t, Space>& counts) {
  if (counts.size() == 0) return counts.untyped();
  require_counts_within(knd::min(counts).item(), knd::max(counts).item(), counts.size());
  const strided ends = scan_with<Space, running_count>("repeat", "knd::repeat", counts.node(),
                                                       reads_of("repeat", counts), 0);
  const auto copies = counting<Space>(shape(last_count(ends)), shape(1), 0, "repeat");
  return knd::searchsorted(array<index_t, Space>(ends), copies, side::right).untyped();
}

}  // namespace detail

/// The whole array, repeated along each axis. The shorter of the two shapes gets leading ones.
template <array_like X>
detail::array_of<X> tile(const X& x, const shape& counts) {
  return detail::array_of<X>(detail::tiled(x.eval().untyped(), counts));
}

/// Each position of an axis, `count` times over. Without an axis, each element in C order.
template <array_like X, detail::integer I>
detail::array_of<X> repeat(const X& x, I count, std::optional<index_t> axis = std::nullopt) {
  return detail::array_of<X>(detail::repeated(x.eval().untyped(), detail::to_index(count), axis));
}

/// The same, with a count for each position. The host waits, to learn the result's shape.
template <array_like X, class Counts = list>
  requires(array_like<Counts> || std::is_same_v<Counts, list>)
detail::array_of<X> repeat(const X& x, const Counts& counts,
                           std::optional<index_t> axis = std::nullopt) {
  using space = typename X::space_type;
  const detail::strided whole = detail::along_or_flat(x.eval().untyped(), axis);
  const detail::strided given = detail::indices_as<index_t, space>(counts);
  if (detail::require_counts_fit(whole, given.extents, axis.value_or(0)) == 1) {
    return detail::array_of<X>(
        detail::repeated(whole, detail::read_item<index_t>(given), axis.value_or(0)));
  }
  const detail::strided positions = [&] {
    if constexpr (array_like<Counts> && !detail::runs_on_host<space>) {
      return detail::repeated_positions_on_device(array<index_t, space>(given));
    } else {
      return detail::repeated_positions(given);
    }
  }();
  return detail::array_of<X>(detail::gathered(detail::take_picks(
      whole, positions, axis.value_or(0), mode::clip, detail::gather_kernels_of<space>())));
}

}  // namespace knd
