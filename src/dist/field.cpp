#include "dist/field.hpp"

#include <algorithm>
#include <knd/engine/kokkos_backend.hpp>

#include "engine/iteration.hpp"

namespace knd::detail::mpi {
namespace {

// An outline's space, which tells it from an ordinary array. Its pool gives each field an address.
backend& nowhere() {
  static auto* const only = new kokkos_backend<execution_t<host>, memory_t<host>, true>;
  return *only;
}

}  // namespace

form form::plain(layout_pointer blocks) {
  const int rank = blocks->rank();
  return {std::move(blocks), filled(rank, 0), axis_order(rank, order::c)};
}

strided cut_out(strided a, const shape& origin, const region& part) {
  auto first = reinterpret_cast<std::uintptr_t>(a.data);  // a counter has no real address
  for (int axis = 0; axis < a.rank(); ++axis) {
    first = shifted(first, (part.first[axis] - origin[axis]) * a.strides[axis]);
    a.strides[axis] *= part.step[axis];
  }
  a.extents = part.count;
  if (a.size() > 0) a.data = address(first);
  return a;
}

field::field(form agreed, strided block_with_halos)
    : storage(nowhere(), 1, "dist"), form(std::move(agreed)), padded(std::move(block_with_halos)) {}

box field::reach() const {
  box all{blocks->own.first, padded.extents};
  for (int axis = 0; axis < all.rank(); ++axis) all.first[axis] -= halo[axis];
  return all;
}

box field::room_for_stencils() const {
  return shares_halos ? intersection(reach(), box::of(blocks->extents)) : reach();
}

strided field::block() const { return at({blocks->own, filled(blocks->rank(), 1)}); }

strided field::at(const region& part) const { return cut_out(padded, reach().first, part); }

strided field::original_of(region part) const {
  for (int axis = 0; axis < part.rank(); ++axis) {
    const index_t extent = blocks->extents[axis];
    part.first[axis] = (part.first[axis] % extent + extent) % extent;
  }
  return at(part);
}

shape outline_strides(const shape& extents) {
  shape strides = extents;
  index_t stride = 1;
  for (int axis = extents.size() - 1; axis >= 0; --axis) {
    strides[axis] = std::exchange(stride, stride * std::max<index_t>(extents[axis], 1));
  }
  return strides;
}

strided make_field(const form& agreed, strided block_with_halos) {
  strided outline(nowhere(), 1);
  outline.memory = make_heap_shared<field>(agreed, std::move(block_with_halos));
  outline.data = outline.memory->data();
  outline.extents = agreed.blocks->extents;
  outline.strides = outline_strides(outline.extents);
  return outline;
}

strided allocate_field(const form& agreed, backend& where, int itemsize, const char* operation) {
  shape extents = agreed.blocks->own.count;
  for (int axis = 0; axis < extents.size(); ++axis) extents[axis] += 2 * agreed.halo[axis];
  return make_field(agreed, allocate(where, itemsize, extents, operation, agreed.slowest_first));
}

const field* field_of(const strided& a) {
  return a.where == &nowhere() ? static_cast<const field*>(a.memory.get()) : nullptr;
}

const field& require_field(const strided& outline, const char* operation) {
  const field* const found = field_of(outline);
  if (found == nullptr) {
    fail<usage_error>(operation,
                      "the array has no ranks: it was default-constructed or moved from");
  }
  return *found;
}

void require_same_views(const operands& reads, const char* operation) {
  const heap_vector<operand> list = reads.list(operation);
  const strided* spread = list.front().array;
  std::ostringstream views;
  for (const operand& read : list) {
    const strided& view = *read.array;
    const field* const source = field_of(view);
    if (source == nullptr) continue;
    spread = &view;
    views << "; " << view.extents << " from element " << view.data - source->data()
          << " by strides " << view.strides << " of " << source->blocks->extents << " on grid "
          << source->blocks->grid;
    if (read.start != nullptr) views << ", rolled to " << *read.start;
  }
  const team& ranks = *require_field(*spread, operation).blocks->ranks;
  ranks.require_same<shape_error>(operation, "shape ", reads.extents(), views.str());
}

bool is_whole(const strided& outline) {
  const field& all = *field_of(outline);
  return outline.extents == all.blocks->extents && outline.data == all.data() &&
         is_contiguous(outline, order::c);
}

}  // namespace knd::detail::mpi
