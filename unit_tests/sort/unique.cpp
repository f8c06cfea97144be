#include <knd/ops/unique.hpp>

#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

template <class Space>
struct Unique : testing::Test {};
TYPED_TEST_SUITE(Unique, test::both_engines);

template <class Result>
auto both(const Result& result) {
  const auto& [values, other] = result;
  return std::tuple(values, other);
}

template <class Result>
auto all_four(const Result& r) {
  return std::tuple(r.values, r.indices, r.inverse_indices, r.counts);
}

template <class X>
void expect_unique(const X& x) {
  EXPECT_NUMPY(knd::unique(x), "np.unique(x)", x);
  EXPECT_NUMPY(knd::unique_values(x), "np.sort(np.unique_values(x))", x);
  EXPECT_NUMPY(both(knd::unique_counts(x)), "np.unique_counts(x)", x);
  EXPECT_NUMPY(both(knd::unique_inverse(x)), "a = np.unique_all(x); a.values, a.inverse_indices",
               x);
  EXPECT_NUMPY(all_four(knd::unique_all(x)), "np.unique_all(x)", x);
}

TYPED_TEST(Unique, TakesAwkwardAndLongArrays) {
  for (const auto& x : test::awkward<float, TypeParam>()) expect_unique(x);
  expect_unique(test::numpy<float, TypeParam>("rng.integers(0, 9000, 70001)"));
  expect_unique(knd::full<float, TypeParam>({5000}, 2.F));
}

TEST(Unique, TakesExpressionsOfIntegerExtremes) {
  expect_unique(-test::sample<std::int64_t>({9, 30}, test::values::special));
}

TEST(Unique, TellsComplexNumbersApartByBothParts) {
  const auto z = test::sample<Kokkos::complex<float>>({300}, test::values::whole);
  EXPECT_NUMPY(knd::unique(z), "np.unique(z)", z);
}

}  // namespace
