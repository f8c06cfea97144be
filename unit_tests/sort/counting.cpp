#include <knd/ops/creation.hpp>
#include <knd/ops/histogram.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::slice, knd::index_t;

template <class Space>
struct Counting : testing::Test {};
TYPED_TEST_SUITE(Counting, test::both_engines);

template <class Result>
auto both(const Result& result) {
  return std::tuple(result.counts, result.edges);
}

TYPED_TEST(Counting, CountsIntoFewAndManyBins) {
  for (const std::string bins : {"1", "7", "4001", "8001", "2000000"}) {
    const auto x = test::numpy<int, TypeParam>("rng.integers(0, " + bins + ", 130003)");
    const auto w = test::sample<double, TypeParam>({130003}, test::values::whole);
    const auto tail = slice(-9000, _);
    EXPECT_NUMPY(knd::bincount(x)(tail), "np.bincount(x)[-9000:]", x);
    const auto sums = [&](bool any) { return knd::bincount(x, w, knd::unordered_t(any))(tail); };
    EXPECT_NUMPY(std::tuple(sums(false), sums(true)), "[np.bincount(x, w)[-9000:]] * 2", x, w);
  }
}

TEST(Bincount, TakesAnyIntegersAndStrides) {
  for (const auto& x : test::awkward<std::uint8_t>()) {
    EXPECT_NUMPY(knd::bincount(x, 12), "np.bincount(x, minlength=12)", x);
  }
  const auto x = test::numpy<index_t>("rng.integers(0, 9, 99)")(slice(_, _, -2));
  const auto w = test::sample<float>({50}, test::values::special);
  EXPECT_NUMPY(knd::bincount(x > 3), "np.bincount(x > 3)", x);
  EXPECT_NUMPY_ULP(8, knd::bincount(x, w * w, 20), "np.bincount(x, w * w, 20)", x, w);
}

TEST(Bincount, RefusesWhatHasNoBin) {
  using integers = knd::array<index_t>;
  EXPECT_KND_ERROR(value_error, "holds -3", knd::bincount(integers{1, -3}));
  EXPECT_KND_ERROR(value_error, "knd::bincount", knd::bincount(integers{INT64_MAX}));
  EXPECT_KND_ERROR(memory_error, "knd::bincount", knd::bincount(integers{index_t{1} << 50}));
  EXPECT_KND_ERROR(value_error, "minlength", knd::bincount(integers{1}, -1));
  EXPECT_KND_ERROR(shape_error, "weights", knd::bincount(integers{1}, knd::ones<double>({2})));
}

TYPED_TEST(Counting, MakesHistogramsOfAwkwardArrays) {
  const auto edges = test::numpy<float, TypeParam>("[-inf, -1, 0, 0, 1, 2.5]");
  for (const auto which : {test::values::ordinary, test::values::special}) {
    for (const auto& x : test::awkward<float, TypeParam>(which)) {
      if (which == test::values::ordinary)
        EXPECT_NUMPY(both(knd::histogram(x)), "np.histogram(x)", x);
      EXPECT_NUMPY(both(knd::histogram(x, 7, {-1, 1})), "np.histogram(x, 7, (-1., 1.))", x);
      EXPECT_NUMPY(both(knd::histogram(x, edges)), "np.histogram(x, edges)", x, edges);
    }
  }
}

TYPED_TEST(Counting, PutsValuesBesideAnEdgeOnItsRightSide) {
  const auto x = test::numpy<float, TypeParam>(
      "e = np.linspace(0.1, 7.3, 1001, dtype='f'); [e, np.nextafter(e, 0), np.nextafter(e, 9)]");
  EXPECT_NUMPY(both(knd::histogram(x, 1000, {0.1, 7.3})), "np.histogram(x, 1000, (.1, 7.3))", x);
  EXPECT_NUMPY(both(knd::histogram(x, 333)), "np.histogram(x, 333)", x);
  // With so many bins, arithmetic in float could miss by more than one.
  EXPECT_NUMPY(knd::histogram(x, 600000, {0, 8}).counts(slice(_, 30000)),
               "np.histogram(x, 600000, (0., 8.))[0][:30000]", x);
}

TYPED_TEST(Counting, WeighsInAnyLayout) {
  const auto x = test::sample<float, TypeParam>({30, 41});
  const auto edges = test::numpy<float, TypeParam>("[-3, -1, 0.5, 2]");
  for (const auto& w :
       test::layouts(test::sample<double, TypeParam>({30, 41}, test::values::whole))) {
    EXPECT_NUMPY(both(knd::histogram(x, 9, {}, w)), "np.histogram(x, 9, weights=w)", x, w);
    EXPECT_NUMPY(both(knd::histogram(x, edges, w, knd::unordered)),
                 "np.histogram(x, edges, weights=w)", x, edges, w);
  }
}

TEST(Histogram, HasNumpysTypes) {
  const auto x = test::sample<int>({200}, test::values::special);
  EXPECT_NUMPY(both(knd::histogram(x, 5)), "np.histogram(x, 5)", x);
  const knd::array<int> edges{-5, 0, 3, INT32_MAX};
  const auto w = test::sample<Kokkos::complex<float>>({200}, test::values::whole);
  EXPECT_NUMPY(both(knd::histogram(x, edges, w)), "np.histogram(x, edges, weights=w)", x, edges, w);
}

TEST(Histogram, GivesDensitiesAndTakesEdgesInBraces) {
  const auto x = test::sample<float>({300});
  const auto w = test::sample<double>({300}, test::values::whole);
  EXPECT_NUMPY_ULP(2, both(knd::histogram(x, 8, {-2, 2}).density()),
                   "np.histogram(x, 8, (-2, 2), density=True)", x);
  EXPECT_NUMPY_ULP(2, both(knd::histogram(x, 8, {-2, 2}, w).density()),
                   "np.histogram(x, 8, (-2, 2), True, w)", x, w);
  EXPECT_NUMPY_ULP(2, both(knd::histogram(x, {-1, 0, 2.5}).density()),
                   "np.histogram(x, [-1, 0, 2.5], density=True)", x);
  EXPECT_NUMPY(both(knd::histogram(x, {8, 9}).density()), "np.histogram(x, [8., 9], density=True)",
               x);
}

template <class T>
void expect_bins_by_rule(const std::string& source) {
  using knd::bin_rule;
  const auto x = test::numpy<T>(source);
  for (const auto& rule : {std::pair(bin_rule::automatic, "auto"),
                           {bin_rule::fd, "fd"},
                           {bin_rule::scott, "scott"},
                           {bin_rule::sqrt, "sqrt"},
                           {bin_rule::sturges, "sturges"}}) {
    const std::string name = rule.second;
    EXPECT_NUMPY(both(knd::histogram(x, rule.first)), "np.histogram(x, name)", x, name);
    EXPECT_NUMPY(both(knd::histogram(x, rule.first, {-1, 2.5})), "np.histogram(x, name, (-1, 2.5))",
                 x, name);
  }
}

TEST(Histogram, ChoosesItsBinsByARule) {
  for (const char* source : {"rng.normal(size=(32, 32))", "rng.exponential(size=100) ** 3", "[]",
                             "2", "[1, 1, 1, 1, 1, 2]", "[0, 1, nan]", "[0, 1, inf]"}) {
    expect_bins_by_rule<float>(source);
  }
  expect_bins_by_rule<int>("rng.integers(-3, 4, 2000)");
}

TEST(Histogram, RefusesBinsThatCannotBeMade) {
  const knd::array<float> x{1, 2};
  EXPECT_KND_ERROR(value_error, "not 0", knd::histogram(x, 0));
  EXPECT_KND_ERROR(value_error, "bins", knd::histogram(x, index_t{1} << 40));
  EXPECT_KND_ERROR(value_error, "from 2 to 1", knd::histogram(x, 3, {2, 1}));
  EXPECT_KND_ERROR(value_error, "cannot be cut", knd::histogram(x, 100, {1, 1.000001}));
  EXPECT_KND_ERROR(value_error, "not finite", knd::histogram(test::numpy<float>("[1, nan]")));
  EXPECT_KND_ERROR(value_error, "decrease", knd::histogram(x, x(slice(_, _, -1))));
  EXPECT_KND_ERROR(shape_error, "weights", knd::histogram(x, 3, {}, knd::ones<double>({3})));
}

}  // namespace
