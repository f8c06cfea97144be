// Generated shapes, and plain loops that share no code with the engine.
#pragma once

#include <cstring>
#include <knd/array/array.hpp>
#include <random>
#include <vector>

#include "support/inputs.hpp"
#include "support/settings.hpp"

namespace test {

/// Extents on both sides of the engine's vector, tile and team sizes, with at most `most` elements.
knd::shape random_shape(std::mt19937& random, knd::index_t most);
/// A shape that broadcasts to `extents`.
knd::shape random_broadcastable(const knd::shape& extents, std::mt19937& random);

/// The bytes of each element, broadcast to `extents`, in C order.
std::vector<std::byte> plain_bytes(const knd::detail::strided& a, const knd::shape& extents);

template <class T, class Space>
std::vector<T> plain(const knd::array<T, Space>& a, const knd::shape& extents) {
  const std::vector<std::byte> bytes = plain_bytes(a.untyped(), extents);
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
  return values;
}

template <class T, class Space>
std::vector<T> plain(const knd::array<T, Space>& a) {
  return plain(a, a.shape());
}

/// Small whole numbers, in a random layout.
template <class T, class Space>
knd::array<T, Space> random_array(const knd::shape& extents, std::mt19937& random) {
  const auto dense = sample<T, Space>(extents, values::whole, static_cast<unsigned>(random()));
  return random() % 4 == 0 ? dense : knd::array<T, Space>(scattered(dense.untyped(), random));
}

/// For each element in C order, its output's number and its position among that output's terms.
struct reduction_place {
  std::size_t output;
  knd::index_t term;
};
std::vector<reduction_place> reduction_places(const knd::shape& extents,
                                              const std::vector<int>& axes);

}  // namespace test
