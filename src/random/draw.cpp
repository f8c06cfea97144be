#include <cmath>
#include <cstring>
#include <knd/random/draw.hpp>

#include "engine/host_tasks.hpp"

namespace knd::detail {
namespace {

constexpr index_t cost_of_a_block = 16;  // in elements touched

void draw_on_host(const strided& batches, const draw_kernel& kernel, const philox& bits) {
  const auto fill_runs = [&](index_t first, index_t last) {
    philox_run run;
    for (index_t block = first * run_length; block < last * run_length; block += run_length) {
      fill_run(bits, block, run);
      kernel.convert_run(kernel.distribution, run, batches.data + block * batches.itemsize);
    }
  };
  share_out(*batches.where, kernel.label, batches.size() / run_length,
            batches.size() * cost_of_a_block, fill_runs);
}

void draw_on_device(const strided& batches, const draw_kernel& kernel) {
  operands numbers;
  numbers.add_counter(batches.extents, 1, 0, "random");
  assign({&batches, 1}, kernel.batches, numbers);
}

}  // namespace

strided draw(backend& where, const draw_kernel& kernel, const shape& extents, philox& bits) {
  const char* const operation = kernel.label + std::strlen("knd::");
  const index_t size = element_count(extents, operation);
  if (size == 0) return allocate(where, kernel.itemsize, extents, operation);

  // Whole runs of whole batches, so that no kernel needs a case for the last.
  const index_t blocks = (size - 1) / kernel.per_block + 1;
  const index_t runs = (blocks - 1) / run_length + 1;
  const int batch_size = kernel.itemsize * kernel.per_block;
  strided values = reshaped(allocate(where, batch_size, {runs, run_length}, operation), -1);
  if (where.on_host()) {
    draw_on_host(values, kernel, bits);
  } else {
    draw_on_device(values, kernel);
  }
  bits.position += static_cast<std::uint64_t>(blocks);

  values.itemsize = kernel.itemsize;
  values.extents = size;
  values.strides = kernel.itemsize;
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

void require_probabilities(double least, double total, double epsilon) {
  if (!(least >= 0)) fail<value_error>("choice", "a probability is ", least);
  if (std::abs(total - 1) > std::sqrt(epsilon)) {
    fail<value_error>("choice", "the probabilities miss a sum of 1 by ", total - 1);
  }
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
