// A masked write on the host: the values and flags of a box go to the cache, and only the chosen
// values from there to the target.
#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/host_row_runner.hpp"
#include "engine/host_rows.hpp"
#include "engine/planners.hpp"

namespace knd::detail {
namespace {

struct masked_line {
  std::byte* to;
  index_t step, length, itemsize;
  const std::byte* values;
  const std::uint8_t* flags;
};

template <class Word>
void move_words(const masked_line line) {
#ifdef __AVX512BW__  // which has masked stores of every width
  if (line.step == sizeof(Word) && reinterpret_cast<std::uintptr_t>(line.to) % sizeof(Word) == 0) {
    using aliasing [[gnu::may_alias]] = Word;
    auto* const to = reinterpret_cast<aliasing*>(line.to);
    const auto* const from = reinterpret_cast<const aliasing*>(line.values);
#pragma omp simd
    for (index_t i = 0; i < line.length; ++i) {
      const Word word = from[i];
      if (line.flags[i] != 0) to[i] = word;
    }
    return;
  }
#endif
  // A branch would be a guess, so the other values go to a spare word.
  Word spare;
  const auto aside = reinterpret_cast<std::uintptr_t>(&spare);
  for (index_t i = 0; i < line.length; ++i) {
    const auto own = reinterpret_cast<std::uintptr_t>(line.to + i * line.step);
    std::memcpy(address(aside + (own - aside) * line.flags[i]),
                line.values + i * index_t{sizeof(Word)}, sizeof(Word));
  }
}

void move_items(const masked_line line) {
  for (index_t i = 0; i < line.length; ++i) {
    if (line.flags[i] == 0) continue;
    std::memcpy(line.to + i * line.step, line.values + i * line.itemsize,
                static_cast<std::size_t>(line.itemsize));
  }
}

auto mover_for(int itemsize) {
  if (itemsize == 1) return move_words<std::uint8_t>;
  if (itemsize == 2) return move_words<std::uint16_t>;
  if (itemsize == 4) return move_words<std::uint32_t>;
  return itemsize == 8 ? move_words<std::uint64_t> : move_items;
}

}  // namespace

void masked_write_on_host(backend& where, const elementwise_kernel& kernel, iteration& loops) {
  const port target = loops.at(0);
  const per_axis tile = choose_tile(loops, 1, std::max(8192 / target.itemsize, 64));
  const box_grid grid(loops, tile);
  index_t volume = 1;
  for (int axis = 0; axis < loops.rank; ++axis) volume *= tile[axis];
  const int depth = tile[0] >= std::max<index_t>(shortest_row, kernel.granule) ? 1 : loops.rank;

  // The kernel's outputs are the two buffers, which need no staging.
  loops.at(0).what = port::role::position;
  loops.ports.insert(loops.ports.begin() + 1, port{0, {}, 1, port::role::position});
  for (rotation& r : loops.rotations) ++r.port;

  const auto move = mover_for(target.itemsize);
  const auto write = [&](index_t first, index_t last) {
    scratch memory;
    box_rows rows(loops, tile, depth, 0, memory);
    row_runner run_row(kernel, loops.ports, 2, false, memory);
    std::byte* const values = memory.bytes(volume * target.itemsize);
    auto* const flags = memory.items<std::uint8_t>(volume);
    box part;
    for (index_t i = first; i < last; ++i) {
      grid.locate(i, part);
      rows.enter(part);
      index_t count = 0;
      rows.for_each_row(part, [&](std::byte** at, index_t length) {
        at[0] = values + count * target.itemsize;
        at[1] = reinterpret_cast<std::byte*>(flags + count);
        run_row(at, length);
        count += length;
      });
      std::uintptr_t to = base_in(target, part, loops.rank);
      per_axis position{};
      for (index_t done = 0; done < count; done += part.extent[0]) {
        move({address(to), target.stride[0], part.extent[0], target.itemsize,
              values + done * target.itemsize, flags + done});
        for (int axis = 1; axis < loops.rank; ++axis) {
          to = shifted(to, target.stride[axis]);
          if (++position[axis] < part.extent[axis]) break;
          to = shifted(to, -std::exchange(position[axis], 0) * target.stride[axis]);
        }
      }
    }
  };
  share_out_writes(where, kernel.label, grid.count(), loops.size() * loops.port_count(), write);
}

}  // namespace knd::detail
