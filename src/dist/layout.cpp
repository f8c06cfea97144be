#include "dist/layout.hpp"

#include <algorithm>

namespace knd::detail::mpi {
namespace {

// Tries every way to share the ranks among the free axes. Ties go to cuts of the slow axes, whose
// faces need no packing.
class grid_search {
 public:
  grid_search(const shape& extents, const shape& asked, index_t spare)
      : extents_(extents), grid_(asked) {
    for (int axis = 0; axis < asked.size(); ++axis) {
      if (asked[axis] == 0 && (longest_ < 0 || extents[axis] > extents[longest_])) longest_ = axis;
    }
    share(0, spare);
  }

  shape best;

 private:
  void share(int axis, index_t spare) {
    if (axis == grid_.size()) {
      if (spare == 1) judge();
    } else if (grid_[axis] != 0) {
      share(axis + 1, spare);
    } else {
      // Only the longest axis may have empty parts.
      const index_t most = axis == longest_ ? spare : std::clamp<index_t>(extents_[axis], 1, spare);
      for (grid_[axis] = most; grid_[axis] > 0; --grid_[axis]) {
        if (spare % grid_[axis] == 0) share(axis + 1, spare / grid_[axis]);
      }
    }
  }

  void judge() {
    constexpr double cost_of_a_face = 8;  // two of them, at four times the cost of an element
    double volume = 1, faces = 0;
    for (int axis = 0; axis < grid_.size(); ++axis) {
      const index_t longest_part = (std::max<index_t>(extents_[axis], 1) - 1) / grid_[axis] + 1;
      const auto length = static_cast<double>(longest_part);
      faces = faces * length + (grid_[axis] > 1 ? volume : 0);
      volume *= length;
    }
    const double cost = volume + cost_of_a_face * faces;
    if (!best.empty() && cost >= least_) return;
    best = grid_;
    least_ = cost;
  }

  shape extents_, grid_;
  int longest_ = -1;
  double least_ = 0;
};

}  // namespace

cut_axis cut_axis::evenly(index_t extent, int parts, int pitch) {
  cut_axis axis{{}, pitch};
  for (index_t k = 0; k <= parts; ++k) {
    axis.cuts.push_back(extent / parts * k + std::min(extent % parts, k));
  }
  return axis;
}

layout::layout(team_pointer of, std::shared_ptr<const seating> plan, heap_vector<cut_axis> cut)
    : ranks(std::move(of)),
      axes(std::move(cut)),
      seat(plan ? plan->seat_of[ranks->rank] : ranks->rank),
      seats_(std::move(plan)) {
  for (const cut_axis& axis : axes) {
    const int part = axis.part_of(seat);
    extents.push_back(axis.extent());
    grid.push_back(axis.parts());
    own.first.push_back(axis.cuts[part]);
    own.count.push_back(axis.cuts[part + 1] - axis.cuts[part]);
  }
  const index_t copy_count = ranks->size / element_count(grid, "dist");
  for (int at = 0; std::ssize(copies) < copy_count; ++at) {
    if (home(at) == 0) copies.push_back(at);
  }
}

layout_pointer layout::with(heap_vector<cut_axis> cut) const {
  return make_heap_shared<layout>(ranks, seats_, std::move(cut));
}

int layout::home(int at) const {
  int sum = 0;
  for (const cut_axis& axis : axes) sum += axis.part_of(at) * axis.pitch;
  return sum;
}

int layout::supplier(int reader, int block_home) const {
  const int at = seats_ ? seats_->seat_of[reader] : reader;
  return rank_at(at - home(at) + block_home);
}

shape complete_grid(const shape& extents, const shape& asked, int ranks, const char* operation) {
  if (!asked.empty() && asked.size() != extents.size()) {
    fail<shape_error>(operation, "the grid ", asked, " does not suit shape ", extents);
  }
  if (extents.empty()) return extents;
  index_t spare = ranks;
  for (const index_t parts : asked) {
    if (parts != 0) spare = parts > 0 && spare % parts == 0 ? spare / parts : 0;
  }
  const shape given = asked.empty() ? filled(extents.size(), 0) : asked;
  const shape grid = spare > 0 ? grid_search(extents, given, spare).best : shape();
  if (grid.empty())
    fail<value_error>(operation, "the grid ", asked, " cannot seat ", ranks, " ranks");
  return grid;
}

layout_pointer even_layout(const team_pointer& ranks, const shape& extents, const shape& grid) {
  heap_vector<cut_axis> axes;
  auto pitch = static_cast<int>(element_count(grid, "dist"));
  for (int axis = 0; axis < extents.size(); ++axis) {
    const auto parts = static_cast<int>(grid[axis]);
    axes.push_back(cut_axis::evenly(extents[axis], parts, pitch /= parts));
  }
  return make_heap_shared<layout>(ranks, nullptr, std::move(axes));
}

}  // namespace knd::detail::mpi
