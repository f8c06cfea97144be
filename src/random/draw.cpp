#include <cmath>
#include <cstring>
#include <knd/random/draw.hpp>

namespace knd::detail {

strided draw(backend& where, const elementwise_kernel& kernel, int itemsize, int per_block,
             const shape& extents, philox& bits) {
  const char* const operation = kernel.label + std::strlen("knd::");
  const index_t size = element_count(extents, operation);
  const index_t blocks = size / per_block + (size % per_block != 0 ? 1 : 0);
  // Whole batches, so that the kernel needs no case for the last.
  strided values = allocate(where, itemsize * per_block, blocks, operation);
  operands numbers;
  numbers.add_counter(blocks, 1, 0, operation);
  assign({&values, 1}, kernel, numbers);
  bits.position += static_cast<std::uint64_t>(blocks);

  values.itemsize = itemsize;
  values.extents = size;
  values.strides = itemsize;
  return reshaped(values, extents);
}

template <class T>
uniform_reals<T> uniform_between(double low, double high) {
  const auto from = static_cast<T>(low), to = static_cast<T>(high);
  if (high < low) fail<value_error>("uniform", "low, ", low, ", is above high, ", high);
  if (!std::isfinite(to - from)) {
    fail<value_error>("uniform", "the width from ", low, " to ", high, " is not a finite ",
                      name(dtype_of<T>));
  }
  return {from, to - from, std::nextafter(to, from)};
}

template uniform_reals<float> uniform_between(double, double);
template uniform_reals<double> uniform_between(double, double);

void require_scale(double scale, const char* operation) {
  if (scale < 0) fail<value_error>(operation, "the scale ", scale, " is negative");
}

index_t choice_count(index_t n, const shape& extents, bool replace) {
  const index_t count = element_count(extents, "choice");
  if (count > 0 && n <= 0) fail<value_error>("choice", "cannot choose from ", n, " values");
  if (count > 0 && count > n && !replace) {
    fail<value_error>("choice", "cannot choose ", count, " of ", n, " values without replacement");
  }
  return count;
}

}  // namespace knd::detail
