// Measures the error of elementwise functions against the C library's long double ones.
#pragma once

#include <complex>
#include <knd/array/array.hpp>

namespace test {

using wide = long double;
using wide_complex = std::complex<wide>;

/// Arguments are drawn from here: half evenly, and half evenly in their exponents. An end beyond
/// the type's range stands for the type's.
struct domain {
  double low = -1e308, high = 1e308;
};

template <class T>
using function_of_arrays = knd::array<T> (*)(const knd::array<T>& x, const knd::array<T>& y);

/// Expects no error above `bound` units in the last place, and the reference's NaNs, infinities and
/// signed zeros on a grid of special arguments. A result smaller than `floor` is measured in the
/// units of `floor`. Prints the largest error.
template <class T>
void expect_accurate(const char* name, double bound, function_of_arrays<T> function,
                     wide (*reference)(wide x, wide y), domain from = {}, wide floor = 0);

/// The same, in units in the last place of the result's larger part.
template <class T>
void expect_accurate(const char* name, double bound, function_of_arrays<T> function,
                     wide_complex (*reference)(wide_complex x, wide_complex y), domain from = {},
                     bool special = true);

}  // namespace test

/// `call`, of arrays x and y of T, is within `bound` of `reference`, of wide numbers x and y.
#define EXPECT_ACCURATE(bound, call, reference, ...)                                   \
  test::expect_accurate<T>(                                                            \
      #call, bound,                                                                    \
      [](const knd::array<T>& x, [[maybe_unused]] const knd::array<T>& y) {            \
        return knd::array<T>(call);                                                    \
      },                                                                               \
      [](Wide x, [[maybe_unused]] Wide y) -> Wide { return reference; } __VA_OPT__(, ) \
                                              __VA_ARGS__)
