// What the tests of the products share.
#pragma once

#include <knd/linalg.hpp>
#include <support/errors.hpp>
#include <support/inputs.hpp>
#include <support/numpy.hpp>
#include <support/spaces.hpp>

namespace test {

using complex64 = Kokkos::complex<float>;
using complex128 = Kokkos::complex<double>;

/// Small whole numbers, whose products and sums are exact in any order.
template <class T = double, class Space = knd::device>
knd::array<T, Space> whole(const knd::shape& extents, unsigned seed = 1) {
  return sample<T, Space>(extents, values::whole, seed);
}

/// Every layout of `layouts`, and two whose rows or columns are dense but padded.
template <class T, class Space>
std::vector<knd::array<T, Space>> blas_layouts(const knd::array<T, Space>& a) {
  auto all = layouts(a);
  if (a.ndim() < 2) return all;
  for (const bool transposed : {false, true}) {
    const auto source = transposed ? knd::matrix_transpose(a) : a;
    knd::shape extents = source.shape();
    extents[a.ndim() - 1] += 3;
    const auto padded = knd::empty<T, Space>(extents)(knd::ellipsis, knd::slice(1, -2));
    padded.assign(source);
    all.push_back(transposed ? knd::matrix_transpose(padded) : padded);
  }
  return all;
}

}  // namespace test

// Compiled once for all the files.
extern template struct knd::detail::linalg::kernels_of<std::int8_t, knd::device>;
