// The second kernels that some formulas have, beside the cases that must not take them.
#include <knd/array.hpp>

#include "engine/reference.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::index_t, knd::slice;
using test::plain;

template <class Space>
class Variants : public testing::Test {};
TYPED_TEST_SUITE(Variants, test::both_engines);

// Not pure, so that the test can see how often a part is computed.
struct counted {
  KOKKOS_FUNCTION double operator()(double x) const {
    Kokkos::atomic_inc(calls);
    return x;
  }
  int* calls;
};

TYPED_TEST(Variants, ComputeANamedPartOnceButNotItsLookAlikes) {
  constexpr index_t n = 64;
  const auto values = test::sample<double, TypeParam>({n + 1, n}, test::values::whole);
  const auto a = values(slice(_, n)), b = values(slice(1, _));
  const auto calls = knd::zeros<int, TypeParam>(1);
  const auto part = [&](const auto& x, double c) {
    return knd::map(counted{calls.data()}, x * c + x);
  };
  const auto calls_for = [&](const auto& first, const auto& second) {
    const auto expected = plain((first.eval() * a - (second.eval() + b)).eval());
    calls.assign(0);
    EXPECT_EQ(plain((first * a - (second + b)).eval()), expected);
    return calls.item();
  };
  const auto named = part(a, 3);
  EXPECT_EQ(calls_for(named, named), n * n);
  EXPECT_EQ(calls_for(named, part(a, 4)), 2 * n * n);
  EXPECT_EQ(calls_for(named, part(b, 3)), 2 * n * n);
  EXPECT_EQ(calls_for(named, part(knd::transpose(a), 3)), 2 * n * n);
  EXPECT_EQ(calls_for(named, part(a[0], 3)), 2 * n * n);
}

TYPED_TEST(Variants, LoadOneArrayOnceButNotItsNeighbours) {
  const auto values = test::sample<float, TypeParam>({1001}, test::values::whole);
  const auto a = values(slice(_, -1));
  for (const auto& b : {a, values(slice(1, _))}) {
    const auto formula = ((a * 2 + 1) * a - 3) * 4 + b;
    static_assert(knd::detail::has_repeats<std::remove_cvref_t<decltype(formula.node())>>);
    EXPECT_EQ(plain(formula.eval()), plain((((a * 2 + 1).eval() * a - 3) * 4 + b).eval()));
  }
}

TYPED_TEST(Variants, TakeBytesAsWordsWhereverRowsAllow) {
  const auto check = [](const knd::shape& stored, index_t start, index_t length) {
    const auto part = [&](const auto& whole) { return whole(_, slice(start, start + length)); };
    const auto whole = test::sample<std::int8_t, TypeParam>(stored, test::values::whole, 1);
    const auto a = part(test::sample<std::int8_t, TypeParam>(stored, test::values::whole, 2));
    const auto as = plain(a);
    auto expected = plain(whole);
    for (index_t i = 0; i < a.size(); ++i) {
      std::int8_t& x = expected.begin()[i / length * stored[1] + start + i % length];
      x = std::max(x, as.begin()[i]) > 2 ? std::int8_t{-1} : x;
    }
    const auto target = part(whole);
    target.assign(knd::where(knd::maximum(target, a) > 2, -1, target));
    EXPECT_TRUE(plain(whole) == expected) << stored << " from " << start << " for " << length;
  };
  for (const index_t width : {4100, 4102}) {
    for (const index_t start : {0, 1, 4}) {
      for (const index_t length : {3, 4, 130, 4096}) check({5, width}, start, length);
    }
  }
  check({2050, 4100}, 0, 4099);  // large enough for the rows' ends to get a launch of their own
}

}  // namespace
