// An n-D transform is a stage for each set of axes that ranks hold whole, with the blocks cut anew
// in between.
#include <algorithm>
#include <knd/dist/fft.hpp>

#include "dist/moving.hpp"
#include "dist/window.hpp"

namespace knd::detail::mpi {
namespace {

bool contains(const shape& list, index_t axis) {
  return std::find(list.begin(), list.end(), axis) != list.end();
}

// Makes as many of the axes whole as leaves the ranks enough to share, and at least one.
strided with_whole_axes(const strided& outline, shape wanted, const fft_job& job) {
  const team_pointer& ranks = field_of(outline)->blocks->ranks;
  for (;; wanted.erase(job.kind == fft_kind::to_real ? wanted.size() - 1 : 0)) {
    shape grid;
    index_t room = 1;
    for (int axis = 0; axis < outline.rank(); ++axis) {
      grid.push_back(contains(wanted, axis) ? 1 : 0);
      if (grid[axis] == 0) room *= outline.extents[axis];
    }
    if (room < ranks->size && wanted.size() > 1) continue;
    if (outline.rank() > 1) grid = complete_grid(outline.extents, grid, ranks->size, job.operation);
    return moved_to(form::plain(even_layout(ranks, outline.extents, grid)), outline, job.operation);
  }
}

strided run_stage(const strided& outline, const shape& over, const fft_job& job, fft_stage stage,
                  fft::norm norm) {
  const field& source = *field_of(outline);
  shape lengths;
  heap_vector<cut_axis> axes = source.blocks->axes;
  for (const index_t axis : over) {
    lengths.push_back(job.lengths[static_cast<int>(axis)]);
    axes[axis] = cut_axis::evenly(job.output_extents[static_cast<int>(axis)]);
  }
  const form agreed = form::plain(source.blocks->with(std::move(axes)));
  strided result = outline;
  together(*source.blocks->ranks, job.operation, [&] {
    result = make_field(agreed, stage(source.block(), {job.operation, lengths, over, norm}));
  });
  return result;
}

}  // namespace

strided transform(strided outline, fft_kind kind, const fft_request& asked, fft_stage real,
                  fft_stage complex) {
  const fft::norm norm = asked.scaling;
  // After this, the job's checks throw on every rank or on none.
  const team& ranks = *require_field(outline, asked.operation).blocks->ranks;
  ranks.require_same<value_error>(
      asked.operation, "lengths ", asked.lengths, ", axes ",
      asked.over.is_all() ? axis_order(outline.rank(), order::c) : asked.over.listed(),
      " and norm ", static_cast<int>(norm));
  const fft_job job(kind, outline.extents, asked);
  if (!is_whole(outline))
    outline = moved_to(form_of(outline, job.operation), outline, job.operation);
  shape left = job.transformed;
  if (left.empty()) return run_stage(outline, left, job, complex, norm);
  const index_t halved = real != nullptr ? left[left.size() - 1] : -1;
  while (!left.empty()) {
    // Real numbers go into the first stage, or come out of the last.
    shape now, later;
    for (const index_t axis : left) {
      const bool whole = field_of(outline)->blocks->grid[static_cast<int>(axis)] == 1;
      const bool waits = job.kind == fft_kind::to_real && axis == halved && !later.empty();
      (whole && !waits ? now : later).push_back(axis);
    }
    if (now.empty() || (job.kind == fft_kind::from_real && contains(later, halved))) {
      outline = with_whole_axes(outline, left, job);
      continue;
    }
    outline = run_stage(outline, now, job, contains(now, halved) ? real : complex, norm);
    left = later;
  }
  return outline;
}

}  // namespace knd::detail::mpi
