#include <bit>
#include <knd/core/heap.hpp>
#include <knd/engine/run.hpp>
#include <knd/random/distributions.hpp>
#include <knd/random/shuffle.hpp>
#include <numeric>

namespace knd::detail {

strided shuffled_on_host(backend& where, philox& bits, index_t n, index_t count) {
  heap_vector<index_t> values(static_cast<std::size_t>(n));
  std::iota(values.begin(), values.end(), 0);
  const auto pick = [&](index_t i, std::uint32_t high, std::uint32_t low) {
    const auto at = values.begin() + i;
    std::iter_swap(at, at + scaled_fraction(static_cast<std::uint32_t>(n - 1 - i), low, high));
  };
  for (index_t i = 0; i < count; i += 2) {
    const philox_block x = bits(i / 2);
    pick(i, x.a, x.b);
    if (i + 1 < count) pick(i + 1, x.c, x.d);
  }
  strided result = copy_from_host(where, sizeof(index_t), shape(count), values.data());
  bits.position += static_cast<std::uint64_t>(ceil_div(count, 2));
  return result;
}

grid_shuffle::grid_shuffle(philox& bits, index_t n)
    : shift_((static_cast<std::uint64_t>(std::bit_width(static_cast<std::uint64_t>(n - 1))) + 1) /
             2),
      column_mask_(low_word((std::uint64_t{1} << shift_) - 1)),
      rows_(static_cast<std::uint32_t>((n - 1) >> shift_) + 1) {
  for (int round = 0; round < rounds; round += 2, ++bits.position) {
    const philox_block x = bits(0);
    keys_[round][0] = x.a;
    keys_[round][1] = x.b;
    keys_[round + 1][0] = x.c;
    keys_[round + 1][1] = x.d;
  }
}

}  // namespace knd::detail
