// The header of a .npy file: a magic string, a version, a length, and a Python dictionary.
#pragma once

#include <knd/io/header.hpp>

#include "io/source.hpp"

namespace knd::detail {

/// So that their bytes fit 64 bits, whatever type they are loaded as.
inline constexpr index_t most_file_elements = (index_t{1} << 59) - 1;

/// Leaves `in` at the first element. Throws unless `in` is long enough to hold them all.
npy_header read_header(source& in);

/// The bytes that come before the elements, as NumPy writes them.
std::string format_header(dtype type, const shape& extents, order layout);

/// The size of the elements of a header that read_header gave.
index_t data_bytes(const npy_header& header);

}  // namespace knd::detail
