// Gathers and scatters as elementwise kernels on the widest words that the layout allows.
#include <algorithm>
#include <bit>
#include <knd/engine/run.hpp>
#include <utility>

#include "engine/gathers.hpp"

namespace knd::detail {
namespace {

// Recasts the items, and an axis along which both sides are dense, as aligned words. `passive`
// has the indices' shape, and follows them.
void split_into_words(picks& picked, strided& in_order, strided* passive) {
  strided& first = picked.first;
  const int size = first.itemsize;
  int run_axis = -1;
  auto bits = static_cast<std::uintptr_t>(picked.pick.stride | 16) |
              reinterpret_cast<std::uintptr_t>(first.data) |
              reinterpret_cast<std::uintptr_t>(in_order.data);
  for (int axis = 0; axis < first.rank(); ++axis) {
    if (first.extents[axis] == 1) continue;
    if (run_axis < 0 && picked.indices.extents[axis] == 1 && first.strides[axis] == size &&
        in_order.strides[axis] == size) {
      run_axis = axis;
    } else {
      bits |= static_cast<std::uintptr_t>(first.strides[axis] | in_order.strides[axis]);
    }
  }
  const index_t run = run_axis < 0 ? size : size * first.extents[run_axis];
  const int word = 1 << std::countr_zero(bits | static_cast<std::uintptr_t>(run));
  if (word == size) return;
  if (run_axis < 0) {
    run_axis = first.rank();
    for (strided* a : {&first, &in_order, &picked.indices, passive}) {
      if (a == nullptr) continue;
      a->extents.push_back(1);
      a->strides.push_back(0);
    }
  }
  for (strided* a : {&first, &in_order}) {
    a->extents[run_axis] = run / word;
    a->strides[run_axis] = a->itemsize = word;
  }
}

strided zeros(backend& where, int itemsize, const shape& extents) {
  constexpr std::uint64_t zero = 0;
  strided result = allocate(where, itemsize, extents, "assign");
  fill(result, &zero);
  return result;
}

// Two writes to one element matter only if their values can differ.
bool order_matters(const picks& to, const strided& values) {
  for (int axis = 0; !to.distinct && axis < values.rank(); ++axis) {
    if (values.extents[axis] > 1 && to.first.strides[axis] == 0 && values.strides[axis] != 0) {
      return true;
    }
  }
  return false;
}

// A counter that runs from its last value to its first.
void add_reversed(operands& counters, const shape& extents, shape steps, index_t first) {
  for (int axis = 0; axis < extents.size(); ++axis) {
    first += (extents[axis] - 1) * steps[axis];
    steps[axis] = -steps[axis];
  }
  counters.add_counter(extents, steps, first, "assign");
}

// For each index, whether a later one picks the same element.
strided lost_writes(const picks& to) {
  backend& where = *to.whole.where;
  const strided& indices = to.indices;
  strided lost = zeros(where, 1, indices.extents);

  // Along an axis that the target itself moves on, equal indices pick different elements.
  shape element_steps = indices.extents;
  index_t elements = to.pick.rule.extent;
  for (int axis = indices.rank() - 1; axis >= 0; --axis) {
    const bool moves = to.first.strides[axis] != 0;
    element_steps[axis] = moves ? std::exchange(elements, elements * indices.extents[axis]) : 0;
  }

  // A few writes into a large array share a hash table, which is at most half full.
  const int bits = std::countr_zero(std::bit_ceil(static_cast<std::uint64_t>(2 * lost.size())));
  const index_t entries = index_t{1} << bits;
  const bool hashed = 2 * entries < elements;
  const strided table = zeros(where, sizeof(std::uint64_t), hashed ? 2 * entries : elements);
  auto* const latest = reinterpret_cast<std::uint64_t*>(table.data);

  // With the last writes first, most losers mark themselves, and their marks lie side by side.
  operands counters;
  add_reversed(counters, lost.extents, lost.strides, 0);
  add_reversed(counters, lost.extents, element_steps, 0);
  add_reversed(counters, lost.extents, indices.strides, reinterpret_cast<index_t>(indices.data));
  counters.add_table(indices);
  to.kernels->claim({to.pick.rule, latest, hashed ? latest + entries : nullptr, bits,
                     reinterpret_cast<bool*>(lost.data)},
                    counters);
  return lost;
}

}  // namespace

void gather_on_device(strided target, picks from) {
  split_into_words(from, target, nullptr);
  from.kernels->gather(target, from);
}

void scatter_on_device(picks to, strided values) {
  backend& where = *to.whole.where;
  if (to.indices.itemsize != sizeof(index_t)) {
    to.indices = to.kernels->add_term(zeros(where, sizeof(index_t), shape()), to.indices, {0, 1});
  }
  strided lost = order_matters(to, values) ? lost_writes(to) : zeros(where, 1, shape());
  split_into_words(to, values, &lost);
  to.kernels->scatter(to, values, lost);
}

}  // namespace knd::detail
