// Gathers and scatters as plain loops over planes of two axes.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "engine/gathers.hpp"
#include "engine/host_tasks.hpp"
#include "engine/iteration.hpp"

namespace knd::detail {
namespace {

// The ports of an iteration: the side that is walked in order, then picks::first and the indices.
constexpr int walked = 0, picked = 1, indexes = 2;

struct plane {
  struct side {
    std::uintptr_t base;
    index_t step, pitch;
    std::uintptr_t at(index_t i, index_t j) const { return shifted(base, i * step + j * pitch); }
  };

  index_t width, height, itemsize;
  side sides[3];
  picker pick;
  index_t low, high;  // a scatter writes only to these positions of the indexed axis
};

template <class Index, bool Scatter>
struct movers {
  static index_t position(const plane& p, index_t i, index_t j) {
    return p.pick.rule(*reinterpret_cast<const Index*>(address(p.sides[indexes].at(i, j))));
  }

  static bool owns(const plane& p, index_t position) {
    return !Scatter || static_cast<std::uint64_t>(position - p.low) <
                           static_cast<std::uint64_t>(p.high - p.low);
  }

  static std::byte* element(const plane& p, index_t i, index_t j, index_t position) {
    return address(shifted(p.sides[picked].at(i, j), position * p.pick.stride));
  }

  static void move(std::byte* in_order, std::byte* at_index, index_t bytes) {
    std::memcpy(Scatter ? at_index : in_order, Scatter ? in_order : at_index,
                static_cast<std::size_t>(bytes));
  }

  /// One index for each dense row. The hardware cannot foresee the next row, so it is told.
  static void rows(const plane& given) {
    constexpr index_t ahead = 8;
    const plane p = given;
    const index_t bytes = p.width * p.itemsize;
    for (index_t j = 0; j < p.height; ++j) {
      const index_t next = position(p, 0, std::min(j + ahead, p.height - 1));
      for (index_t line = 0; owns(p, next) && line < std::min<index_t>(bytes, 512); line += 64) {
        __builtin_prefetch(element(p, 0, std::min(j + ahead, p.height - 1), next) + line);
      }
      const index_t at = position(p, 0, j);
      if (owns(p, at)) move(address(p.sides[walked].at(0, j)), element(p, 0, j, at), bytes);
    }
  }

  /// Size is 0 for one that only the plane knows.
  template <int Size>
  static void items(const plane& given) {
    const plane p = given;
    std::byte ignored[Size + 1];
    for (index_t j = 0; j < p.height; ++j) {
      for (index_t i = 0; i < p.width; ++i) {
        const index_t at = position(p, i, j);
        if (Size == 0 && !owns(p, at)) continue;
        // Another thread's element is written aside, since a branch on it would be a guess.
        std::byte* const choices[] = {ignored, element(p, i, j, at)};
        move(address(p.sides[walked].at(i, j)), choices[owns(p, at)], Size > 0 ? Size : p.itemsize);
      }
    }
  }

  static auto choose(const iteration& loops) {
    const int size = loops.at(walked).itemsize;
    if (loops.at(indexes).stride[0] == 0 && loops.at(walked).stride[0] == size &&
        loops.at(picked).stride[0] == size) {
      return rows;
    }
    if (size == 1) return items<1>;
    if (size == 2) return items<2>;
    if (size == 4) return items<4>;
    if (size == 8) return items<8>;
    return size == 16 ? items<16> : items<0>;
  }
};

/// An iteration cut into planes, which are numbered in its order.
class planes {
 public:
  template <bool Scatter>
  planes(const iteration& loops, const picker& pick, std::bool_constant<Scatter> /*unused*/)
      : loops_(loops),
        pick_(pick),
        move_(loops.at(indexes).itemsize == 4 ? movers<std::int32_t, Scatter>::choose(loops)
                                              : movers<std::int64_t, Scatter>::choose(loops)),
        tile_(tile_of(loops)),
        grid_(loops, tile_) {}

  index_t count() const { return grid_.count(); }
  /// How many parts the outermost axis is cut into.
  index_t layers() const {
    return ceil_div(loops_.extent[loops_.rank - 1], tile_[loops_.rank - 1]);
  }

  void move(index_t first, index_t last, index_t low, index_t high) const {
    const bool flat = loops_.rank == 1;
    box part;
    for (index_t number = first; number < last; ++number) {
      grid_.locate(number, part);
      plane p{part.extent[0],
              flat ? 1 : part.extent[1],
              loops_.at(walked).itemsize,
              {},
              pick_,
              low,
              high};
      for (int k = 0; k < 3; ++k) {
        const port& side = loops_.at(k);
        p.sides[k] = {base_in(side, part, loops_.rank), side.stride[0], flat ? 0 : side.stride[1]};
      }
      move_(p);
    }
  }

 private:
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
  void (*move_)(const plane&);
  per_axis tile_;
  box_grid grid_;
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
  const planes work(loops, from.pick, std::false_type());
  share_out(*target.where, "knd::gather", work.count(), 4 * loops.size(),
            [&](index_t first, index_t last) { work.move(first, last, 0, 0); });
}

// Each element is written by one thread, which meets its writes in order.
void scatter_on_host(const picks& to, const strided& values) {
  const shape layout = axis_order(to);
  iteration loops = loops_over(permuted(values, layout), permuted(to.first, layout),
                               permuted(to.indices, layout));
  loops.simplify(0, 0);
  const planes work(loops, to.pick, std::true_type());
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
  // Every thread reads all indices and keeps a range. That pays only while the writes cost more.
  const index_t bytes_per_index = loops.size() / to.indices.size() * values.itemsize;
  const index_t cached_parts = std::abs(to.pick.stride) * extent >> 20;
  const index_t ranges = std::clamp<index_t>(cached_parts, 1, 4 + bytes_per_index / 16);
  const index_t length = ceil_div(extent, ranges);
  share(ranges, [&](index_t first, index_t last) {
    work.move(0, work.count(), first * length, last * length);
  });
}

}  // namespace knd::detail
