#include <numeric>

#include "engine/device_walks.hpp"
#include "engine/planners.hpp"

namespace knd::detail {
namespace {

constexpr index_t warp = 32;

void launch(const elementwise_kernel& kernel, const iteration& loops) {
  walk_builder builder(loops, ~0U);
  const int crossing = loops.crossing_port(1);
  if (crossing >= 0) {
    // A warp covers a patch that fills whole sectors in both layouts, and the cache does the rest:
    // a transpose needs no shared memory, and so no kernel of its own.
    std::array<int, max_axes + 1> in_order{};
    std::iota(in_order.begin(), in_order.end(), 0);
    in_order[static_cast<std::size_t>(loops.rank)] = -1;
    builder.take_run(in_order.data(), warp / 2);
    builder.take_run(loops.axes_by_stride(crossing).data(), warp);
    builder.take_slots(kernel.slots, warp);
  } else {
    // Slots down the rows let a stencil's thread find its neighbours in the cache.
    builder.take_slots(kernel.slots, warp, loops.extent[0] >= warp ? 1 : 0);
  }
  slot_plan slots = start_slots(loops);
  const walk_plan threads = builder.finish(slot_plan::guards, slots);
  kernel.launch(kernel, threads, slots);
}

}  // namespace

void elementwise_on_device(const elementwise_kernel& kernel, const iteration& loops) {
  const per_axis tile = tile_for_32_bits(loops);
  const box_grid pieces(loops, tile);
  box part{};
  for (index_t i = 0; i < pieces.count(); ++i) {
    pieces.locate(i, part);
    launch(kernel, piece_of(loops, part));
  }
}

}  // namespace knd::detail
