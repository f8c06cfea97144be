// Checks gathers and scatters, and makes their overlaps safe.
#include <algorithm>
#include <cstdlib>
#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>

#include "engine/gathers.hpp"
#include "engine/writes.hpp"

namespace knd::detail {
namespace {

template <class Index>
void check_as(const gather_kernels& kernels, const strided& indices, const shape& extents, int axis,
              const char* operation) {
  const index_t extent = extents[axis];
  const auto outside = [extent](Index index) { return index < -extent || index >= extent; };
  const index_t count = indices.size();
  // A short row on the host is read in less time than a reduction takes to plan.
  const bool at_hand = indices.where->on_host() && count <= 65536;
  // A list lies on the host, whatever the array's space.
  const gather_kernels& own = indices.where == &host_backend() ? host_gather_kernels() : kernels;
  if (!at_hand && read_item<Index>(own.reach(indices)) < extent) return;

  const strided dense =
      at_hand ? contiguous(indices, order::c) : copy_of(indices, host_backend(), order::c);
  const std::span values(reinterpret_cast<const Index*>(dense.data),
                         static_cast<std::size_t>(count));
  std::uint64_t signs = 0;
  for (const index_t index : values) {
    const auto bits = static_cast<std::uint64_t>(index);
    const auto limit = static_cast<std::uint64_t>(extent);
    signs |= (bits + limit) | (limit - 1 - bits);  // negative if it is too low, or too high
  }
  if (static_cast<index_t>(signs) >= 0) return;
  const auto found = std::find_if(values.begin(), values.end(), outside);
  if (found == values.end()) return;
  fail<index_error>(operation, "index ", *found, " is out of bounds for axis ", axis, " of shape ",
                    extents);
}

void gather(const strided& target, const picks& from) {
  if (target.size() == 0) return;
  if (target.where->on_host()) {
    gather_on_host(target, from);
  } else {
    gather_on_device(target, from);
  }
}

}  // namespace

void check_indices(const gather_kernels& kernels, const strided& indices, const shape& extents,
                   int axis, const char* operation) {
  if (indices.size() == 0) return;
  (indices.itemsize == 4 ? check_as<std::int32_t>
                         : check_as<std::int64_t>)(kernels, indices, extents, axis, operation);
}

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
  require_writable(target, from.first.extents, "assign");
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
  require_writable(to.whole, shape(), operation);
  while (values.rank() > to.first.rank() && values.extents[0] == 1) values = squeezed(values, 0);
  const auto apart = [&](const strided& input) {
    return may_overlap(to.whole, input) ? copy_of(input, *to.whole.where) : input;
  };
  return {apart(to.indices), broadcast(apart(values), to.first.extents, operation)};
}

void scatter(const picks& to, strided values, const char* operation) {
  prepared_write write = prepare_write(to, std::move(values), operation);
  if (write.values.size() == 0) return;
  picks safe = to;
  safe.indices = std::move(write.indices);
  if (to.whole.where->on_host()) {
    scatter_on_host(safe, write.values);
  } else {
    scatter_on_device(std::move(safe), std::move(write.values));
  }
  note_write(to.whole);
}

}  // namespace knd::detail
