// Plans a reduction for teams of device threads. When outputs are too few to fill the device, or
// their sums too long to be accurate, teams split the terms. The last of them joins their
// states, or a second pass does if these are many.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "engine/device_counters.hpp"
#include "engine/device_walks.hpp"
#include "engine/planners.hpp"

namespace knd::detail {
namespace {

constexpr index_t team_size = 256;
constexpr index_t warp = 32;
constexpr index_t sector = 32;
constexpr index_t scratch_budget = 24 * index_t{1024};  // more would lower the occupancy
constexpr index_t longest_chain = 1024;                 // additions into one accumulator
constexpr index_t longest_join = 8;  // states that each thread of a last team may have to load
constexpr index_t most_partial_bytes = index_t{64} << 20;

struct problem {
  index_t outputs = 1, terms = 1;
  index_t inner_run = 1;  // the leading axes that are all kept, or all reduced
  bool inner_reduced = false;
  index_t row_bytes = 0;  // of a reduced run, over the inputs that no two outputs share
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
  for (const port& input : loops.ports) {
    bool counts = p.inner_reduced && input.what == port::role::memory;
    for (int axis = 0; axis < loops.rank; ++axis) {
      counts = counts && (has_axis(reduced, axis) || input.stride[axis] != 0);
    }
    if (counts) p.row_bytes += p.inner_run * std::min(std::abs(input.stride[0]), sector);
  }
  return p;
}

// At most `most` lanes, in equal rounds over `length`.
index_t even_lanes(index_t length, index_t most) {
  return ceil_div(length, ceil_div(length, most));
}

// Whether a thread can take an output by itself: its loads still coalesce, or meet in the cache,
// and other threads hide their latency. Rows of over a sector would leave the cache half read.
bool is_short(const problem& p) {
  if (p.outputs < 32768) return p.terms <= 4;
  if (p.row_bytes > sector && p.inner_run > 4) return false;
  return p.terms <= (p.inner_reduced && p.inner_run > 8 ? 12 : 32);
}

// Neighbouring threads follow the inner axis, whichever kind it is, so that their loads coalesce.
index_t threads_across_terms(const problem& p, index_t slots, index_t state_size) {
  // Where outputs alone fill the device, a thread does several rounds to pay for its set-up and its
  // state's join. With less to pay for, fewer keep the reads in the order of the memory.
  const bool is_light = slots >= 16 && state_size <= 8;

  const bool is_large = p.outputs * p.terms > index_t{1} << 22;
  const index_t rounds = !is_large ? 1 : is_light ? 4 : 8;
  const index_t wanted = ceil_div(p.terms, slots * rounds);
  if (!p.inner_reduced) {
    return std::min(team_size / std::min(p.inner_run, 2 * warp), wanted);
  }
  if (p.outputs > 1 && p.inner_run < warp * slots && p.terms >= slots * p.inner_run) {
    const index_t lanes = even_lanes(p.inner_run, 2 * warp);
    return lanes * std::max<index_t>(team_size / (lanes * p.outputs), 1);
  }
  const index_t least = even_lanes(ceil_div(p.terms, slots), warp);
  const bool joins_slowly = is_large && state_size > 8 && slots <= 8 && least >= 8;
  if (wanted < warp) return joins_slowly ? even_lanes(ceil_div(p.terms, 2 * slots), warp) : least;
  return std::min(static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(wanted))),
                  team_size);
}

team_shape shape_team(const problem& p, index_t slots, index_t state_size) {
  const index_t room = std::max<index_t>(scratch_budget / state_size, 2);
  const index_t terms = std::min(threads_across_terms(p, slots, state_size), room - 1);
  team_shape team;
  team.terms = static_cast<std::uint32_t>(terms);
  team.outputs =
      static_cast<std::uint32_t>(std::min({team_size / terms, room / (terms | 1), p.outputs}));
  team.outputs_adjacent = !p.inner_reduced;
  return team;
}

// A kept axis that an input ignores, although its terms lie far apart for neighbouring outputs, as
// in all distances between two sets of points; -1 if there is none.
int axis_that_repeats(const iteration& loops, std::uint32_t reduced) {
  const int inner = std::countr_one(reduced);
  for (int axis = inner + 1; axis < loops.rank; ++axis) {
    const auto repeats = [&](const port& p) {
      return p.what == port::role::memory && p.stride[axis] == 0 && std::abs(p.stride[inner]) > 16;
    };
    if (!has_axis(reduced, axis) && std::ranges::any_of(loops.ports, repeats)) return axis;
  }
  return -1;
}

// A thread's slots are terms of one output if it is in a team, and otherwise outputs.
reduce_plan plan_walks(const iteration& loops, std::uint32_t reduced, index_t slots,
                       const team_shape* team) {
  reduce_plan plan{};
  walk_builder over_outputs(loops, ~reduced);
  walk_builder over_terms(loops, reduced);
  if (team != nullptr) {
    over_terms.take_slots(slots, team->terms);
  } else if (const int axes[] = {axis_that_repeats(loops, reduced), -1}; axes[0] >= 0) {
    // A warp covers a patch, and so loads from a quarter as many lines of the cache.
    over_outputs.take_slots(slots, warp / 4);
    over_outputs.take_run(axes, loops.extent[axes[0]]);
  } else {
    over_outputs.take_slots(slots, warp);
  }
  plan.slots = start_slots(loops);
  plan.kept = over_outputs.finish(1, plan.slots);
  plan.reduced = over_terms.finish(1, plan.slots);
  return plan;
}

reduce_plan plan_teams(const iteration& loops, std::uint32_t reduced, index_t slots,
                       index_t state_size) {
  team_shape team = shape_team(measure(loops, reduced), slots, state_size);
  reduce_plan plan = plan_walks(loops, reduced, slots, &team);
  team.groups = static_cast<std::uint32_t>(ceil_div(plan.kept.size, team.outputs));
  plan.team = team;
  plan.scratch_bytes =
      static_cast<std::size_t>(team.outputs * ((team.terms | 1) * state_size + 4) + 36);
  return plan;
}

index_t choose_splits(const reduce_plan& plan, index_t slots, const backend& where,
                      index_t bytes_per_split) {
  const index_t rounds = ceil_div(plan.reduced.size, plan.team.terms);
  // Teams either make one wave, which the launch bounds leave room for, or so many waves that the
  // last hardly matters. A second pass costs a launch, so short sums go without.
  const index_t wave = std::max<index_t>(where.concurrency() / (2 * team_size), 16);
  const index_t groups = plan.team.groups;
  const bool one_wave = wave % groups * 10 <= wave;
  const index_t for_speed =
      rounds <= 8 ? 1 : std::min((one_wave ? wave : 4 * wave) / groups, rounds);
  const index_t for_accuracy =
      std::min(ceil_div(rounds * slots, longest_chain), most_partial_bytes / bytes_per_split);
  return std::max({for_speed, for_accuracy, index_t{1}});
}

void launch(const reduce_kernel& kernel, bool first_pass, const iteration& loops,
            const strided& result, index_t count);

void join_partials(const reduce_kernel& kernel, const strided& partials, const strided& result,
                   index_t count) {
  iteration loops(partials.extents, 2);
  loops.ports.push_back({0, {1, 0}, 1, port::role::position});
  loops.add(partials);
  loops.simplify(1, 2);
  launch(kernel, false, loops, result, count);
}

void launch(const reduce_kernel& kernel, bool first_pass, const iteration& loops,
            const strided& result, index_t count) {
  const std::uint32_t reduced = reduced_axes(loops);
  const per_axis tile = tile_for_32_bits(loops, reduced);
  const box_grid output_pieces(loops, tile, ~reduced);
  const box_grid term_pieces(loops, tile, reduced);
  const bool alone = first_pass && term_pieces.count() == 1 && is_short(measure(loops, reduced));
  const reduce_kernel::device_pass& pass = alone        ? kernel.fold_alone
                                           : first_pass ? kernel.fold_terms
                                                        : kernel.fold_states;
  index_t splits = 0;
  std::optional<strided> partials, arrivals;
  box part{};
  for (index_t i = 0; i < output_pieces.count() * term_pieces.count(); ++i) {
    const index_t term_piece = i % term_pieces.count();
    output_pieces.locate(i / term_pieces.count(), part);
    term_pieces.locate(term_piece, part);
    const iteration piece = piece_of(loops, part);
    reduce_plan plan = alone ? plan_walks(piece, reduced, pass.slots, nullptr)
                             : plan_teams(piece, reduced, pass.slots, kernel.state_size);
    if (i == 0) {  // the first piece is the largest
      const index_t bytes_per_split = result.size() * kernel.state_size * term_pieces.count();
      splits = first_pass && !alone
                   ? choose_splits(plan, pass.slots, *result.where, bytes_per_split)
                   : 1;
      const shape rows(splits * term_pieces.count(), result.size());
      if (rows[0] > 1) partials = allocate(*result.where, kernel.state_size, rows, "reduce");
      if (partials && term_pieces.count() == 1 && splits <= longest_join * plan.team.terms &&
          output_pieces.count() == 1) {
        arrivals = zeroed_counters(*result.where, plan.team.groups);
      }
    }

    plan.team.splits = static_cast<std::uint32_t>(splits);
    plan.count = count;
    const auto first = static_cast<index_t>(plan.slots.base[0]);
    plan.slots.base[0] = reinterpret_cast<std::uintptr_t>(result.data + first * result.itemsize);
    if (partials) {
      plan.splits = {
          partials->data + (first + term_piece * splits * result.size()) * partials->itemsize,
          result.size(), arrivals ? reinterpret_cast<std::uint32_t*>(arrivals->data) : nullptr};
    }
    pass.launch(kernel, plan);
  }
  if (partials && !arrivals) join_partials(kernel, *partials, result, count);
}

}  // namespace

void reduce_on_device(const reduce_kernel& kernel, const iteration& loops, const strided& result,
                      index_t count) {
  launch(kernel, true, loops, result, count);
}

}  // namespace knd::detail
