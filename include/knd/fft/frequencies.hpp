// Where each frequency lies in a transform's result.
#pragma once

#include <knd/fft/job.hpp>
#include <knd/ops/roll.hpp>

namespace knd::detail {

template <class T>
struct frequency {
  KOKKOS_FORCEINLINE_FUNCTION T operator()(index_t i) const {
    return static_cast<T>(static_cast<double>(choose(i < first_negative, i, i - n)) * step);
  }
  index_t n, first_negative;
  double step;
};

template <class T, class Space>
array<T, Space> frequencies(const char* operation, index_t n, double spacing, bool of_real) {
  static_assert(std::is_floating_point_v<T>, "knd: frequencies are float or double");
  if (n < 1 || spacing == 0) {
    fail<value_error>(operation, "there are no frequencies for ", n, " samples, ", spacing,
                      " apart");
  }
  const frequency<T> values{n, of_real ? n : n - n / 2, 1 / (static_cast<double>(n) * spacing)};
  return map(values, counting<Space>(shape(of_real ? n / 2 + 1 : n), shape(1), 0, operation));
}

}  // namespace knd::detail

namespace knd::fft {

/// The frequencies of fft's result, in cycles per unit, for n samples that lie `spacing` apart.
template <class T = double, class Space = device>
array<T, Space> fftfreq(index_t n, double spacing = 1) {
  return detail::frequencies<T, Space>("fft::fftfreq", n, spacing, false);
}

/// The same for rfft's result.
template <class T = double, class Space = device>
array<T, Space> rfftfreq(index_t n, double spacing = 1) {
  return detail::frequencies<T, Space>("fft::rfftfreq", n, spacing, true);
}

// The calls of roll are unqualified, so that they find that of a distributed array too.

/// Moves frequency 0 to the middle of each axis. It is lazy, as roll is.
template <array_like X>
auto fftshift(const X& x, const axes& over = axes::all()) {
  return roll(x, detail::half_lengths("fft::fftshift", x.shape(), over, 1), over);
}

/// Undoes fftshift.
template <array_like X>
auto ifftshift(const X& x, const axes& over = axes::all()) {
  return roll(x, detail::half_lengths("fft::ifftshift", x.shape(), over, -1), over);
}

}  // namespace knd::fft
