// Plans a reduction for teams of device threads. When outputs are too few to fill the device, or
// their sums too long to be accurate, teams split the terms and a second pass joins their states.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "engine/device_walks.hpp"
#include "engine/planners.hpp"
#include "engine/tune.hpp"

namespace knd::detail {
namespace {

constexpr index_t team_size = 256;
constexpr index_t warp = 32;
constexpr index_t scratch_budget = 24 * index_t{1024};  // more would lower the occupancy
constexpr index_t longest_chain = 512;                  // additions into one accumulator
constexpr index_t most_partial_bytes = index_t{64} << 20;

struct problem {
  index_t outputs = 1, terms = 1;
  index_t inner_run = 1;  // the leading axes that are all kept, or all reduced
  bool inner_reduced = false;
};

problem measure(const iteration& loops, std::uint32_t reduced) {
  problem p;
  bool in_run = true;
  for (int axis = 0; axis < loops.rank; ++axis) {
    if (loops.extent[axis] == 1) continue;
    if (p.inner_run == 1) p.inner_reduced = has_axis(reduced, axis);
    in_run = in_run && has_axis(reduced, axis) == p.inner_reduced;
    if (in_run) p.inner_run *= loops.extent[axis];
    (has_axis(reduced, axis) ? p.terms : p.outputs) *= loops.extent[axis];
  }
  return p;
}

// At most `most` lanes, in equal rounds over `length`.
index_t even_lanes(index_t length, index_t most) {
  return ceil_div(length, ceil_div(length, most));
}

// Neighbouring threads follow the inner axis, whichever kind it is, so that their loads coalesce.
team_shape shape_team(const problem& p, index_t slots, index_t state_size) {
  index_t terms = 1;
  bool slots_are_terms = true;
  if (!p.inner_reduced) {
    const index_t across = p.inner_run <= 2 * warp ? p.inner_run : TUNE(RO, 64);
    slots_are_terms = p.terms >= 8 * slots;
    if (slots_are_terms) terms = std::min(team_size / across, p.terms / (4 * slots));
  } else if (p.inner_run >= warp * slots || p.outputs == 1) {
    const index_t rounds = p.outputs > 1024 ? TUNE(RR, 4) : 1;
    const auto wanted = static_cast<std::uint64_t>(ceil_div(p.terms, slots * rounds));
    terms = std::clamp(static_cast<index_t>(std::bit_floor(wanted)), warp, team_size);
  } else {
    slots_are_terms = p.terms >= 8 * slots * p.inner_run;
    terms = even_lanes(p.inner_run, slots_are_terms ? 2 * warp : warp / 2);
    if (p.inner_run <= TUNE(RS, 1)) terms = 1;
    if (slots_are_terms) terms *= std::max<index_t>(team_size / (terms * p.outputs), 1);
  }
  const index_t kept_slots = slots_are_terms ? 1 : slots;
  const index_t room = std::max<index_t>(scratch_budget / (state_size * kept_slots), 2);
  terms = std::min(terms, room - 1);
  const index_t outputs =
      std::min({team_size / terms, room / (terms | 1), ceil_div(p.outputs, kept_slots)});

  team_shape team;
  team.outputs = static_cast<std::uint32_t>(outputs);
  team.terms = static_cast<std::uint32_t>(terms);
  team.kept_slots = static_cast<std::uint32_t>(kept_slots);
  team.outputs_adjacent = !p.inner_reduced;
  return team;
}

team_plan plan_teams(const iteration& loops, std::uint32_t reduced, index_t slots,
                     index_t state_size) {
  team_plan plan{};
  team_shape& team = plan.team = shape_team(measure(loops, reduced), slots, state_size);
  walk_builder over_outputs(loops, ~reduced);
  walk_builder over_terms(loops, reduced);
  if (team.kept_slots > 1) {
    over_outputs.take_slots(slots, team.outputs);
  } else {
    over_terms.take_slots(slots, team.terms);
  }
  plan.slots = start_slots(loops);
  plan.kept = over_outputs.finish(1, plan.slots);
  plan.reduced = over_terms.finish(1, plan.slots);
  team.groups = static_cast<std::uint32_t>(ceil_div(plan.kept.size, team.outputs));
  const index_t states = index_t{team.kept_slots} * team.outputs * (team.terms | 1);
  plan.scratch_bytes =
      static_cast<std::size_t>(states * state_size + 8 * index_t{team.outputs} + 32);
  return plan;
}

index_t choose_splits(const team_plan& plan, const backend& where, index_t bytes_per_split) {
  const index_t rounds = ceil_div(plan.reduced.size, plan.team.terms);
  const index_t resident_teams = std::max<index_t>(where.concurrency() / team_size, 16);
  // A second pass costs a launch, so short sums and those that fill the device go without.
  const bool fills_device = plan.team.groups >= 2 * resident_teams;
  const index_t for_speed =
      fills_device || rounds <= 8
          ? 1
          : std::min(TUNE(RW, 4) * resident_teams / plan.team.groups, rounds / 2);
  const index_t for_accuracy =
      std::min(ceil_div(rounds, longest_chain), most_partial_bytes / bytes_per_split);
  return std::max({for_speed, for_accuracy, index_t{1}});
}

void launch(const reduce_kernel& kernel, const reduce_kernel::device_pass& pass, bool may_split,
            const iteration& loops, const strided& result, index_t count);

void join_partials(const reduce_kernel& kernel, const strided& partials, const strided& result,
                   index_t count) {
  iteration loops(partials.extents, 2);
  loops.ports.push_back({0, {1, 0}, 1, port::role::position});
  loops.add(partials);
  loops.simplify(1, 2);
  launch(kernel, kernel.fold_states, false, loops, result, count);
}

void launch(const reduce_kernel& kernel, const reduce_kernel::device_pass& pass, bool may_split,
            const iteration& loops, const strided& result, index_t count) {
  const std::uint32_t reduced = reduced_axes(loops);
  const per_axis tile = tile_for_32_bits(loops, reduced);
  const box_grid output_pieces(loops, tile, ~reduced);
  const box_grid term_pieces(loops, tile, reduced);
  index_t splits = 0;
  std::optional<strided> partials;
  box part{};
  for (index_t i = 0; i < output_pieces.count() * term_pieces.count(); ++i) {
    const index_t term_piece = i % term_pieces.count();
    output_pieces.locate(i / term_pieces.count(), part);
    term_pieces.locate(term_piece, part);
    team_plan plan = plan_teams(piece_of(loops, part), reduced, pass.slots, kernel.state_size);
    if (i == 0) {  // the first piece is the largest
      const index_t bytes_per_split = result.size() * kernel.state_size * term_pieces.count();
      splits = may_split ? choose_splits(plan, *result.where, bytes_per_split) : 1;
      const shape rows(splits * term_pieces.count(), result.size());
      if (rows[0] > 1) partials = allocate(*result.where, kernel.state_size, rows, "reduce");
    }
    const index_t rounds = ceil_div(plan.reduced.size, plan.team.terms * splits);
    plan.team.splits = static_cast<std::uint32_t>(splits);
    plan.team.chunk = static_cast<std::uint32_t>(rounds * plan.team.terms);
    plan.count = count;
    plan.split_stride = partials ? result.size() : 0;
    const strided& out = partials ? *partials : result;
    const index_t first =
        static_cast<index_t>(plan.slots.base[0]) + term_piece * splits * plan.split_stride;
    plan.slots.base[0] = reinterpret_cast<std::uintptr_t>(out.data + first * out.itemsize);
    pass.launch(kernel, plan);
  }
  if (partials) join_partials(kernel, *partials, result, count);
}

}  // namespace

void reduce_on_device(const reduce_kernel& kernel, const iteration& loops, const strided& result,
                      index_t count) {
  launch(kernel, kernel.fold_terms, true, loops, result, count);
}

}  // namespace knd::detail
