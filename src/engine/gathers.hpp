// The two halves of gather.hpp. Each takes non-empty operands of one shape that do not overlap.
#pragma once

#include <knd/engine/gather.hpp>

namespace knd::detail {

/// The axes from the slowest to the fastest, with those of the indices in the place of the axis
/// that they index, and in C order among themselves.
shape axis_order(const picks& picked);

void gather_on_host(const strided& target, const picks& from);
void scatter_on_host(const picks& to, const strided& values);

void gather_on_device(strided target, picks from);
void scatter_on_device(picks to, strided values);

}  // namespace knd::detail
