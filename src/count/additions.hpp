// Indexed sums as the back ends see them: each index picks a row of the target, and a row of
// values is added to it.
#pragma once

#include <Kokkos_Macros.hpp>
#include <knd/engine/count.hpp>

#include "sort/keys.hpp"

namespace knd::detail {

/// Strides and offsets are in bytes.
struct additions {
  /// The row of the target that index number i picks.
  KOKKOS_FORCEINLINE_FUNCTION index_t place(index_t i) const { return rule(index(i)); }

  KOKKOS_FORCEINLINE_FUNCTION index_t index(index_t i) const {
    if (index_size == 8) return reinterpret_cast<const std::int64_t*>(indices)[i];
    if (index_size == 4) return reinterpret_cast<const std::int32_t*>(indices)[i];
    return reinterpret_cast<const std::uint8_t*>(indices)[i];
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T& element(index_t row, index_t column) const {
    const index_t offset = column_offsets ? column_offsets[column] : column * column_stride;
    return *reinterpret_cast<T*>(target + row * row_stride + offset);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T value(index_t i, index_t column) const {
    return *reinterpret_cast<const T*>(values + i * value_row_stride +
                                       column * value_column_stride);
  }

  const std::byte* indices;  // dense
  int index_size;
  index_t count;
  index_rule rule;

  std::byte* target;
  index_t row_stride;
  const std::byte* values;
  index_t value_row_stride;

  index_t width = 1;
  index_t column_stride = 0, value_column_stride = 0;
  const index_t* column_offsets = nullptr;  // of the target, if no one stride gives them
};

/// How a job is to run. Its type is real.
struct adding {
  backend& where;
  const char* label;
  dtype type;
  bool any_order;  // the sums are exact, or the user allows it
};

void add_on_host(const adding& how, const additions& job);
void add_on_device(const adding& how, const additions& job);

/// Calls `visit` with a value of the type to add in. Integers are unsigned, so that they wrap.
template <class Visitor>
void with_sum_type(dtype type, const Visitor& visit) {
  if (type.kind == kind::boolean) return visit(bool{});
  if (type.kind == kind::integer) return with_bits(type.itemsize, visit);
  if (type.itemsize == 4) return visit(float{});
  return visit(double{});
}

}  // namespace knd::detail
