#include <cmath>
#include <knd/ops/creation.hpp>

#include "engine/iteration.hpp"

namespace knd::detail {
namespace {

template <class Length>
index_t checked_length(Length length) {
  if (length >= static_cast<Length>(highest<index_t>)) {
    fail<shape_error>("arange", "the length overflows 64 bits");
  }
  return length > 0 ? static_cast<index_t>(length) : 0;
}

template <class Step>
void require_step(Step step) {
  if (step == 0) fail<value_error>("arange", "the step cannot be zero");
}

}  // namespace

strided allocate_like(backend& where, int itemsize, const operands& reads, const char* operation) {
  const shape& extents = reads.extents();
  return allocate(where, itemsize, extents, operation,
                  result_order(extents, reads.list(operation)));
}

index_t arange_length(double start, double stop, double step) {
  require_step(step);
  const double length = std::ceil((stop - start) / step);
  // The quotient may have underflowed.
  if (length == 0 && (step > 0 ? start < stop : start > stop)) return 1;
  if (std::isnan(length)) {
    fail<value_error>("arange", "no length follows from ", start, ", ", stop, " and ", step);
  }
  return checked_length(length);
}

index_t arange_length(any_integer start, any_integer stop, any_integer step, bool is_uint64) {
  const auto value = [](any_integer x) {
    return x.negative ? __int128_t{static_cast<index_t>(x.bits)} : __int128_t{x.bits};
  };
  require_step(step.bits);
  const __int128_t rounding = value(step) + (step.negative ? 1 : -1);
  const index_t length = checked_length((value(stop) - value(start) + rounding) / value(step));
  const __int128_t greatest = value(start) + (step.negative ? 0 : value(step) * (length - 1));
  if (length > 0 && greatest > highest<index_t> && !is_uint64) {
    fail<value_error>("arange", "values of 2^63 or more need arange<std::uint64_t>");
  }
  return length;
}

}  // namespace knd::detail
