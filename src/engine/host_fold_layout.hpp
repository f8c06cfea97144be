// How a reduction on the host is cut into boxes and rows.
#pragma once

#include <knd/engine/kernels.hpp>

#include "engine/iteration.hpp"

namespace knd::detail {

/// The size of a box whose terms are read where they lie.
inline constexpr index_t box_bytes_in_place = 65536;

/// Whether a state is more than a number, and so slow to load into vectors.
inline bool has_wide_states(const reduce_kernel& kernel) { return kernel.state_size > 8; }

struct fold_layout {
  per_axis tile;
  int depth;
  bool rows_are_terms;  // a row holds terms of one output, rather than one term of many
  std::uint32_t reduced;
  index_t outputs_per_box = 1, terms_per_box = 1;
  index_t abreast = 1;  // terms of each output that are folded side by side, into as many states
};

/// It may reorder the iteration's axes.
fold_layout lay_out(iteration& loops, const reduce_kernel& kernel);

/// The outputs of a box with these extents.
index_t outputs_in(const per_axis& extent, const fold_layout& plan, int rank);

}  // namespace knd::detail
