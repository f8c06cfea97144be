// Elements as the text that NumPy gives them.
#pragma once

#include <cstddef>
#include <knd/core/dtype.hpp>
#include <knd/core/heap.hpp>
#include <knd/core/shape.hpp>
#include <string>

namespace knd::detail {

/// One value on its own, with every digit that it needs.
std::string format_scalar(dtype type, const std::byte* value);

/// Dense values as words of one width, in one notation, that line up when stacked.
heap_vector<std::string> format_elements(dtype type, const std::byte* values, index_t count);

}  // namespace knd::detail
