// Reductions on the host. Terms are cut into boxes and joined pairwise, by a rule that depends on
// the shapes alone, so the result has the same bits on any number of threads.
#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "engine/host_fold_layout.hpp"
#include "engine/host_moves.hpp"
#include "engine/host_row_runner.hpp"
#include "engine/host_rows.hpp"
#include "engine/planners.hpp"

namespace knd::detail {
namespace {

constexpr index_t wanted_tasks = 256;  // enough to balance the threads of any one machine
constexpr index_t longest_chain = 64;  // rows folded into one state before a pairwise join
constexpr index_t join_piece = 256;

// One thread's work on the states of one box of outputs at a time.
class folder {
 public:
  folder(const reduce_kernel& kernel, const iteration& loops, const fold_layout& plan,
         scratch& memory)
      : kernel_(kernel),
        loops_(loops),
        plan_(plan),
        terms_(loops, plan.tile, plan.reduced),
        rows_(loops, plan.tile, plan.depth, 0, memory) {
    const index_t rows_per_box = plan.rows_are_terms ? 1 : plan.terms_per_box / plan.abreast;
    boxes_per_chain_ = std::max<index_t>(longest_chain / rows_per_box, 1);
    if (plan.abreast > 1) abreast_ = memory.bytes(width() * kernel.state_size);
    if (kernel.values.row == nullptr) return;
    // The expression's own ports: a buffer for its values, then the inputs.
    const int count = loops.port_count() - (kernel.indexed ? 1 : 0);
    port* const ports = memory.items<port>(count);
    for (int k = 0; k < count; ++k)
      ports[k].itemsize = k == 0 ? kernel.value_size : loops.at(k).itemsize;
    evaluate_.emplace(kernel.values, std::span(ports, static_cast<std::size_t>(count)), 1, false,
                      memory);
    value_ports_ = {memory.items<std::byte*>(count), static_cast<std::size_t>(count)};
    index_t row = kernel.value_size;
    for (int axis = 0; axis < plan.depth; ++axis) row *= plan.tile[axis];
    value_ports_[0] = memory.bytes(row);
  }

  void select(const box_grid& outputs, index_t index) {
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

  /// The states of term boxes [first, last).
  void fold(index_t first, index_t last, std::byte* states) {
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

  void finish(const std::byte* states, const strided& result, index_t count) {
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

 private:
  index_t width() const { return plan_.abreast * plan_.outputs_per_box; }

  void fold_chain(index_t first, index_t last, std::byte* states) {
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

  void fold_abreast(const std::byte* values, index_t length, index_t ahead) {
    while (length > 0) {
      const index_t count = std::min(length, width() - column_);
      kernel_.fold_columns(kernel_.reducer, abreast_ + column_ * kernel_.state_size,
                           {values, count, 0, 0, ahead});
      column_ = column_ + count == width() ? 0 : column_ + count;
      values += count * kernel_.value_size;
      length -= count;
    }
  }

  void expect_after(index_t index) {
    const bool ends = index + 1 == terms_.count();
    box next;
    outputs_->locate(ends ? (output_ + 1) % outputs_->count() : output_, next);
    terms_.locate(ends ? 0 : index + 1, next);
    rows_.expect(part_, next);
  }

  void fold_box(index_t index, std::byte* states) {
    terms_.locate(index, part_);
    rows_.enter(part_);
    if (rows_.stages_from_memory()) expect_after(index);
    rows_.redirect(0, reinterpret_cast<std::uintptr_t>(states), state_stride_.data());
    const int last = loops_.port_count() - 1;
    const index_t step = kernel_.indexed ? loops_.at(last).stride[0] : 0;
    const auto terms_at = [&](std::byte* const* at, index_t length) {
      return term_rows{at[1], length, kernel_.indexed ? reinterpret_cast<index_t>(at[last]) : 0,
                       step};
    };
    if (!evaluate_ && !rows_.stages_from_memory()) {
      rows_.for_each_stack(part_, [&](std::byte* const* at, index_t length, index_t count) {
        term_rows terms = terms_at(at, length);
        terms.ahead = rows_.distance_ahead(1);
        terms.count = count;
        terms.pitch = rows_.pitch(1);
        terms.state_pitch = rows_.pitch(0);
        terms.position_pitch = kernel_.indexed ? rows_.pitch(last) : 0;
        fold_terms(at[0], terms);
      });
      return;
    }
    rows_.for_each_row(part_, [&](std::byte* const* at, index_t length) {
      term_rows terms = terms_at(at, length);
      if (evaluate_) {
        for (std::size_t k = 1; k < value_ports_.size(); ++k) value_ports_[k] = at[k];
        (*evaluate_)(value_ports_.data(), length);
        terms.values = value_ports_[0];
      }
      fold_terms(at[0], terms);
    });
  }

  void fold_terms(std::byte* states, const term_rows& terms) {
    if (abreast_ == nullptr) {
      (plan_.rows_are_terms ? kernel_.fold_rows : kernel_.fold_columns)(kernel_.reducer, states,
                                                                        terms);
      return;
    }
    for (index_t r = 0; r < terms.count; ++r) {
      fold_abreast(terms.values + r * terms.pitch, terms.size, terms.ahead);
    }
  }

  const reduce_kernel& kernel_;
  const iteration& loops_;
  const fold_layout& plan_;
  box_grid terms_;
  box_rows rows_;
  std::optional<row_runner> evaluate_;
  std::span<std::byte*> value_ports_;
  index_t boxes_per_chain_;
  const box_grid* outputs_ = nullptr;
  index_t output_ = 0;
  box part_;
  per_axis state_stride_;
  index_t states_ = 0;
  std::byte* abreast_ = nullptr;  // the states, if terms are folded side by side
  index_t column_ = 0;            // the one of them that takes the next term
};

// Whether the kernel reads an array's rows where they lie, which takes few cycles for each term.
bool folds_in_place(const reduce_kernel& kernel, const iteration& loops) {
  return kernel.values.row == nullptr && loops.at(1).what == port::role::memory &&
         loops.at(1).stride[0] == kernel.value_size && loops.rotations.empty();
}

// Such work would spend longer on its boxes than on its terms.
bool is_one_short_row(const reduce_kernel& kernel, const iteration& loops) {
  return loops.rank == 1 && loops.at(0).stride[0] == 0 && folds_in_place(kernel, loops) &&
         loops.extent[0] * kernel.value_size <= box_bytes_in_place;
}

void fold_one_row(const reduce_kernel& kernel, const iteration& loops, const strided& result,
                  index_t count) {
  const port& positions = loops.ports.back();
  const term_rows row{address(loops.at(1).base), loops.extent[0],
                      kernel.indexed ? static_cast<index_t>(positions.base) : 0,
                      positions.stride[0]};
  share_out(*result.where, kernel.values.label, 1, 0, [&](index_t /*first*/, index_t /*last*/) {
    scratch memory;
    std::byte* const state = memory.bytes(kernel.state_size);
    kernel.clear(kernel.reducer, state, 1);
    kernel.fold_rows(kernel.reducer, state, row);
    kernel.finish(kernel.reducer, result.data, state, 1, count);
  });
}

}  // namespace

void reduce_on_host(const reduce_kernel& kernel, iteration& loops, const strided& result,
                    index_t count) {
  if (is_one_short_row(kernel, loops)) return fold_one_row(kernel, loops, result, count);
  const fold_layout plan = lay_out(loops, kernel);
  const box_grid outputs(loops, plan.tile, ~plan.reduced);
  const index_t term_boxes = box_grid(loops, plan.tile, plan.reduced).count();
  // Few outputs are shared out by splitting their terms, but never into shares so short that
  // joining them would rival the work.
  const index_t least_boxes = std::max<index_t>(ceil_div(longest_chain, plan.terms_per_box), 2);
  const index_t splits =
      std::max<index_t>(std::min(wanted_tasks / outputs.count(), term_boxes / least_boxes), 1);
  const index_t box_bytes = ceil_div(plan.outputs_per_box * kernel.state_size, 64) * 64;
  const index_t tasks = outputs.count() * splits;
  const bool is_quick = folds_in_place(kernel, loops) && loops.extent[0] >= 4 * shortest_row;
  const index_t cost =
      is_quick ? loops.size() * kernel.state_size / 16 : loops.size() * (loops.port_count() - 1);

  std::optional<strided> partials;
  if (splits > 1) partials = allocate(host_backend(), 1, shape(tasks * box_bytes), "reduce");
  std::byte* const split_states = partials ? partials->data : nullptr;
  share_out(*result.where, kernel.values.label, tasks, cost, [&](index_t first, index_t last) {
    scratch memory;
    folder work(kernel, loops, plan, memory);
    std::byte* const own_states = memory.bytes(box_bytes);
    for (index_t task = first; task < last; ++task) {
      const index_t split = task / outputs.count();
      const index_t output = task - split * outputs.count();
      std::byte* const states = splits > 1 ? split_states + task * box_bytes : own_states;
      work.select(outputs, output);
      work.fold(term_boxes * split / splits, term_boxes * (split + 1) / splits, states);
      if (splits == 1) work.finish(states, result, count);
    }
  });
  if (splits == 1) return;

  // Threads share the join by pieces of a box, since there may be only one box.
  const index_t pieces = ceil_div(plan.outputs_per_box, join_piece);
  const auto states_of = [&](index_t split, index_t output) {
    return split_states + (split * outputs.count() + output) * box_bytes;
  };
  const auto join = [&](index_t first, index_t last) {
    box part;
    for (index_t item = first; item < last; ++item) {
      const index_t output = item / pieces, start = item % pieces * join_piece;
      outputs.locate(output, part);
      const index_t size = std::min(outputs_in(part.extent, plan, loops.rank) - start, join_piece);
      const auto piece = [&](index_t split) {
        return states_of(split, output) + start * kernel.state_size;
      };
      for (index_t gap = 1; size > 0 && gap < splits; gap *= 2) {
        for (index_t i = 0; i + gap < splits; i += 2 * gap) {
          kernel.merge(kernel.reducer, piece(i), piece(i + gap), size);
        }
      }
    }
  };
  if (const index_t states = tasks * plan.outputs_per_box; states > 16384) {
    // Other threads' caches hold the states, so each costs as much as several terms.
    share_out(*result.where, kernel.values.label, outputs.count() * pieces, 4 * states, join);
  } else {
    join(0, outputs.count() * pieces);
  }
  scratch memory;
  folder work(kernel, loops, plan, memory);
  for (index_t output = 0; output < outputs.count(); ++output) {
    work.select(outputs, output);
    work.finish(states_of(0, output), result, count);
  }
}

}  // namespace knd::detail
