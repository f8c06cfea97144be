// Cuts gathers and scatters into lines, and shares them among the host's threads.
#include <algorithm>
#include <cstdlib>

#include "engine/gathers.hpp"
#include "engine/host_tasks.hpp"
#include "engine/iteration.hpp"
#include "engine/picked_moves.hpp"

namespace knd::detail {
namespace {

// The ports of an iteration: the side that is walked in order, then picks::first and the indices.
constexpr int walked = 0, picked = 1, indexes = 2;

/// An iteration cut into planes of its two inner axes, which are numbered in its order.
class planes {
 public:
  planes(const iteration& loops, const picker& pick, line_mover (*mover_for)(index_t))
      : loops_(loops),
        pick_(pick),
        tile_(tile_of(loops)),
        grid_(loops, tile_),
        mover_for_(mover_for) {}

  index_t count() const { return grid_.count(); }
  /// How many parts the outermost axis is cut into.
  index_t layers() const {
    return ceil_div(loops_.extent[loops_.rank - 1], tile_[loops_.rank - 1]);
  }

  /// Of planes [first, last), the elements that pick positions [low, high).
  void move(index_t first, index_t last, index_t low, index_t high) const {
    const int size = loops_.at(walked).itemsize;
    const bool flat = loops_.rank == 1;
    // A dense row with one index is one item.
    const bool whole_rows = !flat && loops_.at(indexes).stride[0] == 0 &&
                            loops_.at(walked).stride[0] == size &&
                            loops_.at(picked).stride[0] == size;
    // Short rows go by columns, unless that would reorder the writes to one element.
    const bool by_columns = !flat && tile_[0] < shortest_line && loops_.extent[1] > tile_[0] &&
                            (loops_.at(picked).stride[0] != 0 || loops_.at(picked).stride[1] != 0);
    const int along = whole_rows || by_columns ? 1 : 0;
    box part;
    for (index_t number = first; number < last; ++number) {
      grid_.locate(number, part);
      const index_t bytes = whole_rows ? size * part.extent[0] : size;
      const line_mover move_line = mover_for_(bytes);
      const index_t lines = flat || whole_rows ? 1 : part.extent[1 - along];
      for (index_t j = 0; j < lines; ++j) {
        const auto side = [&](int k) -> picked_line::side {
          const port& p = loops_.at(k);
          return {shifted(base_in(p, part, loops_.rank), j * p.stride[1 - along]), p.stride[along]};
        };
        move_line({part.extent[along], bytes, loops_.at(indexes).itemsize, side(walked),
                   side(picked), side(indexes), pick_, low, high});
      }
    }
  }

 private:
  static constexpr index_t shortest_line = 16;

  static per_axis tile_of(const iteration& loops) {
    constexpr index_t capacity = 16384;
    per_axis tile;
    tile.fill(1);
    tile[0] = std::min(loops.extent[0], capacity);
    tile[1] = capacity / tile[0];
    return tile;
  }

  const iteration& loops_;
  picker pick_;
  per_axis tile_;
  box_grid grid_;
  line_mover (*mover_for_)(index_t);
};

iteration loops_over(const strided& in_order, const strided& first, const strided& indices) {
  iteration loops(in_order.extents, 3);
  for (const strided* side : {&in_order, &first, &indices}) loops.add(*side);
  return loops;
}

}  // namespace

void gather_on_host(const strided& target, const picks& from) {
  iteration loops = loops_over(target, from.first, from.indices);
  loops.simplify(walked, walked + 1);
  const planes work(loops, from.pick, gather_mover);
  share_out(*target.where, "knd::gather", work.count(), 4 * loops.size(),
            [&](index_t first, index_t last) { work.move(first, last, 0, from.pick.rule.extent); });
}

// Each element is written by one thread, which meets its writes in order.
void scatter_on_host(const picks& to, const strided& values) {
  iteration loops = loops_over(values, to.first, to.indices);
  const shape layout = axis_order(to);
  std::array<int, max_axes> fastest_first{};
  for (int i = 0, last = loops.rank - 1; i <= last; ++i) {
    fastest_first[i] = last - static_cast<int>(layout[last - i]);
  }
  loops.permute(fastest_first);
  loops.simplify(0, 0);
  const planes work(loops, to.pick, scatter_mover);
  const index_t extent = to.pick.rule.extent;
  const auto share = [&](index_t items, const auto& body) {
    share_out(*to.whole.where, "knd::scatter", items, 4 * loops.size(), body);
  };
  if (to.distinct || loops.at(picked).stride[loops.rank - 1] != 0) {
    const index_t together = to.distinct ? 1 : work.count() / work.layers();
    share(work.count() / together, [&](index_t first, index_t last) {
      work.move(first * together, last * together, 0, extent);
    });
    return;
  }
  // Every thread reads all indices and keeps a range. That pays only for wide items.
  const index_t bytes_per_index = loops.size() / to.indices.size() * values.itemsize;
  const index_t cached_parts = std::abs(to.pick.stride) * extent >> 20;
  const index_t ranges = std::clamp<index_t>(cached_parts, 1, 1 + bytes_per_index / 16);
  const index_t length = ceil_div(extent, ranges);
  // No range may lie past the end: one as long as the axis is taken for the whole of it.
  share(ceil_div(extent, length), [&](index_t first, index_t last) {
    work.move(0, work.count(), first * length, std::min(last * length, extent));
  });
}

}  // namespace knd::detail
