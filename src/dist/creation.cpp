#include "dist/creation.hpp"

#include "dist/window.hpp"

namespace knd::detail::mpi {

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

strided create(const team_pointer& ranks, backend& where, int itemsize, const shape& extents,
               const dist::split& how, const char* operation) {
  // After this, what follows from the arguments alone throws on every rank or on none.
  ranks->require_same<shape_error>(operation, "shape ", extents, " of ", itemsize,
                                   "-byte elements in ", how.order == order::c ? "C" : "Fortran",
                                   " order, grid ", how.grid, " and halo ", how.halo);
  element_count(extents, operation);
  const shape grid = complete_grid(extents, how.grid, ranks->size, operation);
  const form agreed{even_layout(ranks, extents, grid),
                    halo_widths(how.halo, grid.size(), operation),
                    axis_order(grid.size(), how.order)};
  return allocate_together(agreed, where, itemsize, operation);
}

strided create_like(backend& where, int itemsize, const operands& reads) {
  require_same_views(reads, "empty_like");
  const form agreed = result_form(reads.list("empty_like"), reads.extents(), "empty_like");
  return allocate_together(agreed, where, itemsize, "empty_like");
}

strided allocate_together(const form& agreed, backend& where, int itemsize, const char* operation) {
  strided result(where, itemsize);
  together(*agreed.blocks->ranks, operation,
           [&] { result = allocate_field(agreed, where, itemsize, operation); });
  return result;
}

}  // namespace knd::detail::mpi
