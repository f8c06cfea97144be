// Reductions on the host. Terms are cut into boxes and joined pairwise, by a rule that depends on
// the shapes alone, so the result has the same bits on any number of threads.
#include <algorithm>
#include <optional>

#include "engine/host_folder.hpp"
#include "engine/planners.hpp"

namespace knd::detail {
namespace {

constexpr index_t wanted_tasks = 256;  // enough to balance the threads of any one machine
constexpr index_t join_piece = 256;

// Whether the kernel reads an array's rows where they lie, which takes few cycles for each term.
bool folds_in_place(const reduce_kernel& kernel, const iteration& loops) {
  return kernel.values.row == nullptr && loops.at(1).what == port::role::memory &&
         loops.at(1).stride[0] == kernel.value_size && loops.rotations.empty();
}

// For share_out. Staging a term takes about twice as long as folding it.
index_t cost_of_folding(const reduce_kernel& kernel, const iteration& loops) {
  const index_t reads = loops.size() * (loops.port_count() - 1);
  if (kernel.values.row != nullptr) return reads;
  if (!folds_in_place(kernel, loops) || loops.extent[0] < shortest_row) return 3 * reads;
  return loops.extent[0] < 4 * shortest_row ? reads : loops.size() * kernel.state_size / 16;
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
  const index_t least_boxes =
      std::max<index_t>(ceil_div(host_folder::longest_chain, plan.terms_per_box), 2);
  const index_t splits =
      std::max<index_t>(std::min(wanted_tasks / outputs.count(), term_boxes / least_boxes), 1);
  const index_t box_bytes = ceil_div(plan.outputs_per_box * kernel.state_size, 64) * 64;
  const index_t tasks = outputs.count() * splits;
  const index_t cost = cost_of_folding(kernel, loops);

  std::optional<strided> partials;
  if (splits > 1) partials = allocate(host_backend(), 1, shape(tasks * box_bytes), "reduce");
  std::byte* const split_states = partials ? partials->data : nullptr;
  share_out(*result.where, kernel.values.label, tasks, cost, [&](index_t first, index_t last) {
    scratch memory;
    host_folder work(kernel, loops, plan, memory);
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
  host_folder work(kernel, loops, plan, memory);
  for (index_t output = 0; output < outputs.count(); ++output) {
    work.select(outputs, output);
    work.finish(states_of(0, output), result, count);
  }
}

}  // namespace knd::detail
