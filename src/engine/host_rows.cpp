#include "engine/host_rows.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>

#include "engine/host_moves.hpp"

namespace knd::detail {
namespace {

// Staged rows of a round length get a line of padding, or a column would fall in a few cache sets.
constexpr index_t round_pitch = 512;

// Work on more bytes than this comes from memory. Its rows are then cut into short runs, each
// of which asks for a later one, so that loads stay in flight while the run is folded or written.
// Scattered reads wait on the last-level cache too.
constexpr index_t most_cached_bytes = index_t{16} << 20, most_scattered_bytes = index_t{4} << 20;
constexpr index_t bytes_in_flight = 2048;      // a run's, over all the ports that prefetch
constexpr index_t prefetch_bytes = 3072;       // for one port of several
constexpr index_t lone_prefetch_bytes = 8192;  // for the only one
constexpr index_t stencil_reach = index_t{1} << 20;

constexpr index_t crossing_run_bytes = 1024;
constexpr index_t long_row = 1024;  // beside which a call costs nothing

index_t volume(const per_axis& tile, int rank) {
  return std::accumulate(tile.begin(), tile.begin() + rank, index_t{1}, std::multiplies<>());
}

// Widens the tile along `axes` (which ends with -1) until they span `wanted` elements.
void widen(per_axis& tile, const iteration& loops, const int* axes, index_t wanted) {
  for (index_t run = 1; *axes >= 0 && run < wanted; run *= tile[*axes++]) {
    index_t length = ceil_div(wanted, run);
    if (length > 16) length = ceil_div(length, 16) * 16;
    // No sliver is left over: a short axis goes in whole.
    if (loops.extent[*axes] < length + length / 2) length = loops.extent[*axes];
    tile[*axes] = std::max(tile[*axes], length);
    if (tile[*axes] < loops.extent[*axes]) return;
  }
}

// The first port from `first` on that leaves the iteration's order within a few lines; or -1.
int scattered_port(const iteration& loops, int first) {
  const int crossing = loops.crossing_port(first);
  for (int k = first; crossing < 0 && k < loops.port_count(); ++k) {
    const port& p = loops.at(k);
    if (p.what != port::role::memory) continue;
    const auto order = loops.axes_by_stride(k);
    const auto* const end = std::ranges::find(order, -1);
    index_t run = p.itemsize;
    for (const int* axis = order.data(); axis != end && run < 4 * cache_line; ++axis) {
      if (std::min_element(axis, end) != axis) return k;
      run *= loops.extent[*axis];
    }
  }
  return crossing;
}

// Whether an earlier step of another port has just brought this one's lines, as in a stencil.
bool follows_another(const iteration& loops, int port_index, int first_input) {
  const port& p = loops.at(port_index);
  // Within the port's own span, or a sum's bits would depend on where two arrays happen to lie.
  index_t span = 0;
  for (int axis = 0; axis < loops.rank; ++axis) {
    span += std::max<index_t>(p.stride[axis], 0) * (loops.extent[axis] - 1);
  }
  const index_t reach = std::min(span, stencil_reach);
  for (int k = first_input; k < loops.port_count(); ++k) {
    const port& other = loops.at(k);
    const auto lead = static_cast<index_t>(other.base - p.base);
    const bool ahead = lead > 0 ? lead <= reach : lead == 0 && k < port_index;
    if (ahead && other.what == p.what &&
        std::equal(p.stride.begin(), p.stride.begin() + loops.rank, other.stride.begin()))
      return true;
  }
  return false;
}

bool repeats_another(const iteration& loops, int port_index) {
  return std::ranges::count(loops.ports, loops.at(port_index).base, &port::base) > 1;
}

// About the bytes of cache that a port's elements take, with the gaps that share their lines.
index_t footprint(const iteration& loops, const port& p) {
  if (p.what != port::role::memory) return 0;
  index_t elements = 1, spacing = cache_line;
  for (int axis = 0; axis < loops.rank; ++axis) {
    if (p.stride[axis] == 0) continue;
    elements *= loops.extent[axis];
    spacing = std::min(spacing, std::abs(p.stride[axis]));
  }
  return elements * std::max<index_t>(spacing, p.itemsize);
}

bool is_dense_in_rows(const port& p, const iteration& loops, const per_axis& tile, int depth) {
  index_t expected = p.itemsize;
  bool whole_so_far = true;
  for (int axis = 0; axis < depth; ++axis) {
    if (tile[axis] == 1) continue;
    if (p.stride[axis] != expected || !whole_so_far) return false;
    expected *= tile[axis];
    whole_so_far = tile[axis] == loops.extent[axis];
  }
  return true;
}

// How far a port's address is from where it will be soon; 0 if it stays in the cache.
index_t distance_to_prefetch(const port& p, const per_axis& tile, int depth, int rank,
                             index_t bytes) {
  const index_t row_bytes = volume(tile, depth) * p.itemsize;
  if (depth < rank && p.stride[depth] == 0) return 0;
  if (depth == rank || tile[depth] == 1 || row_bytes >= 2 * bytes) return bytes;
  return ceil_div(bytes, row_bytes) * p.stride[depth];
}

}  // namespace

bool comes_from_memory(const iteration& loops) {
  if (loops.size() * loops.port_count() <= most_scattered_bytes / cache_line) return false;
  index_t bytes = 0;
  for (int k = 0; k < loops.port_count(); ++k) {
    if (!follows_another(loops, k, 0)) bytes += footprint(loops, loops.at(k));
  }
  return bytes > most_cached_bytes ||
         (bytes > most_scattered_bytes && scattered_port(loops, 0) >= 0);
}

per_axis choose_tile(const iteration& loops, int first_input, index_t capacity) {
  if (loops.size() <= capacity) return loops.extent;
  per_axis tile;
  tile.fill(1);
  std::array<int, max_axes + 1> in_order{};
  std::iota(in_order.begin(), in_order.end(), 0);
  in_order[static_cast<std::size_t>(loops.rank)] = -1;

  const int crossing = scattered_port(loops, first_input);
  if (crossing >= 0) {
    // Runs of many cache lines in both layouts, so that the prefetcher follows each.
    const index_t itemsize = std::max(loops.at(crossing).itemsize, 4);
    widen(tile, loops, in_order.data(), crossing_run_bytes / itemsize);
    widen(tile, loops, loops.axes_by_stride(crossing).data(), crossing_run_bytes / itemsize);
  }
  for (int axis = 0; axis < loops.rank; ++axis) {
    const int one[] = {axis, -1};
    widen(tile, loops, one, capacity / (volume(tile, loops.rank) / tile[axis]));
    if (tile[axis] < loops.extent[axis]) break;
  }
  return tile;
}

int choose_depth(const iteration& loops, const per_axis& tile, index_t least) {
  const bool many_boxes = loops.size() >= 4 * volume(tile, loops.rank);
  const auto is_staged_once = [&](const port& p) {
    for (int axis = 0; axis < loops.rank; ++axis) {
      if (tile[axis] < loops.extent[axis] && p.stride[axis] != 0) return false;
    }
    return many_boxes;
  };
  int depth = 1;
  for (index_t row = tile[0]; depth < loops.rank && row < long_row; row *= tile[depth++]) {
    const auto would_be_staged = [&](const port& p) {
      return is_dense_in_rows(p, loops, tile, depth) &&
             !is_dense_in_rows(p, loops, tile, depth + 1) && !is_staged_once(p);
    };
    if (row >= least && std::ranges::any_of(loops.ports, would_be_staged)) break;
  }
  return depth;
}

box_rows::box_rows(const iteration& loops, const per_axis& tile, int depth, int outputs,
                   scratch& memory)
    : loops_(loops),
      depth_(depth),
      outputs_(outputs),
      ports_(loops.port_count()),
      cursors_(memory.items<cursor>(ports_)),
      at_(memory.items<std::byte*>(ports_)),
      run_at_(memory.items<std::byte*>(ports_)) {
  const bool large = comes_from_memory(loops);
  const index_t lead = std::ranges::count(loops.ports, port::role::memory, &port::what) == 1
                           ? lone_prefetch_bytes
                           : prefetch_bytes;
  auto next = loops.rotations.begin();
  for (int k = 0; k < ports_; ++k) {
    const port& p = loops.at(k);
    const bool staged = p.what == port::role::counter ||
                        (p.what == port::role::memory && !is_dense_in_rows(p, loops, tile, depth));
    cursor& c = cursors_[k];
    c.buffer = nullptr;
    c.stride = staged ? c.staged_stride.data() : p.stride.data();
    c.filled = c.only_ends = false;
    c.pace = 0;
    c.staged = staged;
    stages_from_memory_ = stages_from_memory_ || (large && staged && k >= outputs);
    const auto own = next;
    while (next != loops.rotations.end() && next->port == k) ++next;
    c.rotations = {own, next};

    const bool streams = large && p.what == port::role::memory && !staged;
    const bool follows = streams && follows_another(loops, k, outputs);
    has_followers_ = has_followers_ || (follows && !repeats_another(loops, k));
    c.ahead = streams && !follows ? distance_to_prefetch(p, tile, depth, loops.rank, lead) : 0;
    if (!staged && c.rotations.empty()) continue;
    const index_t bytes = volume(tile, loops.rank) * p.itemsize;
    c.buffer = memory.bytes(bytes + bytes / round_pitch * cache_line);
  }
  if (large) choose_run();
}

void box_rows::choose_run() {
  // A stencil's other rows miss the first cache too, and share its few slots with the prefetches.
  unsigned widest = 1, streams = has_followers_ ? 1 : 0;
  for (int k = 0; k < ports_; ++k) {
    const port& p = loops_.at(k);
    if (p.what != port::role::position)
      widest = std::max(widest, static_cast<unsigned>(p.itemsize));
    if (cursors_[k].ahead != 0 && !cursors_[k].only_ends) ++streams;
  }
  const unsigned shares = std::bit_ceil(std::clamp(streams, 1U, 4U));
  run_ = std::max<index_t>(bytes_in_flight / shares / std::bit_ceil(widest), 64);
}

bool box_rows::hand_over(int port_index) {
  cursor& c = cursors_[port_index];
  if (run_ == 0 || c.buffer != nullptr) return false;
  c.only_ends = true;
  choose_run();
  return true;
}

void box_rows::start_run(index_t first, index_t length, index_t row) {
  for (int k = 0; k < ports_; ++k) {
    const port& p = loops_.at(k);
    cursor& c = cursors_[k];
    const index_t step = p.what == port::role::position ? c.stride[0] : p.itemsize;
    const std::uintptr_t start = shifted(reinterpret_cast<std::uintptr_t>(at_[k]), first * step);
    run_at_[k] = address(start);
    if (c.pace > 0) c.next_box.fetch(ceil_div(length * c.pace, 1024));
    if (c.ahead == 0) continue;
    if (c.only_ends) {
      if (depth_ == loops_.rank || c.stride[depth_] == row * step) continue;
      const std::uintptr_t later = shifted(start, c.ahead), end = shifted(later, length * step);
      if (first == 0 && later % cache_line != 0) __builtin_prefetch(address(later));
      if (first + length == row && end % cache_line != 0) __builtin_prefetch(address(end));
      continue;
    }
    for (index_t line = 0; line < length * step; line += cache_line) {
      __builtin_prefetch(address(shifted(start, c.ahead + line)));
    }
  }
}

void box_rows::stage(int port_index, const box& part, std::uintptr_t base) {
  const port& p = loops_.at(port_index);
  cursor& c = cursors_[port_index];
  const int rank = loops_.rank;
  // A broadcast operand is often the same from one box to the next.
  bool unchanged = c.filled && c.staged_from == base && c.rotations.empty();
  index_t stride = p.itemsize;
  for (int axis = 0; axis < rank; ++axis) {
    const bool repeats = axis >= depth_ && p.stride[axis] == 0;
    const index_t extent = repeats ? 1 : part.extent[axis];
    unchanged = unchanged && c.staged_extent[axis] == extent;
    c.staged_extent[axis] = extent;
    c.staged_stride[axis] = repeats ? 0 : stride;
    stride *= extent;
    if (axis == depth_ - 1 && stride % round_pitch == 0) stride += cache_line;
  }
  c.staged_from = base;
  c.filled = true;
  if (unchanged || port_index < outputs_) return;
  load(port_index, part, 0, reinterpret_cast<std::uintptr_t>(c.buffer), base);
}

// Fills the buffer, in two pieces for each rotation that wraps inside the box.
void box_rows::load(int port_index, const box& part, std::size_t rotation_index, std::uintptr_t to,
                    std::uintptr_t from) {
  const port& p = loops_.at(port_index);
  cursor& c = cursors_[port_index];
  if (rotation_index < c.rotations.size()) {
    const rotation& r = c.rotations[rotation_index];
    const index_t first = first_index(r, part);
    index_t& length = c.staged_extent[r.axis];
    const index_t head = length = std::min(part.extent[r.axis], loops_.extent[r.axis] - first);
    load(port_index, part, rotation_index + 1, to, from);
    length = part.extent[r.axis] - head;
    if (length == 0) return;
    load(port_index, part, rotation_index + 1, shifted(to, head * c.stride[r.axis]),
         shifted(from, -first * p.stride[r.axis]));
  } else if (p.what == port::role::counter) {
    count_box(loops_.rank, c.staged_extent.data(), {to, c.stride}, {from, p.stride.data()});
  } else {
    move_box(loops_.rank, c.staged_extent.data(), p.itemsize, {to, c.stride},
             {from, p.stride.data()});
  }
}

void box_rows::enter(const box& part) {
  for (int k = 0; k < ports_; ++k) {
    const port& p = loops_.at(k);
    cursor& c = cursors_[k];
    std::uintptr_t base = base_in(p, part, loops_.rank);
    bool staged = c.staged;
    for (const rotation& r : c.rotations) {
      const index_t first = first_index(r, part);
      base = shifted(base, (first - part.origin[r.axis]) * p.stride[r.axis]);
      staged = staged || first + part.extent[r.axis] > loops_.extent[r.axis];
      c.stride = staged ? c.staged_stride.data() : p.stride.data();
    }
    if (staged) stage(k, part, base);
    at_[k] = staged ? c.buffer : address(base);
  }
}

void box_rows::expect(const box& part, const box& next) {
  for (int k = outputs_; k < ports_; ++k) {
    const port& p = loops_.at(k);
    cursor& c = cursors_[k];
    if (!c.staged || p.what != port::role::memory || !c.rotations.empty()) continue;
    const std::uintptr_t base = base_in(p, next, loops_.rank);
    const bool repeats = base == c.staged_from;
    const index_t lines =
        repeats ? 0
                : c.next_box.start(loops_.rank, next.extent, p.itemsize, {base, p.stride.data()});
    c.pace = ceil_div(1024 * lines, volume(part.extent, loops_.rank));
  }
}

void box_rows::leave(const box& part) {
  for (int k = 0; k < outputs_; ++k) {
    const cursor& c = cursors_[k];
    if (c.buffer == nullptr) continue;
    const port& p = loops_.at(k);
    move_box(loops_.rank, part.extent.data(), p.itemsize, {c.staged_from, p.stride.data()},
             {reinterpret_cast<std::uintptr_t>(c.buffer), c.stride});
  }
}

void box_rows::redirect(int port_index, std::uintptr_t base, const index_t* stride) {
  at_[port_index] = address(base);
  cursors_[port_index].stride = stride;
}

}  // namespace knd::detail
