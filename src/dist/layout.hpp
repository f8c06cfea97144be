// Which rank holds which block. Every rank knows all of it, so none has to ask another.
#pragma once

#include <knd/core/heap.hpp>
#include <knd/dist/untyped.hpp>

#include "dist/box.hpp"
#include "dist/team.hpp"

namespace knd::detail::mpi {

/// One axis, cut into parts. A rank's seat is a number whose digits are its parts.
struct cut_axis {
  /// The first parts are one longer than the last, if they cannot all be alike.
  static cut_axis evenly(index_t extent, int parts = 1, int pitch = 1);

  index_t extent() const { return cuts.back(); }
  int parts() const { return static_cast<int>(cuts.size()) - 1; }
  int part_of(int seat) const { return seat / pitch % parts(); }

  heap_vector<index_t> cuts;  // where each part starts, and then the extent
  int pitch;                  // from one part's seat to the next
};

/// For ranks that do not sit on the grid in C order.
struct seating {
  heap_vector<int> rank_at, seat_of;
};

/// Ranks that differ only in digits that no axis uses hold copies of one block.
class layout {
 public:
  layout(team_pointer of, std::shared_ptr<const seating> plan, heap_vector<cut_axis> cut);

  /// The same ranks and seats.
  std::shared_ptr<const layout> with(heap_vector<cut_axis> cut) const;

  int rank() const { return extents.size(); }
  int rank_at(int at) const { return seats_ ? seats_->rank_at[at] : at; }
  /// The seat of the first copy of the block that a seat holds.
  int home(int at) const;
  /// The rank from whose copy `reader` takes the block with this home: itself, if it has one.
  int supplier(int reader, int block_home) const;

  team_pointer ranks;
  heap_vector<cut_axis> axes;
  shape extents, grid;
  int seat;
  box own;
  heap_vector<int> copies;  // how far from its home each copy of a block sits

 private:
  std::shared_ptr<const seating> seats_;
};

using layout_pointer = std::shared_ptr<const layout>;

/// `asked`, with its zeros chosen to make the largest block and its faces small. Throws unless that
/// can give `ranks` blocks.
shape complete_grid(const shape& extents, const shape& asked, int ranks, const char* operation);

/// Even blocks on a complete grid, in C order. A grid of ones gives every rank a copy.
layout_pointer even_layout(const team_pointer& ranks, const shape& extents, const shape& grid);

}  // namespace knd::detail::mpi
