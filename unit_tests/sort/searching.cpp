#include <knd/expr/operators.hpp>
#include <knd/ops/creation.hpp>
#include <knd/ops/quantiles.hpp>
#include <knd/ops/searching.hpp>
#include <knd/ops/sorting.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::slice, knd::interpolation;
using complex64 = Kokkos::complex<float>;

template <class Space>
struct Searching : testing::Test {};
TYPED_TEST_SUITE(Searching, test::both_engines);

template <class T, class V, class Space>
void expect_searches() {
  for (const int size : {0, 1, 2, 7, 64, 1000}) {
    const auto table = knd::sort(test::sample<T, Space>({size}, test::values::special));
    const auto v = test::sample<V, Space>({3, 41}, test::values::special, 2);
    EXPECT_NUMPY(knd::searchsorted(table, v), "np.searchsorted(table, v)", table, v);
    EXPECT_NUMPY(knd::searchsorted(table, v, knd::side::right),
                 "np.searchsorted(table, v, 'right')", table, v);
  }
}

TYPED_TEST(Searching, FollowsTheOrderOfSort) {
  expect_searches<float, float, TypeParam>();
  expect_searches<complex64, complex64, TypeParam>();
  expect_searches<std::uint8_t, int, TypeParam>();
}

TEST(Searchsorted, TakesAwkwardValuesScalarsAndStridedTables) {
  const auto table = knd::sort(test::sample<int>({30}))(slice(_, _, 2));
  for (const auto& v : test::awkward<double>()) {
    EXPECT_NUMPY(knd::searchsorted(table, -v), "np.searchsorted(table, -v)", table, v);
  }
  EXPECT_NUMPY(knd::searchsorted(table, 1.5), "np.searchsorted(table, 1.5)", table);
  EXPECT_KND_ERROR(shape_error, "(2, 2)", knd::searchsorted(knd::zeros<int>({2, 2}), 1.5));
}

TYPED_TEST(Searching, FindsMediansOfAwkwardArrays) {
  for (const auto& x : test::awkward<double, TypeParam>()) {
    EXPECT_NUMPY(knd::median(x), "np.median(x)", x);
    EXPECT_NUMPY(knd::nanmedian(x, knd::keepdims), "np.nanmedian(x, keepdims=True)", x);
    for (int axis = 0; axis <= x.ndim() && x.size() > 0; ++axis) {
      EXPECT_NUMPY(knd::median(x, axis), "np.median(x, axis)", x, axis);
    }
  }
  const auto none = knd::zeros<double, TypeParam>({0, 3});
  EXPECT_NUMPY(knd::median(none, 0), "np.median(none, 0)", none);
  EXPECT_NUMPY(knd::median(none, 1), "np.zeros(0)");
}

TYPED_TEST(Searching, FindsQuantilesOfAwkwardArrays) {
  for (const auto& x : test::awkward<double, TypeParam>(test::values::ordinary)) {
    EXPECT_NUMPY_NEAR(4, knd::quantile(x, 0.3), "np.quantile(x, 0.3)", x);
    EXPECT_NUMPY_NEAR(4, knd::nanquantile(x, 1), "np.nanquantile(x, 1.)", x);
    for (int axis = 0; axis < x.ndim() && x.size() > 0; ++axis) {
      EXPECT_NUMPY_NEAR(4, knd::quantile(x, {0, 0.25, 0.9}, axis),
                        "np.quantile(x, [0, 0.25, 0.9], axis)", x, axis);
    }
  }
}

TYPED_TEST(Searching, PropagatesOrSkipsNan) {
  const auto data = test::numpy<double, TypeParam>(
      "x = rng.normal(size=(5, 6, 7)); x[x > 1] = nan; x[2] = -nan; x[3, :, 1] = 0.5; x");
  for (const auto& x : test::layouts(data)) {
    for (const knd::shape& over : {knd::shape{1}, {2, 0}, {1, 2}}) {
      EXPECT_NUMPY(knd::median(x, over), "np.median(x, over)", x, over);
      EXPECT_NUMPY(knd::nanmedian(x, over), "np.nanmedian(x, over)", x, over);
      EXPECT_NUMPY_NEAR(4, knd::percentile(x, 40, over, knd::keepdims),
                        "np.percentile(x, 40, over, keepdims=True)", x, over);
      EXPECT_NUMPY_NEAR(4, knd::nanpercentile(x, {5, 100}, over),
                        "np.nanpercentile(x, [5, 100], over)", x, over);
    }
  }
  const auto x = test::numpy<double, TypeParam>("[-inf, 1, 2, 3, inf]");
  EXPECT_NUMPY(knd::quantile(x, {0, 0.1, 0.5, 0.75, 1}), "np.quantile(x, [0, .1, .5, .75, 1])", x);
}

TEST(Quantile, TakesEveryMethod) {
  const auto q = test::numpy<double, knd::host>("np.linspace(0, 1, 21).reshape(3, 7)");
#define METHOD(name) std::pair(interpolation::name, #name)
  for (const auto& method :
       {METHOD(linear), METHOD(lower), METHOD(higher), METHOD(nearest), METHOD(midpoint),
        METHOD(inverted_cdf), METHOD(averaged_inverted_cdf), METHOD(closest_observation),
        METHOD(interpolated_inverted_cdf), METHOD(hazen), METHOD(weibull), METHOD(median_unbiased),
        METHOD(normal_unbiased)}) {
    const std::string name = method.second;
    for (const int length : {1, 2, 10, 11}) {
      const auto x = test::sample<double>({3, length});
      EXPECT_NUMPY_NEAR(16, knd::quantile(x, q, 1, method.first),
                        "np.quantile(x, q, 1, method=name)", x, q, name);
      EXPECT_NUMPY_NEAR(64, knd::percentile(x, 30, method.first),
                        "np.percentile(x, 30, method=name)", x, name);
    }
  }
#undef METHOD
}

TEST(Quantile, HasNumpysTypes) {
  const auto x = test::sample<float>({4, 10});
  EXPECT_NUMPY(knd::median(-x, 1), "np.median(-x, 1)", x);
  EXPECT_NUMPY_NEAR(4, knd::quantile(x, 0.7, knd::keepdims), "np.quantile(x, .7, keepdims=True)",
                    x);
  EXPECT_NUMPY_NEAR(4, knd::quantile(x, {0.7}), "np.quantile(x.astype(float), [.7])", x);
  const auto z = test::sample<complex64>({4, 10});
  EXPECT_NUMPY(knd::median(z, 1), "np.median(z, 1)", z);
  const auto n = test::sample<std::int64_t>({20, 4}, test::values::special);
  EXPECT_NUMPY(knd::median(n, 1), "np.median(n, 1)", n);
  // NumPy's own difference of two integers would wrap.
  EXPECT_NUMPY_ULP(4, knd::quantile(n, 0.25, 1), "np.quantile(n.astype(float), .25, 1)", n);
}

TEST(Quantile, RefusesWhatHasNone) {
  const auto x = test::sample<double>({4});
  EXPECT_KND_ERROR(value_error, "knd::quantile: q must be from 0 to 1", knd::quantile(x, 1.5));
  EXPECT_KND_ERROR(value_error, "not -1", knd::percentile(x, {50, -1}));
  EXPECT_KND_ERROR(value_error, "nan", knd::nanquantile(x, std::nan("")));
  EXPECT_KND_ERROR(index_error, "knd::median", knd::median(x, 1));
}

}  // namespace
