// Seeded inputs in the shapes, layouts and values that array libraries get wrong.
#pragma once

#include <knd/array/array.hpp>
#include <random>
#include <vector>

namespace test {

enum class values : std::uint8_t {
  ordinary,  // floats in (-4, 4), and integers in [-9, 9] or [0, 9]
  whole,     // the same, but floats hold integers, so that their sums are exact
  special,   // a third are NaN, infinities, signed zeros or the type's extremes
};

knd::detail::strided sample(knd::detail::backend& where, knd::dtype type, const knd::shape& extents,
                            values which, unsigned seed);
/// The same elements in new memory, with the axes in a random order, stepped, padded or reversed.
knd::detail::strided scattered(const knd::detail::strided& a, std::mt19937& random);
std::vector<knd::detail::strided> layouts(const knd::detail::strided& a);
std::vector<knd::detail::strided> awkward(knd::detail::backend& where, knd::dtype type,
                                          values which, unsigned seed);

template <class T, class Space = knd::device>
knd::array<T, Space> sample(const knd::shape& extents, values which = values::ordinary,
                            unsigned seed = 1) {
  return knd::array<T, Space>(
      sample(knd::detail::backend_of<Space>(), knd::dtype_of<T>, extents, which, seed));
}

template <class Array>
std::vector<Array> typed(const std::vector<knd::detail::strided>& all) {
  return std::vector<Array>(all.begin(), all.end());
}

/// The same elements in C order, in Fortran order, reversed, and scattered in two ways.
template <class T, class Space>
std::vector<knd::array<T, Space>> layouts(const knd::array<T, Space>& a) {
  return typed<knd::array<T, Space>>(layouts(a.untyped()));
}

/// Arrays that are empty, 0-d, broadcast, reversed, transposed and stepped, of ranks 0 to 3. The
/// shapes depend on neither T nor the seed, so two lists pair up.
template <class T, class Space = knd::device>
std::vector<knd::array<T, Space>> awkward(values which = values::special, unsigned seed = 1) {
  return typed<knd::array<T, Space>>(
      awkward(knd::detail::backend_of<Space>(), knd::dtype_of<T>, which, seed));
}

}  // namespace test
