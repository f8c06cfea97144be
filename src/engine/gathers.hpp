// The two halves of gather.hpp. Each takes non-empty operands of one shape that do not overlap.
#pragma once

#include <knd/engine/gather.hpp>

namespace knd::detail {

/// The axes from the slowest to the fastest, with those of the indices in the place of the axis
/// that they index, and in C order among themselves.
shape axis_order(const picks& picked);

/// The inputs of a write to picks: apart from its target, and the values broadcast to the picks.
struct prepared_write {
  strided indices, values;
};

/// Throws if the target cannot be written, or the values do not fit.
prepared_write prepare_write(const picks& to, strided values, const char* operation);

void gather_on_host(const strided& target, const picks& from);
void scatter_on_host(const picks& to, const strided& values);

void gather_on_device(strided target, picks from);
void scatter_on_device(picks to, strided values);

}  // namespace knd::detail
