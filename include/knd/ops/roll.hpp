// roll, which is lazy: it fuses into the expression around it.
#pragma once

#include <knd/array/array.hpp>
#include <knd/engine/rolled.hpp>

namespace knd {
namespace detail {

/// An array, and for each axis the index that a roll brings to 0.
struct roll_plan {
  strided source;
  shape start;
};

/// The shifts and the axes broadcast together; shifts of one axis add up.
shape roll_starts(const shape& extents, const shape& shifts, const axes& over);

/// What is left to do, on at most `axis_count` axes, once any others are rolled by copying.
roll_plan plan_roll(const strided& a, const shape& shifts, const axes& over, int axis_count);
roll_plan plan_flat_roll(const strided& a, index_t shift);

template <int Axes, array_like X>
auto rolled_from(const X& x, const shape& start) {
  using space = typename X::space_type;
  operands reads = reads_of("roll", x);
  if constexpr (runs_on_host<space>) {
    reads.rotate(start);
    // Never a bare leaf, which would stand for the array as it lies.
    return make_expression<space>(make_apply(convert_to<value_t<X>>{}, x.node()), std::move(reads));
  } else {
    rolled<std::remove_cvref_t<decltype(x.node())>, Axes> node{{x.node()}};
    roll_ports(reads, start, Axes, node.shifts.data());
    return make_expression<space>(node, std::move(reads));
  }
}

}  // namespace detail

/// Moves the elements `shift` places along an axis; those that leave one end enter at the other.
template <array_like X, detail::integer Shift, detail::integer Axis>
auto roll(const X& x, Shift shift, Axis axis) {
  return detail::rolled_from<1>(x, detail::roll_starts(x.shape(), shift, axis));
}

/// The same along several axes.
template <array_like X>
auto roll(const X& x, const shape& shifts, const axes& over) {
  using detail::counted_axes, detail::rolled_from;
  using space = typename X::space_type;
  if constexpr (detail::runs_on_host<space>) {
    return rolled_from<counted_axes>(x, detail::roll_starts(x.shape(), shifts, over));
  } else if constexpr (detail::is_array<X>) {  // a rare copy spares the usual case a loop
    const detail::roll_plan plan = detail::plan_roll(x.untyped(), shifts, over, counted_axes);
    return rolled_from<counted_axes>(detail::array_of<X>(plan.source), plan.start);
  } else {
    shape start = detail::roll_starts(x.shape(), shifts, over);
    detail::operands reads = detail::reads_of("roll", x);
    detail::rolled_by_digits<std::remove_cvref_t<decltype(x.node())>> node{{x.node()}};
    node.count = detail::roll_other_ports(reads, start, node.digits, node.strides);
    return rolled_from<counted_axes>(detail::make_expression<space>(node, std::move(reads)), start);
  }
}

/// The same through all elements in C order. An expression is evaluated first.
template <array_like X, detail::integer Shift>
auto roll(const X& x, Shift shift) {
  const detail::roll_plan plan =
      detail::plan_flat_roll(x.eval().untyped(), detail::to_index(shift));
  return detail::rolled_from<1>(detail::array_of<X>(plan.source), plan.start);
}

}  // namespace knd
