#include "engine/host_folder.hpp"

#include <algorithm>
#include <utility>

#include "engine/host_moves.hpp"

namespace knd::detail {

host_folder::host_folder(const reduce_kernel& kernel, const iteration& loops,
                         const fold_layout& plan, scratch& memory)
    : kernel_(kernel),
      loops_(loops),
      plan_(plan),
      terms_(loops, plan.tile, plan.reduced),
      rows_(loops, plan.tile, plan.depth, 0, memory) {
  const index_t rows_per_box = plan.rows_are_terms ? 1 : plan.terms_per_box / plan.abreast;
  boxes_per_chain_ = std::max<index_t>(longest_chain / rows_per_box, 1);
  if (plan.abreast > 1) abreast_ = memory.bytes(width() * kernel.state_size);
  // Prefetches go row by row, but wide states and an expression's short rows gain more from stacks.
  const bool is_short = plan.depth == 1 && plan.tile[0] <= 4 * shortest_row;
  by_stacks_ = (has_wide_states(kernel) && !plan.rows_are_terms) ||
               (kernel.values.row == nullptr ? !rows_.stages_from_memory() : is_short);
  if (kernel.values.row == nullptr) return;
  // The expression's own ports: a buffer for its values, then the inputs.
  const int count = loops.port_count() - (kernel.indexed ? 1 : 0);
  port* const ports = memory.items<port>(count);
  for (int k = 0; k < count; ++k)
    ports[k].itemsize = k == 0 ? kernel.value_size : loops.at(k).itemsize;
  evaluate_.emplace(kernel.values, std::span(ports, static_cast<std::size_t>(count)), 1, false,
                    memory);
  value_ports_ = {memory.items<std::byte*>(count), static_cast<std::size_t>(count)};
  index_t bytes = kernel.value_size;
  const int axes = std::min(plan.depth + (by_stacks_ ? 1 : 0), loops.rank);
  for (int axis = 0; axis < axes; ++axis) bytes *= plan.tile[axis];
  values_ = memory.bytes(bytes);
}

void host_folder::select(const box_grid& outputs, index_t index) {
  outputs.locate(index, part_);
  outputs_ = &outputs;
  output_ = index;
  states_ = 1;
  for (int axis = 0; axis < loops_.rank; ++axis) {
    const bool reduced = has_axis(plan_.reduced, axis);
    state_stride_[axis] = reduced ? 0 : states_ * kernel_.state_size;
    states_ *= reduced ? 1 : part_.extent[axis];
  }
}

void host_folder::fold(index_t first, index_t last, std::byte* states) {
  if (last - first <= boxes_per_chain_) {
    fold_chain(first, last, states);
    return;
  }
  const index_t middle = first + (last - first) / 2;
  fold(first, middle, states);
  scratch memory;
  std::byte* const more = memory.bytes(states_ * kernel_.state_size);
  fold(middle, last, more);
  kernel_.merge(kernel_.reducer, states, more, states_);
}

void host_folder::finish(const std::byte* states, const strided& result, index_t count) {
  per_axis extent;
  per_axis from;
  per_axis to;
  bool dense = true;
  index_t run = result.itemsize;
  for (int axis = 0; axis < loops_.rank; ++axis) {
    extent[axis] = has_axis(plan_.reduced, axis) ? 1 : part_.extent[axis];
    from[axis] = std::exchange(run, run * extent[axis]);
    to[axis] = loops_.at(0).stride[axis] * result.itemsize;
    dense = dense && (extent[axis] == 1 || from[axis] == to[axis]);
    if (has_axis(plan_.reduced, axis)) part_.origin[axis] = 0;
  }
  std::byte* const out =
      result.data +
      static_cast<index_t>(base_in(loops_.at(0), part_, loops_.rank)) * result.itemsize;
  scratch memory;
  std::byte* const values = dense ? out : memory.bytes(run);
  kernel_.finish(kernel_.reducer, values, states, states_, count);
  if (dense) return;
  move_box(loops_.rank, extent.data(), result.itemsize,
           {reinterpret_cast<std::uintptr_t>(out), to.data()},
           {reinterpret_cast<std::uintptr_t>(values), from.data()});
}

void host_folder::fold_chain(index_t first, index_t last, std::byte* states) {
  std::byte* const into = abreast_ != nullptr ? abreast_ : states;
  kernel_.clear(kernel_.reducer, into, plan_.abreast * states_);
  column_ = 0;
  for (index_t i = first; i < last; ++i) fold_box(i, into);
  if (abreast_ == nullptr) return;
  for (index_t half = width() / 2; half >= states_; half /= 2) {
    kernel_.merge(kernel_.reducer, into, into + half * kernel_.state_size, half);
  }
  std::copy_n(into, states_ * kernel_.state_size, states);
}

void host_folder::fold_abreast(const std::byte* values, index_t length, index_t ahead) {
  while (length > 0) {
    term_rows rows{values, std::min(length, width() - column_), 0, 0, ahead};
    if (rows.size == width()) rows.count = length / width();
    rows.pitch = rows.size * kernel_.value_size;
    kernel_.fold_columns(kernel_.reducer, abreast_ + column_ * kernel_.state_size, rows);
    column_ = (column_ + rows.size) % width();
    values += rows.count * rows.pitch;
    length -= rows.count * rows.size;
  }
}

void host_folder::expect_after(index_t index) {
  const bool ends = index + 1 == terms_.count();
  box next;
  outputs_->locate(ends ? (output_ + 1) % outputs_->count() : output_, next);
  terms_.locate(ends ? 0 : index + 1, next);
  rows_.expect(part_, next);
}

void host_folder::fold_box(index_t index, std::byte* states) {
  terms_.locate(index, part_);
  rows_.enter(part_);
  if (!by_stacks_ && rows_.stages_from_memory()) expect_after(index);
  rows_.redirect(0, reinterpret_cast<std::uintptr_t>(states), state_stride_.data());
  if (by_stacks_) {
    rows_.for_each_stack(part_, [&](std::byte* const* at, index_t length, index_t count) {
      fold_terms(at[0], terms_at(at, length, count));
    });
  } else {
    rows_.for_each_row(part_, [&](std::byte* const* at, index_t length) {
      fold_terms(at[0], terms_at(at, length, 1));
    });
  }
}

term_rows host_folder::terms_at(std::byte* const* at, index_t length, index_t count) {
  term_rows terms{at[1], length};
  terms.count = count;
  terms.state_pitch = rows_.pitch(0);
  if (kernel_.indexed) {
    const int last = loops_.port_count() - 1;
    terms.first = reinterpret_cast<index_t>(at[last]);
    terms.step = loops_.at(last).stride[0];
    terms.position_pitch = rows_.pitch(last);
  }
  if (!evaluate_) {
    terms.pitch = rows_.pitch(1);
    terms.ahead = by_stacks_ ? rows_.distance_ahead(1) : 0;
    return terms;
  }
  evaluate(at, length, count);
  terms.values = values_;
  terms.pitch = length * kernel_.value_size;
  return terms;
}

void host_folder::evaluate(std::byte* const* at, index_t length, index_t count) {
  bool is_one_row = true;
  for (int k = 1; is_one_row && k < std::ssize(value_ports_); ++k) {
    is_one_row = count > 1 && rows_.pitch(k) == length * loops_.at(k).itemsize;
  }
  if (is_one_row) length *= std::exchange(count, 1);
  for (index_t r = 0; r < count; ++r) {
    value_ports_[0] = values_ + r * length * kernel_.value_size;
    for (int k = 1; k < std::ssize(value_ports_); ++k) {
      value_ports_[k] = r == 0 ? at[k] : value_ports_[k] + rows_.pitch(k);
    }
    (*evaluate_)(value_ports_.data(), length);
  }
}

void host_folder::fold_terms(std::byte* states, const term_rows& terms) {
  if (abreast_ == nullptr) {
    (plan_.rows_are_terms ? kernel_.fold_rows : kernel_.fold_columns)(kernel_.reducer, states,
                                                                      terms);
    return;
  }
  for (index_t r = 0; r < terms.count; ++r) {
    fold_abreast(terms.values + r * terms.pitch, terms.size, terms.ahead);
  }
}

}  // namespace knd::detail
