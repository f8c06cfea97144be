// A batch of indices is resolved in a vector loop. The moves then take so few instructions that
// many misses are in flight, and know their addresses early enough to prefetch.
#include "engine/picked_moves.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "engine/host_tasks.hpp"

namespace knd::detail {
namespace {

constexpr index_t batch = 1024;
constexpr index_t near_bytes = 512 << 10;  // a table of this size stays in a core's own cache
constexpr index_t lines_ahead = 48, most_lines_of_item = 8;

template <class Index>
void resolve(const picked_line& line, index_t start, index_t count, index_t* positions) {
  const index_rule rule = line.pick.rule;
  const auto* const dense = reinterpret_cast<const Index*>(line.indices.at(start));
  if (line.indices.step == sizeof(Index)) {
    const auto extent = static_cast<std::uint64_t>(rule.extent);
    const std::uint64_t lift = rule.how == mode::clip ? 0 : extent;
    std::uint64_t signs = 0;
#pragma omp simd reduction(| : signs)
    for (index_t k = 0; k < count; ++k) {
      const auto index = static_cast<std::uint64_t>(index_t{dense[k]});
      const std::uint64_t position = index + (lift & (0 - (index >> 63)));
      signs |= position | (extent - 1 - position);
      positions[k] = static_cast<index_t>(position);
    }
    if (signs >> 63 == 0) return;
  }
  const picked_line::side indices = line.indices;
  for (index_t k = 0; k < count; ++k) {
    positions[k] = rule(*reinterpret_cast<const Index*>(indices.at(start + k)));
  }
}

// Moves item(k) to or from positions[k]. Size is 0 for one that only the line knows.
template <int Size, bool Scatter, bool Dense, class Item>
void move_batch(const picked_line& given, const index_t* positions, index_t count, Item item) {
  picked_line line = given;  // which no store can then change
  if constexpr (Dense) {
    line.in_order.step = line.pick.stride = Size;
    line.first.step = 0;
  }
  const index_t bytes = Size > 0 ? Size : line.item_bytes;
  const auto picked = [&](index_t k) {
    return line.first.at(item(k)) + positions[k] * line.pick.stride;
  };
  const auto move = [&](index_t k) {
    std::byte* const in_order = line.in_order.at(item(k));
    std::memcpy(Scatter ? picked(k) : in_order, Scatter ? in_order : picked(k),
                static_cast<std::size_t>(bytes));
  };
  index_t k = 0;
  if (std::abs(line.pick.stride) * line.pick.rule.extent > near_bytes) {
    const index_t lines = std::min(ceil_div(bytes, cache_line), most_lines_of_item);
    const index_t ahead = std::min(lines_ahead / lines, count);
    // Not in a function of its own, whose calls GCC would drop for having no effect.
    for (index_t later = 0; later < count; ++later) {
      for (index_t i = 0; i < lines; ++i) {
        __builtin_prefetch(picked(later) + i * cache_line, Scatter ? 1 : 0);
      }
      __builtin_prefetch(line.indices.at(item(later) + batch));
      if (later >= ahead) move(k++);
    }
  }
#ifndef __NVCC__  // it warns of a pragma that is meant for its host compiler
#pragma GCC unroll 4
#endif
  for (; k < count; ++k) move(k);
}

template <int Size, bool Scatter, bool Dense>
void move_batches(const picked_line& line) {
  index_t positions[batch];
  for (index_t start = 0; start < line.length; start += batch) {
    const index_t count = std::min(batch, line.length - start);
    (line.index_bytes == 4 ? resolve<std::int32_t> : resolve<index_t>)(line, start, count,
                                                                       positions);
    if (!Scatter || line.high - line.low >= line.pick.rule.extent) {
      move_batch<Size, Scatter, Dense>(line, positions, count,
                                       [=](index_t k) { return start + k; });
      continue;
    }
    // Other threads' items are dropped without a branch, which would be a guess.
    index_t items[batch];
    index_t own[batch];
    index_t kept = 0;
    const index_t low = line.low;
    const auto range = static_cast<std::uint64_t>(line.high - low);
    for (index_t k = 0; k < count; ++k) {
      own[kept] = positions[k];
      items[kept] = start + k;
      kept += static_cast<std::uint64_t>(positions[k] - low) < range ? 1 : 0;
    }
    move_batch<Size, Scatter, Dense>(line, own, kept, [&](index_t k) { return items[k]; });
  }
}

template <int Size, bool Scatter>
void move_line(const picked_line& line) {
  const bool dense = line.in_order.step == Size && line.pick.stride == Size && line.first.step == 0;
  (dense ? move_batches<Size, Scatter, (Size > 0)> : move_batches<Size, Scatter, false>)(line);
}

template <bool Scatter, int... Size>
line_mover mover_among(index_t bytes) {
  line_mover chosen = move_line<0, Scatter>;
  ((chosen = bytes == Size ? move_line<Size, Scatter> : chosen), ...);
  return chosen;
}

template <bool Scatter>
constexpr auto mover_for = mover_among<Scatter, 1, 2, 4, 8, 12, 16, 24>;

}  // namespace

line_mover gather_mover(index_t item_bytes) { return mover_for<false>(item_bytes); }
line_mover scatter_mover(index_t item_bytes) { return mover_for<true>(item_bytes); }

}  // namespace knd::detail
