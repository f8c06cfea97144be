#pragma once

#include "dist/field.hpp"

namespace knd::detail::mpi {

/// One width for each axis. Throws unless `asked` gives that.
shape halo_widths(const shape& asked, int rank, const char* operation);

/// A new field, or the same error on every rank.
strided allocate_together(const form& agreed, backend& where, int itemsize, const char* operation);

}  // namespace knd::detail::mpi
