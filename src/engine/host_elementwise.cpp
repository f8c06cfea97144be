#include <cstring>

#include "engine/host_moves.hpp"
#include "engine/host_row_runner.hpp"
#include "engine/host_rows.hpp"
#include "engine/host_stream.hpp"
#include "engine/planners.hpp"

namespace knd::detail {
namespace {

constexpr index_t unstaged_capacity = 8192;
constexpr index_t shortest_row_bytes = 256;  // fewer are staged in less time than a call takes

bool is_direct(const port& p) { return p.what == port::role::memory && p.stride[0] == p.itemsize; }

// Staged operands share the first-level cache; with none, a box only has to outweigh its set-up.
index_t box_capacity(const iteration& loops) {
  index_t staged_bytes = 0;
  for (const port& p : loops.ports) {
    if (!is_direct(p) || loops.extent[0] < shortest_row) staged_bytes += p.itemsize;
  }
  return staged_bytes == 0 ? unstaged_capacity
                           : std::clamp<index_t>(16384 / staged_bytes, 256, 4096);
}

bool writes_past_cache(const backend& where, const iteration& loops) {
  const port& out = loops.at(0);
  // The lines at the ends of a row with gaps are read anyway, and a short row has few others.
  const index_t row_bytes = loops.extent[0] * out.itemsize;
  const bool has_gaps = loops.rank > 1 && out.stride[1] != row_bytes;
  return !(has_gaps && row_bytes < 16 * cache_line) &&
         outgrows_cache(where, loops.size() * out.itemsize);
}

// Such work would spend longer on its boxes than on its elements.
bool is_one_short_row(const iteration& loops) {
  return loops.rank == 1 && loops.extent[0] <= unstaged_capacity && loops.rotations.empty() &&
         std::ranges::all_of(loops.ports, is_direct);
}

void copy_row(const void* itemsize, std::byte* const* at, index_t count) {
  std::memcpy(at[0], at[1], static_cast<std::size_t>(count * *static_cast<const int*>(itemsize)));
}

}  // namespace

void elementwise_on_host(backend& where, const elementwise_kernel& kernel, const iteration& loops,
                         int outputs, bool in_place) {
  if (is_one_short_row(loops)) {
    share_out(where, kernel.label, 1, 0, [&](index_t /*first*/, index_t /*last*/) {
      scratch memory;
      auto* const at = memory.items<std::byte*>(loops.port_count());
      std::ranges::transform(loops.ports, at, address, &port::base);
      row_runner(kernel, loops.ports, outputs, in_place, memory)(at, loops.extent[0]);
    });
    return;
  }
  const per_axis tile = choose_tile(loops, 1, box_capacity(loops));
  const box_grid grid(loops, tile);
  const index_t least_row =
      std::max<index_t>({shortest_row, kernel.granule, shortest_row_bytes / loops.at(0).itemsize});
  const int depth = choose_depth(loops, tile, least_row);
  const index_t cost = loops.size() * loops.port_count();
  const bool streams = outputs > 0 && !in_place && writes_past_cache(where, loops);
  share_out_writes(where, kernel.label, grid.count(), cost, [&](index_t first, index_t last) {
    scratch memory;
    box_rows rows(loops, tile, depth, outputs, memory);
    row_runner run_row(kernel, loops.ports, outputs, in_place, memory);
    const auto for_each_row = [&](auto&& visit) {
      box part, next;
      for (index_t i = first; i < last; ++i) {
        grid.locate(i, part);
        rows.enter(part);
        if (rows.stages_from_memory() && i + 1 < last) {
          grid.locate(i + 1, next);
          rows.expect(part, next);
        }
        rows.for_each_row(part, visit);
        rows.leave(part);
      }
    };
    if (!streams || !rows.hand_over(0)) {
      for_each_row(run_row);
      return;
    }
    const index_t itemsize = loops.at(0).itemsize;
    line_writer out(rows.longest_run() * itemsize, memory);
    for_each_row([&](std::byte** at, index_t length) {
      at[0] = out.open(at[0]);
      run_row(at, length);
      out.close(length * itemsize);
    });
  });
}

void copy_on_host(backend& where, const iteration& loops, const char* label) {
  const port& to = loops.at(0);
  const port& from = loops.at(1);
  if (to.stride[0] == to.itemsize && writes_past_cache(where, loops)) {
    elementwise_on_host(where, {label, &to.itemsize, copy_row, 1, nullptr, 0}, loops, 1, false);
    return;
  }
  const per_axis tile = choose_tile(loops, 1, 16384);
  const box_grid grid(loops, tile);
  const bool is_memcpy = is_direct(to) && is_direct(from) && loops.extent[0] >= 4 * shortest_row;
  const index_t cost = is_memcpy ? loops.size() * to.itemsize / 8 : 2 * loops.size();
  share_out(where, label, grid.count(), cost, [&](index_t first, index_t last) {
    box part;
    for (index_t i = first; i < last; ++i) {
      grid.locate(i, part);
      move_box(loops.rank, part.extent.data(), to.itemsize,
               {base_in(to, part, loops.rank), to.stride.data()},
               {base_in(from, part, loops.rank), from.stride.data()});
    }
  });
}

}  // namespace knd::detail
