#include "engine/device_walks.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace knd::detail {
namespace {

constexpr index_t longest_span = (index_t{1} << 31) - 1;
constexpr index_t most_elements = index_t{1} << 30;  // leaves room for the threads that overrun
constexpr int most_axes = max_digits - 4;            // a builder splits an axis four times at most

template <class Weight>
int heaviest_axis(int rank, Weight weight) {
  int best = 0;
  for (int axis = 1; axis < rank; ++axis) best = weight(axis) > weight(best) ? axis : best;
  return best;
}

// The axis to halve next, or -1 once the tile fits.
int axis_to_cut(const iteration& loops, const per_axis& tile, std::uint32_t spared) {
  for (const port& p : loops.ports) {
    const auto reach = [&](int axis) { return std::abs(p.stride[axis]) * (tile[axis] - 1); };
    index_t span = 0;
    for (int axis = 0; axis < loops.rank; ++axis) span += reach(axis);
    if (span > longest_span) return heaviest_axis(loops.rank, reach);
  }
  index_t elements = 1;
  int axes = 0;
  for (int axis = 0; axis < loops.rank; ++axis) {
    elements *= tile[axis];
    axes += tile[axis] > 1 ? 1 : 0;
  }
  if (axes > most_axes)
    return heaviest_axis(loops.rank, [&](int a) { return tile[a] > 1 ? a : -1; });
  if (elements <= most_elements) return -1;
  return heaviest_axis(loops.rank, [&](int a) {
    return (tile[a] - 1) >> (has_axis(spared, a) ? 6 : 0) | (tile[a] > 1 ? 1 : 0);
  });
}

std::uint32_t low_bits(index_t value) { return static_cast<std::uint32_t>(value); }

}  // namespace

per_axis tile_for_32_bits(const iteration& loops, std::uint32_t spared) {
  per_axis tile = loops.extent;
  for (int axis = 0; (axis = axis_to_cut(loops, tile, spared)) >= 0;) {
    // Long cuts fall on round numbers, so that every piece starts aligned.
    const index_t half = ceil_div(tile[axis], 2);
    tile[axis] = half > 4096 ? ceil_div(half, 1024) * 1024 : half;
  }
  return tile;
}

iteration piece_of(const iteration& loops, const box& part) {
  iteration piece = loops;
  piece.extent = part.extent;
  for (port& p : piece.ports) p.base = base_in(p, part, loops.rank);
  return piece;
}

walk_builder::walk_builder(const iteration& loops, std::uint32_t mask) : loops_(loops) {
  digits_.reserve(max_digits);
  for (int axis = 0; axis < loops.rank; ++axis) {
    left_[axis] = has_axis(mask, axis) ? loops.extent[axis] : 1;
    unit_[axis] = 1;
  }
}

void walk_builder::take(int axis, index_t radix) {
  radix = std::min(radix, left_[axis]);
  if (radix == 1) return;
  const digit* const last = digits_.empty() ? nullptr : &digits_.back();
  if (last != nullptr && last->axis == axis && last->unit * last->radix == unit_[axis]) {
    digits_.back().radix *= radix;
  } else {
    digits_.push_back({axis, radix, unit_[axis]});
  }
  unit_[axis] *= radix;
  left_[axis] = ceil_div(left_[axis], radix);
  threads_ *= radix;
}

void walk_builder::take_run(const int* axes, index_t wanted) {
  for (index_t run = 1; *axes >= 0; run *= unit_[*axes++]) {
    const auto more =
        std::bit_ceil(static_cast<std::uint64_t>(ceil_div(wanted, run * unit_[*axes])));
    const auto radix = static_cast<index_t>(more);
    // A short axis goes in equal parts, since its last tile would otherwise be a large waste.
    const index_t left = left_[*axes];
    const index_t parts = std::max<index_t>(left / radix, 1);
    take(*axes, parts < 8 && radix > 1 ? ceil_div(left, parts) : radix);
    if (left_[*axes] > 1) return;
  }
}

void walk_builder::take_slots(index_t slots, index_t lanes, int preferred) {
  constexpr double small_waste = 1.07;
  int best = -1;
  index_t best_lanes = 1;
  double least_waste = 0;
  for (int tried = 0; tried < loops_.rank && (best < 0 || least_waste > small_waste); ++tried) {
    const int axis = (preferred + tried) % loops_.rank;
    if (left_[axis] == 1) continue;
    index_t before = threads_;
    for (int inner = 0; inner < axis; ++inner) before *= left_[inner];
    const index_t own_lanes = std::min(ceil_div(lanes, before), left_[axis]);
    const index_t padded = ceil_div(left_[axis], own_lanes * slots) * own_lanes * slots;
    const double waste = static_cast<double>(padded) / static_cast<double>(left_[axis]);
    if (best >= 0 && waste >= least_waste) continue;
    best = axis;
    best_lanes = own_lanes;
    least_waste = waste;
  }
  if (best < 0) {
    slots_ = {-1, slots, 1};  // no axis is left, so only the first slot holds an element
    return;
  }
  for (int inner = 0; inner < best; ++inner) take(inner, left_[inner]);
  take(best, best_lanes);
  place_slots(best, slots);
}

void walk_builder::place_slots(int axis, index_t slots) {
  slots_ = {axis, slots, unit_[axis]};
  unit_[axis] *= slots;
  left_[axis] = ceil_div(left_[axis], slots);
}

bool walk_builder::take_run_and_slots(const int* axes, index_t wanted, index_t slots) {
  for (index_t run = 1; *axes >= 0; run *= unit_[*axes++]) {
    const index_t left = left_[*axes];
    const index_t most_lanes = ceil_div(wanted, run * unit_[*axes]);
    const index_t rounds =
        std::max<index_t>((left + most_lanes * slots / 2) / (most_lanes * slots), 1);
    const index_t lanes = rounds >= 8 ? most_lanes : ceil_div(left, rounds * slots);
    if (2 * lanes * run * unit_[*axes] < wanted || 4 * left < 3 * lanes * slots * rounds - 3) {
      take(*axes, left);
      continue;
    }
    take(*axes, lanes);
    place_slots(*axes, slots);
    return true;
  }
  return false;
}

bool walk_builder::fits(int guards) const {
  int guarded = 1;
  auto digits = std::ssize(digits_);
  for (int axis = 0; axis < loops_.rank; ++axis) {
    guarded += axis != slots_.axis && unit_[axis] * left_[axis] > loops_.extent[axis] ? 1 : 0;
    digits += left_[axis] > 1 ? 1 : 0;
  }
  return guarded <= guards && digits <= max_digits;
}

walk_plan walk_builder::finish(int guards, slot_plan& plan) {
  for (int axis = 0; axis < loops_.rank; ++axis) take(axis, left_[axis]);

  // The first guard watches the slots' axis; the others, any axis that the digits overrun.
  heap_vector<int> guarded{slots_.axis};
  for (int axis = 0; axis < loops_.rank; ++axis) {
    if (axis != slots_.axis && unit_[axis] > loops_.extent[axis]) guarded.push_back(axis);
  }
  guarded.resize(static_cast<std::size_t>(guards), -1);
  for (std::size_t g = 0; g < guarded.size(); ++g) {
    if (guarded[g] >= 0) plan.limit[g] = low_bits(loops_.extent[guarded[g]]);
  }
  if (slots_.radix > 1) plan.step.back() = low_bits(slots_.unit);
  for (std::size_t k = 0; slots_.axis >= 0 && k < loops_.ports.size(); ++k) {
    plan.step[k] = low_bits(loops_.ports[k].stride[slots_.axis] * slots_.unit);
  }

  if (digits_.empty()) digits_.push_back({0, 1, 0});
  std::rotate(digits_.begin(), digits_.end() - 1, digits_.end());
  walk_plan walk{low_bits(threads_), {}};
  walk.digits.reserve(digits_.size() * (3 + loops_.ports.size() + guarded.size()));
  for (const digit& d : digits_) {
    // Granlund and Montgomery's division by a constant, exact for numbers below 2^31.
    const auto radix = static_cast<std::uint64_t>(d.radix);
    const auto shift = static_cast<std::uint32_t>(std::bit_width(radix - 1));
    const std::uint64_t multiplier = (((std::uint64_t{1} << shift) - radix) << 32) / radix + 1;
    walk.digits.insert(walk.digits.end(),
                       {low_bits(d.radix), static_cast<std::uint32_t>(multiplier), shift});
    for (const port& p : loops_.ports) walk.digits.push_back(low_bits(p.stride[d.axis] * d.unit));
    for (const int axis : guarded) walk.digits.push_back(axis == d.axis ? low_bits(d.unit) : 0);
  }
  return walk;
}

slot_plan start_slots(const iteration& loops) {
  slot_plan plan;
  plan.base.reserve(loops.ports.size());
  for (const port& p : loops.ports) plan.base.push_back(p.base);
  plan.step.resize(loops.ports.size() + 1);
  return plan;
}

}  // namespace knd::detail
