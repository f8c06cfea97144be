// New arrays, and copies in other layouts.
#include <algorithm>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>
#include <numeric>

#include "dist/window.hpp"
#include "dist/write.hpp"
#include "engine/writes.hpp"

namespace knd::detail::mpi {
namespace {

shape halo_widths(const shape& asked, int rank, const char* operation) {
  constexpr index_t widest = std::numeric_limits<int>::max();
  if (asked.size() > 1 && asked.size() != rank) {
    fail<shape_error>(operation, "the halo ", asked, " does not suit ", rank, " axes");
  }
  for (const index_t width : asked) {
    if (width < 0 || width > widest)
      fail<value_error>(operation, "a halo cannot be ", width, " wide");
  }
  return asked.size() > 1 ? asked : filled(rank, asked.empty() ? 0 : asked[0]);
}

// After this, what follows from the arguments alone throws on every rank or on none.
void require_same_split(const team& ranks, const shape& extents, int itemsize,
                        const dist::split& how, const char* operation) {
  ranks.require_same<shape_error>(operation, "shape ", extents, " of ", itemsize,
                                  "-byte elements in ", how.order == order::c ? "C" : "Fortran",
                                  " order, grid ", how.grid, " and halo ", how.halo);
}

shape broadcast(const team& ranks, shape values, int root) {
  MPI_Bcast(&values, sizeof values, MPI_BYTE, root, ranks.comm);
  return values;
}

void require_root(const team& ranks, int root, const char* operation) {
  ranks.require_same<value_error>(operation, "root ", root);
  if (root < 0 || root >= ranks.size) {
    fail<value_error>(operation, "the root ", root, " is not one of ", ranks.size, " ranks");
  }
}

// One rank holds all of at least one axis.
form on_root(const team_pointer& ranks, const shape& extents, int root) {
  std::vector<cut_axis> axes;
  for (const index_t extent : extents) axes.push_back(cut_axis::evenly(extent));
  axes[0].cuts.assign(root + 1, 0);
  axes[0].cuts.resize(ranks->size + 1, extents[0]);
  return form::plain(std::make_shared<layout>(ranks, nullptr, std::move(axes)));
}

strided with_an_axis(const strided& a) { return a.rank() == 0 ? expanded(a, 0) : a; }

struct claim {
  shape coordinates, extents;
};

// The blocks that the ranks say they hold, which must tile a box.
layout_pointer claimed_layout(const team_pointer& ranks, const shape& grid, const claim& own) {
  constexpr const char* operation = "dist::adopt";
  std::vector<claim> claims(ranks->size);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, claims.data(), sizeof own, MPI_BYTE, ranks->comm);

  std::vector<cut_axis> axes = even_layout(ranks, filled(grid.size(), 0), grid)->axes;
  for (cut_axis& axis : axes) std::fill(axis.cuts.begin() + 1, axis.cuts.end(), -1);
  seating seats{std::vector<int>(ranks->size, -1), {}};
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
  return std::make_shared<layout>(ranks, std::make_shared<seating>(seats), std::move(axes));
}

}  // namespace

strided create(const team_pointer& ranks, backend& where, int itemsize, const shape& extents,
               const dist::split& how, const char* operation) {
  require_same_split(*ranks, extents, itemsize, how, operation);
  element_count(extents, operation);
  const shape grid = complete_grid(extents, how.grid, ranks->size, operation);
  const form agreed{even_layout(ranks, extents, grid),
                    halo_widths(how.halo, grid.size(), operation),
                    axis_order(grid.size(), how.order)};
  return allocate_together(agreed, where, itemsize, operation);
}

strided create_like(backend& where, int itemsize, const operands& reads) {
  const form agreed = result_form(reads.list("empty_like"), reads.extents(), "empty_like");
  return allocate_together(agreed, where, itemsize, "empty_like");
}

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
                    broadcast(*ranks, axis_order(block_with_halos), 0)};
  element_count(agreed.blocks->extents, operation);
  // Halos that cannot be written are of no use.
  const region inside{{halo, own.extents}, filled(rank, 1)};
  strided outline = make_field(
      agreed, writable ? block_with_halos : cut_out(block_with_halos, filled(rank, 0), inside));
  field_of(outline)->shared = true;
  return outline;
}

strided scatter(const team_pointer& ranks, const strided& whole, int root, const dist::split& how) {
  constexpr const char* operation = "dist::scatter";
  require_root(*ranks, root, operation);
  const shape extents = broadcast(*ranks, whole.extents, root);
  strided result = create(ranks, *whole.where, whole.itemsize, extents, how, operation);
  const form at_root = on_root(ranks, with_an_axis(result).extents, root);
  const strided source = ranks->rank == root
                             ? make_field(at_root, with_an_axis(whole))
                             : allocate_field(at_root, *whole.where, whole.itemsize, operation);
  copy_between(result, source, failure::shared, operation);
  return result;
}

strided gather(const strided& outline, int root) {
  constexpr const char* operation = "dist::gather";
  const field& source = require_field(outline, operation);
  const team_pointer& ranks = source.blocks->ranks;
  require_root(*ranks, root, operation);
  ranks->require_same<shape_error>(operation, "shape ", outline.extents);
  const form at_root = on_root(ranks, with_an_axis(outline).extents, root);
  const strided all = local_part(moved_to(at_root, outline, operation));
  return ranks->rank == root ? reshaped(all, outline.extents) : strided(*all.where, all.itemsize);
}

strided on_every_rank(const strided& outline, failure mode, const char* operation) {
  const field& source = require_field(outline, operation);
  const team_pointer& ranks = source.blocks->ranks;
  const bool is_held = std::ssize(source.blocks->copies) == ranks->size;
  if (mode == failure::alone && is_held && is_whole(outline)) return source.block();
  const form copied = form::plain(even_layout(ranks, outline.extents, filled(outline.rank(), 1)));
  if (mode == failure::shared) {
    ranks->require_same<shape_error>(operation, "shape ", outline.extents);
    return local_part(moved_to(copied, outline, operation));
  }
  const strided all =
      allocate_field(copied, *source.padded.where, source.padded.itemsize, operation);
  copy_between(all, outline, mode, operation);
  return local_part(all);
}

strided redistribute(const strided& outline, const dist::split& how, const char* operation) {
  const field& source = require_field(outline, operation);
  strided result = create(source.blocks->ranks, *source.padded.where, source.padded.itemsize,
                          outline.extents, how, operation);
  copy_between(result, outline, failure::shared, operation);
  return result;
}

}  // namespace knd::detail::mpi
