#pragma once

#include <knd/core/heap.hpp>
#include <knd/core/shape.hpp>
#include <span>
#include <string_view>

namespace knd::detail::linalg {

/// A letter's label is its character. The axes of an ellipsis count from 0, the last one first.
inline constexpr int label_count = 128;

/// An einsum string, as a label for each axis.
struct einsum_labels {
  heap_vector<shape> inputs;
  shape output;
  index_t extent[label_count];  // after broadcasting
};

/// Throws if the string is malformed, or does not fit the operands' shapes.
einsum_labels parse_subscripts(std::string_view subscripts, std::span<const shape> operands);

}  // namespace knd::detail::linalg
