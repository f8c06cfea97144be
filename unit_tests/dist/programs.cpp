// Results whose blocks are uneven, empty or held by several ranks become the next step's operands.
#include "dist/world.hpp"

namespace test {
namespace {

template <class Space>
class programs : public testing::Test {};
TYPED_TEST_SUITE(programs, both_engines);

constexpr int side = 5;  // of every axis that is not 1 or 0, so that most shapes broadcast

bool broadcast_together(const shape& a, const shape& b) {
  for (int place = 1; place <= std::min(a.size(), b.size()); ++place) {
    const index_t m = a[a.size() - place], n = b[b.size() - place];
    if (m != n && m != 1 && n != 1) return false;
  }
  return true;
}

template <class Array>
Array any_view(Array x, std::mt19937& choices) {
  for (int steps = below(4, choices); steps > 0 && x.ndim() > 0; --steps) {
    const int n = static_cast<int>(x.shape(0));
    const int kind = below(6, choices);
    if (kind == 0 && n > 0) x = x(below(n, choices), knd::ellipsis);
    if (kind == 1 && x.ndim() < 4) x = x(_, knd::newaxis);
    if (kind == 2) x = x(slice(_, _, -1));
    if (kind == 3) x = x(slice(below(n + 1, choices), _, 1 + below(3, choices)));
    if (kind == 4 && x.ndim() == 3) x = knd::transpose(x, {1, 2, 0});
    if (kind == 5) x = knd::transpose(x);
  }
  return x;
}

/// Gives the array that the step made or wrote to.
template <class Array>
const Array& take_step(std::vector<Array>& arrays, std::mt19937 choices) {
  const Array& first = arrays[static_cast<std::size_t>(below(std::ssize(arrays), choices))];
  const Array& second = arrays[static_cast<std::size_t>(below(std::ssize(arrays), choices))];
  const Array a = any_view(first, choices);
  Array b = any_view(second, choices);
  if (!broadcast_together(a.shape(), b.shape())) b = a;
  shape shifts, summed;
  for (int axis = 0; axis < a.ndim(); ++axis) {
    shifts.push_back(below(2, choices) == 0 ? 0 : below(9, choices) - 4);
    if (below(2, choices) == 0) summed.push_back(axis);
  }
  const auto values = knd::roll(a, shifts, knd::axes::all()) + 3 * b;
  const int kind = below(3, choices);
  if (kind == 0 && values.shape() == a.shape()) {
    a.assign(values);
    return first;
  }
  const knd::keepdims_t keep(below(2, choices) == 0);
  return arrays.emplace_back(kind == 1 ? knd::sum(values, summed, keep) : values.eval());
}

TYPED_TEST(programs, are_those_of_one_process) {
  std::mt19937 random(6);
  const int cases = std::is_same_v<TypeParam, knd::device> ? 5 : 30;
  for (int k = 0; k < cases; ++k) {
    std::vector<knd::array<index_t, TypeParam>> one;
    std::vector<dist::array<index_t, TypeParam>> many;
    for (const shape& extents : {shape(side, side, side), shape(side, side)}) {
      one.push_back(sample<index_t, TypeParam>(extents));
      many.push_back(spread(one.back(), any_split(extents.size(), random)));
    }
    for (int step = 0; step < 8; ++step) {
      const std::mt19937 choices(random());
      EXPECT_TRUE(holds(take_step(many, choices), take_step(one, choices))) << k << ", " << step;
    }
  }
}

}  // namespace
}  // namespace test
