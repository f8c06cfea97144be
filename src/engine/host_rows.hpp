// Presents any layout to the host's kernels as dense rows. Work goes box by box; an operand that
// is not dense along the rows is staged in a buffer that stays in the cache.
#pragma once

#include <algorithm>
#include <knd/engine/kernels.hpp>

#include "engine/host_prefetch.hpp"
#include "engine/host_tasks.hpp"
#include "engine/iteration.hpp"

namespace knd::detail {

/// A shorter row would cost more in calls than in work, so several axes make one row.
inline constexpr index_t shortest_row = 32;

/// A box of about `capacity` elements that reads long runs of memory from every port after
/// `first_input`.
per_axis choose_tile(const iteration& loops, int first_input, index_t capacity);

/// Whether the work is so large that it pays to prefetch.
bool comes_from_memory(const iteration& loops);

/// How many axes make a row: enough for `least` elements, and more while that stages no more ports.
int choose_depth(const iteration& loops, const per_axis& tile, index_t least);

/// One thread's view of the boxes of an iteration. A row spans the first `depth` axes of a box.
class box_rows {
 public:
  box_rows(const iteration& loops, const per_axis& tile, int depth, int outputs, scratch& memory);

  /// Moves to a box, and stages its inputs.
  void enter(const box& part);
  /// Whether it pays to call `expect`.
  bool stages_from_memory() const { return stages_from_memory_; }
  /// Has this box's rows prefetch what the next box will stage.
  void expect(const box& part, const box& next);
  /// Writes the staged outputs back.
  void leave(const box& part);

  /// Points a position port somewhere else for this box.
  void redirect(int port_index, std::uintptr_t base, const index_t* stride);

  /// Leaves an output to a line_writer, if it is written where it lies, in runs.
  bool hand_over(int port_index);
  index_t longest_run() const { return 2 * run_; }

  /// Calls `visit(ports, length)` for each row of the box, or for each run of a row.
  template <class Visit>
  void for_each_row(const box& part, Visit&& visit) {
    const index_t length = row_length(part);
    for_each_position(part, depth_, [&] {
      if (run_ == 0) visit(at_, length);
      for (index_t first = 0, run = 0; run_ > 0 && first < length; first += run) {
        run = length - first < longest_run() ? length - first : run_;
        start_run(first, run, length);
        visit(run_at_, run);
      }
    });
  }

  /// Calls `visit(ports, length, rows)` for each stack of whole rows, which lie `pitch` apart. It
  /// prefetches nothing: the visitor does, at `distance_ahead`.
  template <class Visit>
  void for_each_stack(const box& part, Visit&& visit) {
    const index_t length = row_length(part);
    const index_t rows = depth_ < loops_.rank ? part.extent[depth_] : 1;
    for_each_position(part, depth_ + 1, [&] { visit(at_, length, rows); });
  }
  index_t pitch(int port_index) const {
    return depth_ < loops_.rank ? cursors_[port_index].stride[depth_] : 0;
  }
  index_t distance_ahead(int port_index) const { return cursors_[port_index].ahead; }

 private:
  struct cursor {
    const index_t* stride;
    std::byte* buffer;  // null if the port is used where it lies
    per_axis staged_stride, staged_extent;
    std::uintptr_t staged_from;
    bool filled;
    bool staged;  // in every box; a rotated port also is in the boxes where it wraps
    std::span<const rotation> rotations;
    index_t ahead;   // the distance to prefetch at, or 0
    bool only_ends;  // of a row: the lines between are written without being read
    box_prefetcher next_box;
    index_t pace;  // its lines for each 1024 elements of this box, or 0
  };

  index_t row_length(const box& part) const {
    index_t length = 1;
    for (int axis = 0; axis < depth_; ++axis) length *= part.extent[axis];
    return length;
  }
  template <class Visit>
  void for_each_position(const box& part, int first_axis, Visit visit) {
    const int rank = loops_.rank;
    per_axis position;
    std::fill_n(position.begin(), rank, 0);
    for (int axis = 0; axis < rank;) {
      visit();
      for (axis = first_axis; axis < rank; ++axis) {
        if (part.extent[axis] == 1) continue;
        const bool wraps = ++position[axis] == part.extent[axis];
        advance(axis, wraps ? 1 - part.extent[axis] : 1);
        if (!wraps) break;
        position[axis] = 0;
      }
    }
  }
  void advance(int axis, index_t steps) {
    for (int k = 0; k < ports_; ++k) {
      at_[k] = address(
          shifted(reinterpret_cast<std::uintptr_t>(at_[k]), steps * cursors_[k].stride[axis]));
    }
  }
  void stage(int port_index, const box& part, std::uintptr_t base);
  void load(int port_index, const box& part, std::size_t rotation_index, std::uintptr_t to,
            std::uintptr_t from);
  index_t first_index(const rotation& r, const box& part) const {
    const index_t first = part.origin[r.axis] + r.start;
    return first < loops_.extent[r.axis] ? first : first - loops_.extent[r.axis];
  }
  void choose_run();
  void start_run(index_t first, index_t length, index_t row);

  const iteration& loops_;
  int depth_, outputs_, ports_;
  cursor* cursors_;
  std::byte **at_, **run_at_;
  index_t run_ = 0;  // 0 for whole rows
  bool stages_from_memory_ = false;
  bool has_followers_ = false;
};

}  // namespace knd::detail
