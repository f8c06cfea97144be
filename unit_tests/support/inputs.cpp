#include "support/inputs.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace test {
namespace {

using knd::index_t;
using knd::detail::strided;
using knd::detail::subscript;

template <class T>
T draw(values which, std::mt19937& random) {
  using limits = std::numeric_limits<T>;
  const bool special = which == values::special && random() % 3 == 0;
  if constexpr (std::is_floating_point_v<T>) {
    const T odd[] = {
        limits::quiet_NaN(), limits::infinity(), -limits::infinity(), T{0}, -T{0}, T{1}, T{-1},
        limits::max(),       limits::lowest(),   limits::min()};
    if (special) return odd[random() % std::size(odd)];
    if (which != values::whole) return std::uniform_real_distribution<T>(-4, 4)(random);
  } else if (special) {
    const T odd[] = {limits::min(), limits::max(), T{0}, static_cast<T>(-1)};
    return odd[random() % std::size(odd)];
  }
  return static_cast<T>(
      std::uniform_int_distribution<int>(std::is_signed_v<T> ? -9 : 0, 9)(random));
}

template <class... T>
void draw_into(std::byte* to, knd::dtype type, values which, std::mt19937& random) {
  const auto put = [&](auto value) { std::memcpy(to, &value, sizeof value); };
  if (type.kind == knd::kind::boolean) put(random() % 2 == 0);
  ((type == knd::dtype_of<T> ? put(draw<T>(which, random)) : void()), ...);
}

strided reversed(const strided& a) {
  const std::vector<subscript> parts(static_cast<std::size_t>(a.rank()),
                                     knd::slice(knd::_, knd::_, -1));
  return subscripted(a, parts);
}

}  // namespace

strided sample(knd::detail::backend& where, knd::dtype type, const knd::shape& extents,
               values which, unsigned seed) {
  std::mt19937 random(seed);
  const knd::dtype part = type.kind == knd::kind::complex
                              ? knd::dtype{knd::kind::floating, true, type.itemsize / 2}
                              : type;
  const index_t size = knd::detail::element_count(extents, "sample") * type.itemsize;
  std::vector<std::byte> bytes(static_cast<std::size_t>(size));
  for (index_t at = 0; at < size; at += part.itemsize) {
    draw_into<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
              std::uint32_t, std::uint64_t, float, double>(bytes.data() + at, part, which, random);
  }
  return copy_from_host(where, type.itemsize, extents, bytes.data());
}

strided scattered(const strided& a, std::mt19937& random) {
  std::vector<int> order(static_cast<std::size_t>(a.rank()));
  std::iota(order.begin(), order.end(), 0);
  if (random() % 2 == 0) std::shuffle(order.begin(), order.end(), random);
  knd::shape padded;
  std::vector<subscript> parts;
  index_t growth = 1;
  for (const index_t extent : a.extents) {
    constexpr index_t steps[] = {1, 1, 1, 1, -1, 2, -2, 3};
    const index_t step = steps[random() % (growth < 8 ? 8 : 5)];
    const index_t margin = growth < 8 && random() % 3 == 0 ? 1 : 0;
    const index_t reach = extent * std::abs(step);
    growth *= std::abs(step) * (extent < 4 ? 1 + margin : 1);
    padded.push_back(reach + margin);
    parts.emplace_back(step > 0 ? knd::slice(margin, knd::_, step)
                                : knd::slice(-1 - margin, knd::_, step));
  }
  const strided whole = allocate(*a.where, a.itemsize, padded, "scattered", order);
  // Some tests read the gaps too, which a check for unwritten memory would report.
  fill(whole, std::string(static_cast<std::size_t>(a.itemsize), '\xFF').data());
  strided result = subscripted(whole, parts);
  copy_into(result, a, "scattered");
  return result;
}

std::vector<strided> layouts(const strided& a) {
  std::mt19937 random(static_cast<unsigned>(a.size()));
  return {copy_of(a, *a.where, knd::order::c), copy_of(a, *a.where, knd::order::f),
          reversed(copy_of(reversed(a), *a.where, knd::order::c)), scattered(a, random),
          scattered(a, random)};
}

std::vector<strided> awkward(knd::detail::backend& where, knd::dtype type, values which,
                             unsigned seed) {
  const auto make = [&](const knd::shape& extents) {
    return sample(where, type, extents, which, seed += 1000);
  };
  const subscript stepped[] = {knd::slice(1, knd::_, 2), knd::slice(knd::_, knd::_, -3)};
  return {make({}),
          make({0}),
          make({0, 3}),
          make({2, 0, 3}),
          make({1}),
          make({150}),
          reversed(make({37})),
          make({4, 5}),
          broadcast(make({6}), {3, 6}, "awkward"),
          transposed(make({7, 35}), knd::axes::all()),
          subscripted(make({9, 14}), stepped),
          transposed(reversed(make({3, 4, 5})), {1, 2, 0})};
}

}  // namespace test
