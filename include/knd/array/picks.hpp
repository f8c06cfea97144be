// NumPy's rules for what arrays of indices pick. Each function checks the indices.
#pragma once

#include <knd/core/list.hpp>
#include <knd/engine/gather.hpp>

namespace knd::detail {

/// One argument of an advanced subscript, with its type erased.
struct advanced_part {
  enum class kind : std::uint8_t {
    basic,
    indices,  // int32 or int64, in the array's space or on the host
    mask,     // `indices` are the positions, in C order, at which it is true
  };

  kind what;
  subscript basic;
  std::optional<strided> indices;
  shape mask_extents;
};

/// A list as an array on the host.
strided listed(const list& items);

/// The result's indices are int32 just when the only advanced part is an array of them.
picks subscript_picks(const strided& a, std::span<const advanced_part> parts,
                      const gather_kernels& kernels);

/// The view that the parts select if their one mask is taken whole, with the mask's axes last.
strided view_under_mask(const strided& a, std::span<const advanced_part> parts);

/// What an optional axis counts in: the array, or else its elements in C order.
strided along_or_flat(const strided& a, std::optional<index_t> axis);

/// Without an axis, of the elements in C order. The indices may lie on the host.
picks take_picks(const strided& a, const strided& indices, std::optional<index_t> axis, mode how,
                 const gather_kernels& kernels, const char* operation = "take");

picks picks_along_axis(const strided& a, const strided& indices, index_t axis,
                       const gather_kernels& kernels, const char* operation);

}  // namespace knd::detail
