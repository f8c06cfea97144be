#include "dist/moving.hpp"

#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>

#include "dist/creation.hpp"

namespace knd::detail::mpi {
namespace {

void require_root(const team& ranks, int root, const char* operation) {
  ranks.require_same<value_error>(operation, "root ", root);
  if (root < 0 || root >= ranks.size) {
    fail<value_error>(operation, "the root ", root, " is not one of ", ranks.size, " ranks");
  }
}

// One rank holds all of at least one axis.
form on_root(const team_pointer& ranks, const shape& extents, int root) {
  heap_vector<cut_axis> axes;
  for (const index_t extent : extents) axes.push_back(cut_axis::evenly(extent));
  axes[0].cuts.assign(root + 1, 0);
  axes[0].cuts.resize(ranks->size + 1, extents[0]);
  return form::plain(make_heap_shared<layout>(ranks, nullptr, std::move(axes)));
}

strided with_an_axis(const strided& a) { return a.rank() == 0 ? expanded(a, 0) : a; }

}  // namespace

void copy_between(const strided& target, const strided& source, failure mode,
                  const char* operation) {
  operands reads;
  reads.add(source, operation);
  write(target, nullptr, reads, mode, operation);
}

strided moved_to(const form& agreed, const strided& outline, const char* operation) {
  const strided& old = require_field(outline, operation).padded;
  strided result = allocate_together(agreed, *old.where, old.itemsize, operation);
  copy_between(result, outline, failure::shared, operation);
  return result;
}

strided scatter(const team_pointer& ranks, const strided& whole, int root, const dist::split& how) {
  constexpr const char* operation = "dist::scatter";
  require_root(*ranks, root, operation);
  const shape extents = ranks->broadcast(whole.extents, root);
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
  if (mode == failure::shared) return local_part(moved_to(copied, outline, operation));
  const strided all =
      allocate_field(copied, *source.padded.where, source.padded.itemsize, operation);
  copy_between(all, outline, mode, operation);
  return local_part(all);
}

strided redistribute(const strided& outline, const dist::split& how) {
  constexpr const char* operation = "dist::redistribute";
  const field& source = require_field(outline, operation);
  strided result = create(source.blocks->ranks, *source.padded.where, source.padded.itemsize,
                          outline.extents, how, operation);
  copy_between(result, outline, failure::shared, operation);
  return result;
}

}  // namespace knd::detail::mpi
