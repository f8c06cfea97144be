// From a file's elements to an array's, in host memory.
#pragma once

#include <cstddef>
#include <knd/io/header.hpp>

namespace knd::detail {

/// NumPy's can_cast(from, to, "safe").
bool is_safe_cast(dtype from, dtype to);

/// Whether a file's bytes are anything but valid elements of this machine.
bool needs_repair(const npy_header& header);

/// Puts the bytes in this machine's order, and makes every bool 0 or 1.
void repair(const npy_header& header, std::byte* items, index_t count);

/// A safe cast between two different types.
void widen(dtype from, const std::byte* items, dtype to, std::byte* result, index_t count);

}  // namespace knd::detail
