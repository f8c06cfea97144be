// Lays a device's teams over the lines of a softmax.
#include <algorithm>
#include <bit>

#include "nn/softmax_lines.hpp"

namespace knd::detail {
namespace {

constexpr index_t threads = softmax_team_shape::threads;
constexpr index_t slots = softmax_team_shape::slots;
constexpr index_t cache_bytes = 32768;   // five teams still share a multiprocessor
constexpr index_t longest_chain = 512;   // additions into one thread's sum
constexpr index_t coalesced_lines = 32;  // adjacent lines that fill a memory transaction

index_t power_of_two(index_t at_least) {
  return static_cast<index_t>(std::bit_ceil(static_cast<std::uint64_t>(at_least)));
}

// A thread takes up to four loads of its slots, unless more lanes are needed to coalesce them.
index_t lanes_for(const softmax_lines& lines) {
  const index_t wanted = power_of_two(ceil_div(lines.length(), 4 * slots));
  if (lines.inner > 1) {
    return std::min(wanted, threads / std::min(power_of_two(lines.inner), coalesced_lines));
  }
  const index_t least = std::min<index_t>(power_of_two(ceil_div(lines.length(), slots)), 8);
  return std::clamp(wanted, least, threads);
}

softmax_team_shape shape_teams(const softmax_lines& lines) {
  const index_t lanes = lanes_for(lines);
  const index_t groups = ceil_div(lines.count(), threads / lanes);
  const index_t rounds = ceil_div(lines.length(), lanes * slots);
  const index_t resident_teams = std::max<index_t>(lines.where.concurrency() / threads, 16);
  const index_t for_speed = rounds <= 8 ? 1 : std::min(2 * resident_teams / groups, rounds / 2);
  const index_t split_rounds =
      std::min(ceil_div(rounds, std::max<index_t>(for_speed, 1)), longest_chain);

  softmax_team_shape team{};
  team.lines = lines.count();
  team.length = lines.length();
  team.chunk = split_rounds * slots * lanes;
  team.line_lanes = static_cast<std::uint32_t>(lanes);
  team.team_lines = static_cast<std::uint32_t>(threads / lanes);
  team.lane_shift = std::countr_zero(team.line_lanes);
  team.team_shift = std::countr_zero(team.team_lines);
  team.groups = static_cast<std::uint32_t>(groups);
  team.splits = static_cast<std::uint32_t>(ceil_div(rounds, split_rounds));
  const index_t room = cache_bytes / threads / lines.kernel.itemsize;
  team.cached = team.splits > 1 ? 0 : static_cast<int>(std::min(rounds * slots, room));
  team.lines_adjacent = lines.inner > 1;
  return team;
}

}  // namespace

void softmax_on_device(const softmax_lines& lines) {
  const iteration& loops = lines.loops;
  const softmax_kernel& kernel = lines.kernel;
  softmax_plan plan{shape_teams(lines), lines.labels, loops.rank - 1, {}, {}};
  const auto copy_others = [&](const per_axis& from, index_t* to) {
    std::copy(from.begin() + lines.axis + 1, from.begin() + loops.rank,
              std::copy_n(from.begin(), lines.axis, to));
  };
  copy_others(loops.extent, plan.extents);
  plan.ports.reserve(loops.ports.size());
  for (const port& p : loops.ports) {
    plan.ports.push_back({p.base, p.stride[lines.axis], {}});
    copy_others(p.stride, plan.ports.back().across);
  }
  if (plan.team.splits == 1) return kernel.launch(kernel, plan);

  const strided partials = allocate(lines.where, 2 * sizeof(double),
                                    shape(lines.count(), plan.team.splits), kernel.operation);
  plan.team.partials = partials.data;
  for (const auto part : {softmax_team_shape::pass::summarise, softmax_team_shape::pass::write}) {
    plan.team.part = part;
    kernel.launch(kernel, plan);
  }
}

}  // namespace knd::detail
