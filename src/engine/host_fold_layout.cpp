#include "engine/host_fold_layout.hpp"

#include <algorithm>
#include <bit>

#include "engine/host_rows.hpp"

namespace knd::detail {
namespace {

constexpr index_t widest_abreast = 512;
constexpr index_t staged_box_bytes = 32768;
constexpr index_t too_few_to_stage = 64;
constexpr index_t fewest_stacked_rows = 64;

void measure_box(fold_layout& plan, int rank) {
  plan.outputs_per_box = plan.terms_per_box = 1;
  for (int axis = 0; axis < rank; ++axis) {
    (has_axis(plan.reduced, axis) ? plan.terms_per_box : plan.outputs_per_box) *= plan.tile[axis];
  }
}

// A few outputs whose terms alternate in memory, such as an image's channels, need no transposing:
// many terms of each make one long row of columns. Wide states are better off in rows of terms.
bool lay_abreast(fold_layout& plan, const iteration& loops, const reduce_kernel& kernel) {
  const index_t outputs = loops.extent[0];
  const bool is_narrow = kernel.state_size <= std::max(kernel.value_size, 8) && !kernel.indexed;
  if (!is_narrow || plan.tile[0] != outputs) return false;
  const index_t abreast = std::min(widest_abreast / outputs, plan.tile[1] / 8);
  if (abreast < 4 || abreast * outputs < 2 * shortest_row) return false;
  for (int axis = 2; axis < loops.rank; ++axis) {
    if (!has_axis(plan.reduced, axis)) plan.tile[axis] = 1;
  }
  measure_box(plan, loops.rank);
  plan.abreast = static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(abreast)));
  plan.depth = 2;
  plan.rows_are_terms = false;
  return true;
}

// Wide states are loaded and stored once for a stack of rows, so their boxes have many.
void make_tall(fold_layout& plan, const iteration& loops, const reduce_kernel& kernel) {
  if (has_axis(plan.reduced, 0) || !has_axis(plan.reduced, 1)) return;
  const index_t pieces = ceil_div(plan.tile[0] * kernel.value_size, sought_row_bytes);
  plan.tile[0] = std::min(plan.tile[0], ceil_div(plan.tile[0], pieces * 16) * 16);
  plan.tile[1] = std::min(loops.extent[1], std::max(plan.tile[1] * pieces, fewest_stacked_rows));
}

}  // namespace

index_t outputs_in(const per_axis& extent, const fold_layout& plan, int rank) {
  index_t outputs = 1;
  for (int axis = 0; axis < rank; ++axis)
    outputs *= has_axis(plan.reduced, axis) ? 1 : extent[axis];
  return outputs;
}

// Boxes follow the memory. Rows follow it too if its inner axis is long, and otherwise take the
// kind of axis that the box has most of, which moves to the front of the iteration.
fold_layout lay_out(iteration& loops, const reduce_kernel& kernel) {
  fold_layout plan;
  plan.reduced = reduced_axes(loops);
  const index_t widest =
      std::max(kernel.value_size, has_axis(plan.reduced, 0) ? 1 : kernel.state_size / 2);
  const auto tile_of = [&](bool reads_in_place) {
    const index_t bytes =
        kernel.values.row == nullptr && reads_in_place ? box_bytes_in_place : staged_box_bytes;
    return choose_tile(loops, 1, std::max<index_t>(bytes / widest, 64));
  };
  if (!has_axis(plan.reduced, 0) && has_axis(plan.reduced, 1)) {
    plan.tile = tile_of(true);
    if (lay_abreast(plan, loops, kernel)) return plan;
  }
  plan.tile = tile_of(loops.extent[0] >= shortest_row);
  if (has_wide_states(kernel)) make_tall(plan, loops, kernel);
  measure_box(plan, loops.rank);
  plan.depth = 1;
  plan.rows_are_terms = has_axis(plan.reduced, 0);
  if (plan.tile[0] >= shortest_row || loops.rank == 1 || loops.size() <= too_few_to_stage)
    return plan;

  plan.rows_are_terms = plan.terms_per_box > plan.outputs_per_box;
  std::array<int, max_axes> order{};
  int placed = 0;
  for (const bool in_rows : {true, false}) {
    for (int axis = 0; axis < loops.rank; ++axis) {
      if ((has_axis(plan.reduced, axis) == plan.rows_are_terms) == in_rows) order[placed++] = axis;
    }
    if (in_rows) plan.depth = placed;
  }
  if (kernel.indexed && plan.rows_are_terms) {  // positions step evenly along one axis only
    const auto shorter = [&](int a, int b) { return plan.tile[a] < plan.tile[b]; };
    std::iter_swap(order.begin(),
                   std::max_element(order.begin(), order.begin() + plan.depth, shorter));
    plan.depth = 1;
  }
  loops.permute(order);
  const per_axis old = plan.tile;
  for (int axis = 0; axis < loops.rank; ++axis) plan.tile[axis] = old[order[axis]];
  plan.reduced = reduced_axes(loops);
  return plan;
}

}  // namespace knd::detail
