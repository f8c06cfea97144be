#include "engine/iteration.hpp"

#include <algorithm>
#include <cstdlib>
#include <knd/core/lanes.hpp>
#include <numeric>

namespace knd::detail {
namespace {

enum class vote : std::uint8_t { none, stay, move };

// Whether `outer` should move inside `inner`. As in NumPy, any operand that objects keeps them.
vote compare_axes(const iteration& loops, int first, int last, int outer, int inner) {
  vote result = vote::none;
  for (int k = first; k < last; ++k) {
    const port& p = loops.at(k);
    if (p.what != port::role::memory || p.stride[outer] == 0 || p.stride[inner] == 0) continue;
    if (std::abs(p.stride[outer]) >= std::abs(p.stride[inner])) return vote::stay;
    result = vote::move;
  }
  return result;
}

// An insertion sort, because broadcast axes leave the order partial.
std::array<int, max_axes> sorted_axes(const iteration& loops, int first, int last) {
  std::array<int, max_axes> order{};
  std::iota(order.begin(), order.end(), 0);
  for (int i = 1; i < loops.rank; ++i) {
    int place = i;
    for (int j = i - 1; j >= 0; --j) {
      const vote v = compare_axes(loops, first, last, order[i], order[j]);
      if (v == vote::stay) break;
      if (v == vote::move) place = j;
    }
    std::rotate(order.begin() + place, order.begin() + i, order.begin() + i + 1);
  }
  return order;
}

void turn_backward_axes(iteration& loops, int first, int last) {
  for (int axis = 0; axis < loops.rank; ++axis) {
    bool backward = false;
    bool forward = false;
    for (int k = first; k < last; ++k) {
      if (loops.at(k).what != port::role::memory) continue;
      backward = backward || loops.at(k).stride[axis] < 0;
      forward = forward || loops.at(k).stride[axis] > 0;
    }
    if (!backward || forward) continue;
    for (port& p : loops.ports) {
      p.base = shifted(p.base, (loops.extent[axis] - 1) * p.stride[axis]);
      p.stride[axis] = -p.stride[axis];
    }
    for (rotation& r : loops.rotations) {
      if (r.axis == axis) r.start = loops.extent[axis] - r.start;
    }
  }
}

void merge_axes(iteration& loops) {
  int kept = 0;
  for (int axis = 0; axis < loops.rank; ++axis) {
    if (loops.extent[axis] == 1) continue;
    const auto continues = [&](const port& p) {
      return p.stride[axis] == p.stride[kept - 1] * loops.extent[kept - 1];
    };
    const auto wraps = [&](const rotation& r) { return r.axis == kept - 1; };
    const bool merges = kept > 0 &&
                        std::all_of(loops.ports.begin(), loops.ports.end(), continues) &&
                        std::none_of(loops.rotations.begin(), loops.rotations.end(), wraps);
    for (rotation& r : loops.rotations) {
      if (r.axis != axis) continue;
      r.axis = merges ? kept - 1 : kept;
      r.start *= merges ? loops.extent[kept - 1] : 1;
    }
    if (merges) {
      loops.extent[kept - 1] *= loops.extent[axis];
      continue;
    }
    loops.extent[kept] = loops.extent[axis];
    for (port& p : loops.ports) p.stride[kept] = p.stride[axis];
    ++kept;
  }
  if (kept == 0) {  // one element: give it an axis, so that no planner meets rank 0
    loops.extent[0] = 1;
    for (port& p : loops.ports) p.stride[0] = p.itemsize;
  }
  loops.rank = std::max(kept, 1);
}

}  // namespace

iteration::iteration(const shape& extents, std::size_t expected_ports) : rank(extents.size()) {
  std::reverse_copy(extents.begin(), extents.end(), extent.begin());
  ports.reserve(expected_ports);
}

void iteration::add(const strided& array, port::role what) {
  order_read(array);
  add_port(array, what);
}

void iteration::add_port(const strided& array, port::role what) {
  port& p = ports.emplace_back();
  p.base = reinterpret_cast<std::uintptr_t>(array.data);
  p.itemsize = array.itemsize;
  p.what = what;
  for (int axis = 0; axis < std::min(rank, array.rank()); ++axis) {
    const int from = array.rank() - 1 - axis;
    p.stride[axis] = array.extents[from] == 1 ? 0 : array.strides[from];
  }
}

void iteration::add(std::span<const operand> reads) {
  for (const operand& read : reads) {
    if (read.use == access::elements) add_port(*read.array, port::role::memory);
    if (read.use == access::counter) add_port(*read.array, port::role::counter);
    for (int axis = 0; read.start != nullptr && axis < read.start->size(); ++axis) {
      const index_t start = (*read.start)[read.start->size() - 1 - axis];
      if (start != 0 && ports.back().stride[axis] != 0) {
        rotations.push_back({port_count() - 1, axis, start});
      }
    }
  }
}

void iteration::simplify(int first, int last) {
  if (rank > 1) permute(sorted_axes(*this, first, last));
  turn_backward_axes(*this, first, last);
  merge_axes(*this);
}

void iteration::permute(const std::array<int, max_axes>& order) {
  if (std::is_sorted(order.begin(), order.begin() + rank)) return;
  const auto apply = [&](per_axis& values) {
    const per_axis old = values;
    for (int axis = 0; axis < rank; ++axis) values[axis] = old[order[axis]];
  };
  apply(extent);
  for (port& p : ports) apply(p.stride);
  for (rotation& r : rotations) {
    r.axis = static_cast<int>(std::find(order.begin(), order.end(), r.axis) - order.begin());
  }
}

std::array<int, max_axes + 1> iteration::axes_by_stride(int port_index) const {
  const per_axis& stride = at(port_index).stride;
  std::array<int, max_axes + 1> order{};
  auto* end = order.begin();
  for (int axis = 0; axis < rank; ++axis) {
    if (stride[axis] != 0) *end++ = axis;
  }
  std::sort(order.begin(), end, [&](int a, int b) {
    return std::pair(std::abs(stride[a]), a) < std::pair(std::abs(stride[b]), b);
  });
  *end = -1;
  return order;
}

int iteration::crossing_port(int first) const {
  for (int k = first; k < port_count(); ++k) {
    const port& p = at(k);
    for (int axis = 1; p.what == port::role::memory && axis < rank; ++axis) {
      if (p.stride[axis] != 0 && std::abs(p.stride[axis]) < std::abs(p.stride[0])) return k;
    }
  }
  return -1;
}

index_t iteration::size() const {
  return std::accumulate(extent.begin(), extent.begin() + rank, index_t{1}, std::multiplies<>());
}

namespace {

shape slowest_first(const iteration& loops) {
  const std::array<int, max_axes> fastest_first = sorted_axes(loops, 0, loops.port_count());
  shape result;
  for (int i = loops.rank - 1; i >= 0; --i) result.push_back(loops.rank - 1 - fastest_first[i]);
  return result;
}

}  // namespace

shape result_order(const shape& extents, std::span<const operand> reads) {
  if (extents.size() < 2) return axis_order(extents.size(), order::c);
  iteration loops(extents, reads.size());
  loops.add(reads);
  return slowest_first(loops);
}

shape axis_order(const strided& a) {
  const operand only{&a, access::elements};
  return result_order(a.extents, {&only, 1});
}

box_grid::box_grid(const iteration& loops, const per_axis& tile, std::uint32_t mask)
    : loops_(loops), tile_(tile), mask_(mask) {
  for (int axis = 0; axis < loops.rank; ++axis) {
    const bool cut = has_axis(mask, axis) && tile[axis] < loops.extent[axis];
    tiles_[axis] = cut ? ceil_div(loops.extent[axis], tile[axis]) : 1;
    count_ *= tiles_[axis];
  }
}

void box_grid::locate(index_t index, box& part) const {
  for (int axis = 0; axis < loops_.rank; ++axis) {
    if (!has_axis(mask_, axis)) continue;
    const index_t rest = index < tiles_[axis] ? 0 : index / tiles_[axis];
    part.origin[axis] = (index - rest * tiles_[axis]) * tile_[axis];
    part.extent[axis] = std::min(tile_[axis], loops_.extent[axis] - part.origin[axis]);
    index = rest;
  }
}

std::uintptr_t base_in(const port& p, const box& part, int rank) {
  index_t offset = 0;
  for (int axis = 0; axis < rank; ++axis) offset += part.origin[axis] * p.stride[axis];
  return shifted(p.base, offset);
}

std::uint32_t reduced_axes(const iteration& loops) {
  std::uint32_t mask = 0;
  for (int axis = 0; axis < loops.rank; ++axis) {
    if (loops.at(0).stride[axis] == 0) mask |= 1U << axis;
  }
  return mask;
}

}  // namespace knd::detail
