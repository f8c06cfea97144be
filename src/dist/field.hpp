// A distributed array's storage: its layout, and this rank's block.
#pragma once

#include <atomic>
#include <knd/core/storage.hpp>

#include "dist/layout.hpp"

namespace knd::detail::mpi {

/// All that the ranks agree on about an array's memory.
struct form {
  /// No halo, and C order.
  static form plain(layout_pointer blocks);

  layout_pointer blocks;
  shape halo;
  shape slowest_first;
};

/// The indices first + k * step of each axis. Past the array's ends, they are periodic images.
struct region : box {
  shape step;
};

/// A region of `a`, whose first element has the index `origin`.
strided cut_out(strided a, const shape& origin, const region& part);

/// It is the storage of its outlines, so that they keep it alive and lazy expressions go stale.
class field : public storage, public form {
 public:
  field(form agreed, strided block_with_halos);

  /// The indices that `padded` stands for.
  box reach() const;
  /// The part of that which a stencil may fill. A user who can see the halos may keep boundary
  /// values past the array's ends, so periodic images then stay out.
  box room_for_stencils() const;
  strided block() const;
  /// Where a region lies in `padded`, and where the elements that it is an image of do.
  strided at(const region& part) const;
  strided original_of(region part) const;

  const strided padded;
  bool adopted = false;
  /// Whether the user has another way to this memory, and to its halos.
  mutable std::atomic<bool> shared = false, shares_halos = false;
};

/// The outline of a new field.
strided make_field(const form& agreed, strided block_with_halos);
strided allocate_field(const form& agreed, backend& where, int itemsize, const char* operation);

/// Null for an ordinary array.
const field* field_of(const strided& a);
const field& require_field(const strided& outline, const char* operation);

/// Whether an outline is all of its field, as it lies.
bool is_whole(const strided& outline);

/// The index in its field of each element, in C order.
shape outline_strides(const shape& extents);

}  // namespace knd::detail::mpi
