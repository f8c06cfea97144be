// roll across ranks, which is the periodic form of a stencil's shift.
#pragma once

#include <knd/dist/array.hpp>
#include <knd/ops/roll.hpp>

namespace knd {
namespace detail {

/// The messages do the rolling. The node is that of a roll by nothing on one process, since a
/// compiler may fuse the multiplies and adds of another node in other ways.
template <class X, class Zero, class Axes>
auto rolled_over_ranks(const X& x, const shape& start, const Zero& nothing, const Axes& over) {
  using space = local_space_t<X>;
  const auto still = [&] {
    if constexpr (is_dist_array<X>) {
      return knd::roll(array<value_t<X>, space>(x.reads()), nothing, over);
    } else {
      return knd::roll(make_expression<space>(x.node(), x.reads().all), nothing, over);
    }
  }();
  outlined_operands<space> reads{still.reads()};
  reads.all.rotate(start);
  return make_expression<over_ranks<space>>(still.node(), std::move(reads));
}

}  // namespace detail

/// Lazy, as on one process.
template <detail::distributed X, detail::integer Shift, detail::integer Axis>
auto roll(const X& x, Shift shift, Axis axis) {
  return detail::rolled_over_ranks(x, detail::roll_starts(x.shape(), shift, axis), 0, axis);
}

template <detail::distributed X>
auto roll(const X& x, const shape& shifts, const axes& over) {
  return detail::rolled_over_ranks(x, detail::roll_starts(x.shape(), shifts, over), shape(0), over);
}

/// Of an array of one axis. An expression is evaluated first.
template <detail::distributed X, detail::integer Shift>
auto roll(const X& x, Shift shift) {
  if (x.ndim() != 1) {
    detail::fail<shape_error>("roll", "across ranks, shape ", x.shape(), " needs an axis to roll");
  }
  return knd::roll(x.eval(), shift, 0);
}

}  // namespace knd
