// An array over the blocks that an application has already.
#include <algorithm>
#include <numeric>

#include "dist/creation.hpp"
#include "engine/writes.hpp"

namespace knd::detail::mpi {
namespace {

struct claim {
  shape coordinates, extents;
};

// The blocks that the ranks say they hold, which must tile a box.
layout_pointer claimed_layout(const team_pointer& ranks, const shape& grid, const claim& own) {
  constexpr const char* operation = "dist::adopt";
  heap_vector<claim> claims(ranks->size);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, claims.data(), sizeof own, MPI_BYTE, ranks->comm);

  heap_vector<cut_axis> axes = even_layout(ranks, filled(grid.size(), 0), grid)->axes;
  for (cut_axis& axis : axes) std::fill(axis.cuts.begin() + 1, axis.cuts.end(), -1);
  seating seats{heap_vector<int>(ranks->size, -1), {}};
  for (int rank = 0; rank < ranks->size; ++rank) {
    const auto& [coordinates, extents] = claims[rank];
    int seat = 0;
    for (int a = 0; a < grid.size(); ++a) {
      const int part =
          coordinates.empty() ? axes[a].part_of(rank) : static_cast<int>(coordinates[a]);
      index_t& length = axes[a].cuts[part + 1];
      if (length >= 0 && length != extents[a]) {
        fail<shape_error>(operation, "the block ", extents, " of rank ", rank,
                          " does not line up with those of length ", length, " on axis ", a);
      }
      length = extents[a];
      seat += part * axes[a].pitch;
    }
    if (seats.rank_at[seat] >= 0) {
      fail<value_error>(operation, "ranks ", seats.rank_at[seat], " and ", rank,
                        " have the same coordinates");
    }
    seats.rank_at[seat] = rank;
    seats.seat_of.push_back(seat);
  }
  for (cut_axis& axis : axes)
    std::partial_sum(axis.cuts.begin(), axis.cuts.end(), axis.cuts.begin());
  return make_heap_shared<layout>(ranks, make_heap_shared<seating>(seats), std::move(axes));
}

}  // namespace

strided adopt(const team_pointer& ranks, const strided& block_with_halos, const dist::split& how,
              const shape& coordinates, bool writable) {
  constexpr const char* operation = "dist::adopt";
  const int rank = block_with_halos.rank();
  ranks->require_same<shape_error>(operation, rank, " axes of ", block_with_halos.itemsize,
                                   "-byte elements, grid ", how.grid, " and halo ", how.halo);
  if (rank == 0 || how.grid.size() != rank ||
      complete_grid(filled(rank, 1), how.grid, ranks->size, operation) != how.grid) {
    fail<shape_error>(operation, "the grid ", how.grid, " does not give the ranks along each of ",
                      rank, " axes");
  }
  const shape halo = halo_widths(how.halo, rank, operation);
  claim own{coordinates, block_with_halos.extents};
  together(*ranks, operation, [&] {
    require_kokkos(operation);
    if (writable) begin_write(block_with_halos, shape(), operation);
    bool on_grid = coordinates.empty() || coordinates.size() == rank;
    for (int a = 0; a < rank; ++a) {
      own.extents[a] -= 2 * halo[a];
      if (own.extents[a] < 0) {
        fail<shape_error>(operation, "shape ", block_with_halos.extents, " cannot hold the halo ",
                          halo);
      }
      on_grid = on_grid && coordinates[a] >= 0 && coordinates[a] < how.grid[a];
    }
    if (!on_grid) fail<index_error>(operation, coordinates, " is not on the grid ", how.grid);
  });

  const form agreed{claimed_layout(ranks, how.grid, own), writable ? halo : filled(rank, 0),
                    ranks->broadcast(axis_order(block_with_halos), 0)};
  element_count(agreed.blocks->extents, operation);
  // Halos that cannot be written are of no use.
  const region inside{{halo, own.extents}, filled(rank, 1)};
  strided outline = make_field(
      agreed, writable ? block_with_halos : cut_out(block_with_halos, filled(rank, 0), inside));
  auto& made = static_cast<field&>(*outline.memory);
  made.shared = made.shares_halos = made.adopted = true;
  return outline;
}

}  // namespace knd::detail::mpi
