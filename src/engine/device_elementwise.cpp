#include <algorithm>
#include <numeric>

#include "engine/device_walks.hpp"
#include "engine/planners.hpp"

namespace knd::detail {
namespace {

constexpr index_t warp = 32;

constexpr index_t round_pitch = 512, long_row = 1024, long_run = 256;
constexpr index_t worth_two_launches = index_t{1} << 23;

// A later port that crosses along another axis than this one; or -1.
int second_crossing(const iteration& loops, int first) {
  const int axis = loops.axes_by_stride(first)[0];
  int next = first;
  do {
    next = loops.crossing_port(next + 1);
  } while (next >= 0 && loops.axes_by_stride(next)[0] == axis);
  return next;
}

// A team covers a patch that fills whole sectors in both layouts, and the cache does the rest: a
// transpose needs no shared memory, and so no kernel of its own.
walk_builder lay_patches(const iteration& loops, int crossing, index_t slots) {
  std::array<int, max_axes + 1> in_order{};
  std::iota(in_order.begin(), in_order.end(), 0);
  in_order[static_cast<std::size_t>(loops.rank)] = -1;
  const auto across = loops.axes_by_stride(crossing);

  // With a third layout, the patch is a brick.
  if (const int second = second_crossing(loops, crossing); second >= 0) {
    walk_builder brick(loops, ~0U);
    brick.take_run(in_order.data(), warp / 4);
    if (brick.take_run_and_slots(across.data(), 2, slots)) {
      brick.take_run(loops.axes_by_stride(second).data(), warp);
      if (brick.fits(slot_plan::guards)) return brick;
    }
  }

  // Slots along the crossing port's rows let a thread find its later loads in the cache. Rows of a
  // round pitch compete for the cache's banks, so a warp reads fewer of them.
  const bool is_round = loops.at(crossing).stride[0] % round_pitch == 0;
  walk_builder builder(loops, ~0U);
  builder.take_run(in_order.data(), is_round ? warp / 2 : warp);
  if (builder.take_run_and_slots(across.data(), is_round ? 4 : 2, slots)) {
    // Neighbouring teams read on along those rows, unless they have long rows to write.
    if (!is_round && loops.extent[0] < long_row) builder.take_run(across.data(), long_run);
    if (builder.fits(slot_plan::guards)) return builder;
  }

  walk_builder plain(loops, ~0U);
  plain.take_run(in_order.data(), warp / 2);
  plain.take_run(across.data(), 2 * warp);
  plain.take_slots(slots, warp);
  return plain;
}

// Slots down the rows let a stencil's thread find its neighbours in the cache.
walk_builder lay_rows(const iteration& loops, index_t slots) {
  walk_builder builder(loops, ~0U);
  builder.take_slots(slots, warp, loops.extent[0] >= warp ? 1 : 0);
  return builder;
}

void launch(const elementwise_kernel& kernel, const iteration& loops) {
  const int crossing = loops.crossing_port(1);
  walk_builder builder =
      crossing >= 0 ? lay_patches(loops, crossing, kernel.slots) : lay_rows(loops, kernel.slots);
  slot_plan slots = start_slots(loops);
  const walk_plan threads = builder.finish(slot_plan::guards, slots);
  kernel.launch(kernel, threads, slots);
}

void launch_in_pieces(const elementwise_kernel& kernel, const iteration& loops) {
  const per_axis tile = tile_for_32_bits(loops);
  const box_grid pieces(loops, tile);
  box part{};
  for (index_t i = 0; i < pieces.count(); ++i) {
    pieces.locate(i, part);
    launch(kernel, piece_of(loops, part));
  }
}

// Whether every row of every port is dense bytes that start on a word.
bool has_rows_of_words(const iteration& loops) {
  const auto is_in_words = [&](const port& p) {
    std::uintptr_t starts = p.base;
    for (int axis = 1; axis < loops.rank; ++axis)
      starts |= static_cast<std::uintptr_t>(p.stride[axis]);
    return p.stride[0] == 1 && starts % packed_per_word == 0;
  };
  return loops.extent[0] >= packed_per_word && std::ranges::all_of(loops.ports, is_in_words);
}

void launch_on_words(const elementwise_kernel& kernel, iteration loops) {
  loops.extent[0] /= packed_per_word;
  for (port& p : loops.ports) p.stride[0] = p.itemsize = packed_per_word;
  launch_in_pieces(
      {kernel.label, kernel.node, nullptr, 0, kernel.launch_packed, kernel.packed_slots}, loops);
}

}  // namespace

void elementwise_on_device(const elementwise_kernel& kernel, const iteration& loops) {
  const index_t rest = loops.extent[0] % packed_per_word;
  if (kernel.launch_packed == nullptr || !has_rows_of_words(loops) ||
      (rest > 0 && loops.size() < worth_two_launches)) {
    return launch_in_pieces(kernel, loops);
  }
  launch_on_words(kernel, loops);
  if (rest == 0) return;
  box ends{{}, loops.extent};
  ends.origin[0] = loops.extent[0] - rest;
  ends.extent[0] = rest;
  launch_in_pieces(kernel, piece_of(loops, ends));
}

}  // namespace knd::detail
