#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>
#include <knd/core/shape.hpp>

namespace knd {

/// What becomes of an index that is out of range. Only `raise` makes the host wait, to check.
enum class mode : std::uint8_t {
  raise,  // it throws; an index from -1 down to -n counts from the end
  wrap,   // it is taken modulo n
  clip,   // it becomes 0 or n - 1; so does a negative one
};

namespace detail {

/// Brings any index into [0, extent), which must not be empty. It does so in mode::raise too, so
/// that an index which changed after its check still reaches nothing outside the array.
struct index_rule {
  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t index) const {
    index += index < 0 && how != mode::clip ? extent : 0;
    if (static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(extent)) return index;
    if (how != mode::wrap) return index < 0 ? 0 : extent - 1;
    index %= extent;
    return index < 0 ? index + extent : index;
  }

  index_t extent;
  mode how;
};

}  // namespace detail
}  // namespace knd
