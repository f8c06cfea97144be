#include <knd/nn.hpp>

#include "nn/finite_differences.hpp"
#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::shape, knd::convolve_mode;

struct setting {
  shape extents, window, stride, padding;
};

const setting settings[] = {
    {{2, 3, 6, 8}, {2, 2}, {2, 2}, {0, 0}}, {{2, 41, 9}, {3, 3}, {2, 2}, {1, 1}},
    {{1, 7, 11}, {2, 4}, {1, 3}, {1, 2}},   {{2, 1100}, {5}, {1}, {3}},
    {{1, 3, 1300}, {2, 3}, {1, 2}, {0, 1}}, {{2, 4, 19, 3}, {2, 2, 1}, {3, 1, 1}, {1, 0, 0}},
    {{0, 2, 4, 4}, {2, 2}, {2, 2}, {0, 0}}, {{1, 2, 2}, {4, 3}, {9, 9}, {1, 1}}};

// Defines `view(a, fill)`: the windows of `a`, padded with `fill`.
const std::string windows =
    "n = len(window); taps = tuple(range(-n, 0));"
    "view = lambda a, fill: np.lib.stride_tricks.sliding_window_view("
    "np.pad(a, [(0, 0)] * (a.ndim - n) + [(p, p) for p in padding], constant_values=fill),"
    "window, taps)[(..., *[slice(None, None, s) for s in stride], *[slice(None)] * n)];";

template <class Space>
class Windows : public testing::Test {};
TYPED_TEST_SUITE(Windows, test::both_engines);

TYPED_TEST(Windows, MaxPoolTakesAnyWindow) {
  for (const auto& [extents, window, stride, padding] : settings) {
    for (const auto& x :
         test::layouts(test::sample<float, TypeParam>(extents, test::values::special))) {
      EXPECT_NUMPY(knd::nn::max_pool(x, window, stride, padding),
                   windows + "view(x, -inf).max(taps)", x, window, stride, padding);
    }
  }
  const auto x = test::sample<std::int8_t, TypeParam>({5, 7}, test::values::special);
  EXPECT_NUMPY(knd::nn::max_pool(x, {2, 3}), "x[:4, :6].reshape(2, 2, 2, 3).max((1, 3))", x);
}

TYPED_TEST(Windows, MaxPoolSpendsNoTimeOnPadding) {
  constexpr knd::index_t width = knd::index_t{1} << 40;
  const auto x = test::sample<float, TypeParam>({5});
  EXPECT_NUMPY(knd::nn::max_pool(x, width, width, width - 2),
               "np.array([x[:2].max(), x[2:].max()])", x);
}

TYPED_TEST(Windows, MaxPoolGradientGoesToTheFirstWinner) {
  for (const auto& [extents, window, stride, padding] : settings) {
    // Whole numbers tie often, and their sums are exact.
    const auto x = test::sample<float, TypeParam>(extents, test::values::whole);
    const auto g = test::sample<float, TypeParam>(
        knd::nn::max_pool(x, window, stride, padding).shape(), test::values::whole, 2);
    EXPECT_NUMPY(
        knd::nn::max_pool_gradient(x, g, window, stride, padding),
        windows +
            "rows = (g.size, np.prod(window)); first = view(x, -inf).reshape(rows).argmax(1);"
            "at = view(np.arange(x.size).reshape(x.shape), 0).reshape(rows)[np.arange(g.size), "
            "first];"
            "np.bincount(at, g.ravel(), x.size).reshape(x.shape).astype(g.dtype)",
        x, g, window, stride, padding);
  }
  const auto x = test::numpy<float, TypeParam>("[-inf, -inf, -inf, 1, nan, nan, inf, 2]");
  const knd::array<float, TypeParam> g{1, 2, 3};
  EXPECT_NUMPY(knd::nn::max_pool_gradient(x, g, 3, 3, 1), "np.float32([1, 0, 0, 0, 2, 3, 0, 0])",
               x);
}

TEST(Windows, MaxPoolGradientAgreesWithFiniteDifferences) {
  const auto x = test::sample<double>({2, 5, 6});
  const auto g = test::sample<double>({2, 3, 3}, test::values::ordinary, 2);
  const auto loss = [&](const knd::array<double>& input) {
    return knd::sum(knd::nn::max_pool(input, {3, 3}, 2, 1) * g).item();
  };
  test::expect_gradient(x, loss, knd::nn::max_pool_gradient(x, g, {3, 3}, 2, 1).to_vector());
}

TEST(Windows, ImagePatchesAreRows) {
  for (const auto& [extents, window, stride, padding] : settings) {
    for (const auto& x : test::layouts(test::sample<std::int8_t>(extents))) {
      EXPECT_NUMPY(knd::nn::image_patches(x, window, stride, padding),
                   windows +
                       "v = np.moveaxis(view(x, 0), -2 * n - 1, -n - 1);"
                       "v.reshape(*v.shape[:-n - 1], np.prod(v.shape[-n - 1:]))",
                   x, window, stride, padding);
    }
  }
}

const std::pair<convolve_mode, std::string> modes[] = {
    {convolve_mode::full, "full"}, {convolve_mode::same, "same"}, {convolve_mode::valid, "valid"}};

template <class T, class Space>
void check_one_axis(std::initializer_list<std::pair<int, int>> lengths, test::values which) {
  for (const auto& [m, n] : lengths) {
    const auto a = knd::flip(test::sample<T, Space>({m}, which));
    const auto v = test::sample<T, Space>({n}, which, 2);
    for (const auto& [mode, name] : modes) {
      EXPECT_NUMPY(knd::convolve(a, v, mode), "np.convolve(a, v, name)", a, v, name);
      EXPECT_NUMPY(knd::correlate(a, v, mode), "np.correlate(a, v, name)", a, v, name);
    }
  }
}

TYPED_TEST(Windows, ConvolveAndCorrelateFollowNumPy) {
  check_one_axis<float, TypeParam>({{1, 1},
                                    {7, 4},
                                    {4, 7},
                                    {3, 8},
                                    {6, 6},
                                    {2, 6},
                                    {0, 3},
                                    {1100, 9},
                                    {300, 700},
                                    {1030, 1024},
                                    {1024, 1027}},
                                   test::values::whole);
}

TEST(Windows, ConvolveTakesOtherTypes) {
  check_one_axis<std::int8_t, knd::device>({{9, 4}, {1025, 1024}}, test::values::special);
  check_one_axis<Kokkos::complex<float>, knd::device>({{9, 4}, {4, 9}}, test::values::whole);
  const auto a = test::sample<std::int8_t>({5});
  const auto v = test::numpy<float>("[inf, 1, 0.5]");  // nothing outside `a` is multiplied
  const auto scalar = knd::full<float>({}, 2);
  EXPECT_NUMPY(knd::convolve(a, v), "np.convolve(a, v)", a, v);
  EXPECT_NUMPY(knd::convolve(scalar, v), "np.convolve(scalar, v)", scalar, v);
  EXPECT_NUMPY(knd::correlate(scalar, v), "np.correlate(scalar, v)", scalar, v);
}

TEST(Windows, LongConvolutionsStayAccurate) {
  const auto a = knd::full<float>({4000}, 0.1);
  EXPECT_NUMPY_ULP(1, knd::convolve(a, a), "d = a.astype(float); np.float32(np.convolve(d, d))", a);
}

TYPED_TEST(Windows, ConvolveTakesAnyRank) {
  const std::pair<shape, shape> pairs[] = {{{35, 9}, {3, 4}},
                                           {{4, 5, 6}, {3, 2, 3}},
                                           {{2, 3, 4, 5}, {1, 2, 2, 3}},
                                           {{33, 34}, {32, 32}},
                                           {{3, 4, 2, 3, 4}, {2, 3, 2, 1, 2}}};
  for (const auto& [larger, smaller] : pairs) {
    const auto a = test::layouts(test::sample<float, TypeParam>(larger, test::values::whole))[1];
    const auto v = test::sample<float, TypeParam>(smaller, test::values::whole, 2);
    for (const auto& [mode, name] : modes) {
      const std::string expected = "scipy.signal.convolve(a, v, name, 'direct')";
      EXPECT_NUMPY(knd::convolve(a, v, mode), expected, a, v, name);
      EXPECT_NUMPY(knd::convolve(v, a, mode), expected, a, v, name);
      EXPECT_NUMPY(knd::correlate(a, v, mode),
                   "scipy.signal.convolve(a, np.flip(v), name, 'direct')", a, v, name);
    }
  }
  // Neither covers the other, so each axis follows NumPy's rule by itself.
  const auto a = test::sample<float, TypeParam>({2, 7}, test::values::whole);
  const auto v = test::sample<float, TypeParam>({5, 3}, test::values::whole, 2);
  EXPECT_NUMPY(knd::convolve(a, v, convolve_mode::valid),
               "scipy.signal.convolve(a, v, method='direct')[1:-1, 2:-2]", a, v);
}

TEST(Windows, ErrorsNameTheCause) {
  const auto x = knd::zeros<float>({4, 4});
  EXPECT_KND_ERROR(shape_error, "nn::max_pool: the window (5, 2) does not fit in shape (4, 4)",
                   knd::nn::max_pool(x, {5, 2}));
  EXPECT_KND_ERROR(shape_error, "one to three extents", knd::nn::max_pool(x, {1, 1, 1}));
  EXPECT_KND_ERROR(value_error, "the window (0,) must lie", knd::nn::max_pool(x, 0));
  EXPECT_KND_ERROR(value_error, "the stride (1, 0)", knd::nn::max_pool(x, {2, 2}, {1, 0}));
  EXPECT_KND_ERROR(shape_error, "the stride (1, 1) needs", knd::nn::max_pool(x, 2, {1, 1}));
  EXPECT_KND_ERROR(value_error, "the padding (-1,)", knd::nn::max_pool(x, 2, 2, -1));
  EXPECT_KND_ERROR(value_error, "would hold no element", knd::nn::max_pool(x, 2, 2, 2));
  EXPECT_KND_ERROR(shape_error, "upstream gradient has shape (4, 4), and max_pool's result (2, 2)",
                   knd::nn::max_pool_gradient(x, x, {2, 2}));
  EXPECT_KND_ERROR(shape_error, "no axis of channels", knd::nn::image_patches(x, {2, 2}));
  EXPECT_KND_ERROR(shape_error, "convolve: shapes (4, 4) and (4,)", knd::convolve(x, x[0]));
}

}  // namespace
