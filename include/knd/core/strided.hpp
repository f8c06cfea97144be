#pragma once

#include <cstddef>
#include <knd/core/axes.hpp>
#include <knd/core/backend.hpp>
#include <knd/core/slice.hpp>
#include <memory>
#include <optional>
#include <span>

namespace knd::detail {

class storage;

/// An array with its element type and space erased. All that does no arithmetic works on this,
/// and is compiled once.
struct strided {
  /// An array of shape (0,) that needs no Kokkos yet.
  strided(backend& space, int item_bytes);
  // Out of line: inlined at every subscript, they would dominate users' compile time.
  strided(const strided& other);
  strided(strided&& other) noexcept;
  strided& operator=(const strided& other);
  strided& operator=(strided&& other) noexcept;
  ~strided();

  int rank() const { return extents.size(); }
  index_t size() const;

  backend* where;
  std::shared_ptr<storage> memory;
  std::byte* data = nullptr;  // the element whose indices are all 0
  int itemsize;
  shape extents;
  shape strides;  // in bytes, so that a member of any struct can be viewed
};

/// The axes from the slowest to the fastest.
shape axis_order(int rank, order layout);
shape axis_order(const strided& a);

/// A new array, not initialised.
strided allocate(backend& where, int itemsize, const shape& extents, const char* operation,
                 order layout = order::c);
strided allocate(backend& where, int itemsize, const shape& extents, const char* operation,
                 const shape& slowest_first);

/// An array over the user's memory, with strides in elements.
strided wrap(backend& where, int itemsize, const void* data, const shape& extents,
             const shape& element_strides, view_owner owner);

bool is_contiguous(const strided& a, order layout);
bool is_contiguous(const strided& a, const shape& slowest_first);

/// The strides in elements. Throws if they are not whole.
shape element_strides(const strided& a, const char* operation);

/// The lowest byte of a non-empty array and one past its highest.
struct byte_range {
  const std::byte* first;
  const std::byte* last;
};
byte_range bounds(const strided& a);

// Views. None touches the elements.
strided subscripted(strided a, std::span<const subscript> parts);
std::byte* element_address(const strided& a, std::span<const index_t> indices);
strided permuted(const strided& a, const shape& axes_from_zero);
/// With axes::all(), the axes reversed. Throws unless each axis is named once.
strided transposed(const strided& a, const axes& order_of_axes);
strided broadcast(const strided& a, const shape& extents, const char* operation);
/// Nothing, if the new shape cannot be expressed in strides.
std::optional<strided> reshaped_view(const strided& a, const shape& extents, order layout);

/// `extents` with its -1, if it has one, worked out. Throws unless it has as many elements as `a`.
shape resolve_reshape(const strided& a, shape extents);

/// Whether two arrays share a byte. Past a bound on the search, it answers yes.
bool may_overlap(const strided& a, const strided& b);

}  // namespace knd::detail
