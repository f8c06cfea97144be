// The engine's compiled entry points. Each checks, plans and launches, and has written nothing if
// it throws.
#pragma once

#include <array>
#include <bit>
#include <knd/core/dtype.hpp>
#include <knd/core/operands.hpp>
#include <knd/engine/kernels.hpp>
#include <span>

namespace knd::detail {

/// The kernel's values in a new array, which keeps its operands' axis order.
strided evaluate(backend& where, int itemsize, const elementwise_kernel& kernel,
                 const operands& reads);

/// Writes the kernel's values into arrays of one shape, as if every input were read first.
void assign(std::span<const strided> targets, const elementwise_kernel& kernel,
            const operands& reads);

/// Runs a kernel that has no outputs, for its effects, once for each element.
void for_each(backend& where, const elementwise_kernel& kernel, const operands& reads);

/// Reduces over the axes in `mask`. With no terms, each result is that of the reducer's identity.
/// If the terms are part of a larger whole, `numbering` is the counter of their positions in it.
strided reduce(backend& where, const reduce_kernel& kernel, const operands& reads,
               std::uint32_t mask, bool keep_axes, const strided* numbering = nullptr);

/// Copies elements of one type, with broadcasting, within a space or between two.
void copy_into(const strided& target, const strided& source, const char* operation);

/// A dense copy in any space; by default, in the source's axis order.
strided copy_of(const strided& source, backend& where);
strided copy_of(const strided& source, backend& where, order layout);

/// The array itself if it is contiguous in that order, and otherwise a copy that is.
strided contiguous(const strided& source, order layout);

/// A view if the strides allow one, and otherwise a copy. One extent may be -1.
strided reshaped(const strided& source, const shape& extents, order layout = order::c);

/// Sets every element to the `itemsize` bytes at `value`, which is in host memory.
void fill(const strided& target, const void* value);

/// Copies all elements to host memory in C order, and waits for them.
void read_elements(const strided& source, void* to_host);

/// The value of an array of one element. The host waits for it.
template <class T>
T read_item(const strided& source) {
  std::array<std::byte, sizeof(T)> bytes;
  read_elements(source, bytes.data());
  if constexpr (is_complex<T>) {  // not trivially copyable in every Kokkos
    const auto parts = std::bit_cast<std::array<real_t<T>, 2>>(bytes);
    return T(parts[0], parts[1]);
  } else {
    return std::bit_cast<T>(bytes);
  }
}

/// A new array with the elements that lie in C order in host memory.
strided copy_from_host(backend& where, int itemsize, const shape& extents, const void* from_host);

/// Whether `target` is the last holder of its memory, so that a write to it would be lost.
bool is_last_holder(const strided& target);
[[noreturn]] void fail_lost_write();
/// Throws if it is.
void require_lasting(const strided& target);

}  // namespace knd::detail
