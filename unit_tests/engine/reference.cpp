#include "engine/reference.hpp"

#include <algorithm>
#include <cstdlib>

namespace test {

using knd::index_t;

knd::shape random_shape(std::mt19937& random, index_t most) {
  constexpr index_t lengths[] = {1,   1,   2,   2,   3,   3,    4,    5,    7,    8,    9,
                                 15,  16,  17,  31,  32,  33,   63,   64,   65,   127,  128,
                                 129, 255, 256, 257, 511, 1024, 1025, 4097, 8193, 70001};
  const auto rank = random() % 16 == 0 ? random() % 17 : 1 + random() % 4;
  std::vector<index_t> extents;
  for (index_t room = most; extents.size() < rank; room /= extents.back()) {
    const auto fitting = std::upper_bound(std::begin(lengths), std::end(lengths), room) - lengths;
    const auto choices = static_cast<unsigned>(rank > 6 ? std::min<index_t>(fitting, 5) : fitting);
    extents.push_back(lengths[random() % choices]);
  }
  if (rank > 0 && random() % 50 == 0) extents[0] = 0;
  std::shuffle(extents.begin(), extents.end(), random);
  return extents;
}

knd::shape random_broadcastable(const knd::shape& extents, std::mt19937& random) {
  knd::shape result = extents;
  if (random() % 2 == 0) return result;
  for (int axis = 0; axis < result.size(); ++axis) {
    if (random() % 2 == 0) result[axis] = 1;
  }
  while (!result.empty() && result[0] == 1) result.erase(0);
  return result;
}

std::vector<std::byte> plain_bytes(const knd::detail::strided& a, const knd::shape& extents) {
  const index_t count = knd::detail::element_count(extents, "plain");
  std::vector<std::byte> values(static_cast<std::size_t>(count * a.itemsize));
  if (count == 0) return values;
  const auto [first, last] = bounds(a);
  std::vector<std::byte> memory(static_cast<std::size_t>(last - first));
  a.where->download(memory.data(), first, memory.size());
  for (index_t i = 0; i < count; ++i) {
    index_t offset = a.data - first;
    index_t rest = i;
    for (int back = 1; back <= a.rank(); ++back) {
      const index_t extent = extents[extents.size() - back];
      if (a.extents[a.rank() - back] > 1) offset += rest % extent * a.strides[a.rank() - back];
      rest /= extent;
    }
    std::copy_n(memory.begin() + offset, a.itemsize, values.begin() + i * a.itemsize);
  }
  return values;
}

std::vector<reduction_place> reduction_places(const knd::shape& extents,
                                              const std::vector<int>& axes) {
  std::vector<reduction_place> places{{0, 0}};
  for (int axis = 0; axis < extents.size(); ++axis) {
    const bool reduced = std::find(axes.begin(), axes.end(), axis) != axes.end();
    std::vector<reduction_place> longer;
    for (const auto [output, term] : places) {
      for (index_t i = 0; i < extents[axis]; ++i) {
        const auto kept =
            static_cast<std::size_t>(static_cast<index_t>(output) * extents[axis] + i);
        longer.push_back({reduced ? output : kept, reduced ? term * extents[axis] + i : term});
      }
    }
    places = std::move(longer);
  }
  return places;
}

}  // namespace test
