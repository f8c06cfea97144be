// What a rank can tell and do without any other.
#include <knd/engine/run.hpp>

#include "dist/window.hpp"

namespace knd::detail::mpi {
namespace {

// Of a view that this rank has no part in, nothing.
std::optional<box> own_box(const strided& outline) {
  if (is_whole(outline)) return field_of(outline)->blocks->own;
  const heap_vector<piece> held = window(outline).own_pieces(box::of(outline.extents));
  return held.empty() ? std::nullopt : std::optional(held.front().at);
}

strided own_elements(const strided& outline, const field& source) {
  if (is_whole(outline)) return source.block();
  const window view(outline);
  if (const std::optional<box> own = own_box(outline)) {
    return view.aligned(source.at(view.region_of(*own)), *own);
  }
  return allocate(*source.padded.where, source.padded.itemsize,
                  filled(std::max(outline.rank(), 1), 0), "dist::local");
}

}  // namespace

strided local_part(const strided& outline) {
  const field& source = require_field(outline, "dist::local");
  source.shared = true;
  return own_elements(outline, source);
}

strided with_halos(const strided& outline) {
  const field& source = require_field(outline, "dist::with_halos");
  if (!is_whole(outline)) fail<usage_error>("dist::with_halos", "a view has no halos of its own");
  source.shared = source.shares_halos = true;
  return source.padded;
}

shape first_index(const strided& outline) {
  require_field(outline, "dist::first");
  return own_box(outline).value_or(box::of(outline.extents)).first;
}

shape grid_of(const strided& outline) { return form_of(outline, "dist::grid").blocks->grid; }

shape halo_of(const strided& outline) { return form_of(outline, "dist::halo").halo; }

void require_lasting(const strided& outline) {
  const field* const source = field_of(outline);
  if (source != nullptr && !source->shared) detail::require_lasting(outline);
}

void require_rebindable(const strided& outline) {
  const field* const source = field_of(outline);
  if (source == nullptr || !source->adopted) return;
  fail<usage_error>("dist::array",
                    "= would rebind the name, and leave the blocks that it adopted "
                    "unwritten; use a.assign(x)");
}

void fill(const strided& outline, const void* value) {
  detail::fill(own_elements(outline, require_field(outline, "fill")), value);
  note_write(outline);
}

}  // namespace knd::detail::mpi
