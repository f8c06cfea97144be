// Sets gathers and scatters up, and makes their overlaps safe.
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>

#include "engine/gathers.hpp"
#include "engine/writes.hpp"

namespace knd::detail {
namespace {

void gather(const strided& target, const picks& from) {
  if (target.size() == 0) return;
  if (target.where->on_host()) {
    gather_on_host(target, from);
  } else {
    gather_on_device(target, from);
  }
}

}  // namespace

shape axis_order(const picks& picked) {
  if (picked.first.rank() < 2) return axis_order(picked.first.rank(), order::c);
  strided steps = picked.first;
  for (int axis = 0; axis < steps.rank(); ++axis) {
    if (steps.strides[axis] == 0) steps.strides[axis] = picked.pick.stride;
  }
  return axis_order(steps);
}

operands reads_of_picks(const picks& from, const char* operation) {
  operands reads;
  reads.add_counter(from.first.extents, from.first.strides,
                    reinterpret_cast<index_t>(from.first.data), operation);
  reads.add(from.indices, operation);
  reads.add_table(from.whole);
  return reads;
}

strided gathered(const picks& from) {
  strided result = allocate(*from.whole.where, from.whole.itemsize, from.first.extents, "take",
                            axis_order(from));
  gather(result, from);
  return result;
}

void gather_into(const strided& target, const picks& from) {
  begin_write(target, from.first.extents, "assign");
  if (target.extents != from.first.extents || may_overlap(target, from.whole) ||
      may_overlap(target, from.indices)) {
    copy_into(target, gathered(from), "assign");
    return;
  }
  gather(target, from);
  note_write(target);
}

prepared_write prepare_write(const picks& to, strided values, const char* operation) {
  require_kokkos(operation);
  begin_write(to.whole, shape(), operation);
  while (values.rank() > to.first.rank() && values.extents[0] == 1) values = squeezed(values, 0);
  const auto apart = [&](const strided& input) {
    return may_overlap(to.whole, input) ? copy_of(input, *to.whole.where) : input;
  };
  return {apart(to.indices), broadcast(apart(values), to.first.extents, operation)};
}

void scatter(const picks& to, strided values, const char* operation) {
  prepared_write write = prepare_write(to, std::move(values), operation);
  if (write.values.size() == 0) return;
  picks safe{to.whole, to.first, std::move(write.indices), to.pick, to.distinct, to.kernels};
  if (to.whole.where->on_host()) {
    scatter_on_host(safe, write.values);
  } else {
    scatter_on_device(std::move(safe), std::move(write.values));
  }
  note_write(to.whole);
}

}  // namespace knd::detail
