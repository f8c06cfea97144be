#include "indexing/spaces.hpp"

namespace {

using knd::pad_mode;

const std::pair<pad_mode, const char*> modes[] = {{pad_mode::constant, "constant"},
                                                  {pad_mode::edge, "edge"},
                                                  {pad_mode::wrap, "wrap"},
                                                  {pad_mode::reflect, "reflect"},
                                                  {pad_mode::symmetric, "symmetric"}};

TEST(Pad, AgreesWithNumpy) {
  for (const auto& x : test::awkward<float>()) {
    if (x.ndim() == 0) continue;
    for (const auto& mode : modes) {
      const std::string name = mode.second;
      EXPECT_NUMPY(knd::pad(x, 1, mode.first), "np.pad(x, 1, name)", x, name);
      EXPECT_NUMPY(knd::pad(x, {17, 2}, mode.first), "np.pad(x, (17, 2), name)", x, name);
      EXPECT_NUMPY(knd::pad(x, {{0, 0}, {3, 40}}, mode.first), "np.pad(x, ((0, 0), (3, 40)), name)",
                   x, name);
    }
    EXPECT_NUMPY(knd::pad(x, {{0, 2}}, pad_mode::constant, 7),
                 "np.pad(x, (0, 2), constant_values=7)", x);
    EXPECT_NUMPY(knd::pad(x, 2, pad_mode::constant, {7, 0.5}),
                 "np.pad(x, 2, constant_values=(7, .5))", x);
    EXPECT_NUMPY(knd::pad(x, {1, 2}, pad_mode::constant, {{1, 2}, {3, 4}}),
                 "np.pad(x, (1, 2), constant_values=((1, 2), (3, 4)))", x);
  }
  const knd::array<int> a{1, 2};
  EXPECT_EQ(knd::pad(a, {1, 2}, pad_mode::empty)(knd::slice(1, -2)).to_vector(), a.to_vector());
  EXPECT_EQ(knd::pad(a[1], 3).item(), 2);
  EXPECT_KND_ERROR(value_error, "-1 is negative", knd::pad(a, {0, -1}));
  EXPECT_KND_ERROR(value_error, "takes a value", knd::pad(a, 1, pad_mode::edge, 7));
  EXPECT_KND_ERROR(shape_error, "overflows", knd::pad(a, INT64_MAX));
}

// The results outgrow the cache, so the host works in slabs; the other engine does not.
TEST(Pad, LargeArraysWithShortRowsMatchOnBothEngines) {
  using complex = Kokkos::complex<double>;
  const auto rows = test::sample<complex, knd::host>({75'000, 2, 3});
  const auto planes = knd::reshape(rows, {2, -1, 3});
  for (const auto& x : {rows, planes, knd::transpose(planes)}) {
    const auto y = knd::to_device<test::kernel_space>(x);
    const auto expect_same = [&](pad_mode how, const auto&... values) {
      const knd::pad_width width{{1, 2}, {3, 0}, {2, 1}};
      const auto expected = knd::to_host(knd::pad(y, width, how, values...));
      EXPECT_TRUE(knd::all(knd::pad(x, width, how, values...) == expected)) << x.shape();
    };
    expect_same(pad_mode::constant, knd::pad_values<complex>{{1, 2}, {3, 4}, {5, 6}});
    expect_same(pad_mode::reflect);
  }
}

TEST(Tile, AgreesWithNumpy) {
  for (const auto& x : test::awkward<std::int16_t>()) {
    for (const knd::shape& counts : {knd::shape{}, {3}, {2, 1}, {0, 2}, {2, 1, 3, 2}}) {
      EXPECT_NUMPY(knd::tile(x, counts), "np.tile(x, counts)", x, counts);
    }
  }
  const knd::shape twos(std::vector(9, 2));  // which makes 18 axes to copy along
  const auto x = test::sample<std::int16_t>(twos);
  EXPECT_NUMPY(knd::tile(x, twos), "np.tile(x, twos)", x, twos);
  EXPECT_KND_ERROR(value_error, "-1 is negative", knd::tile(x, -1));
  EXPECT_KND_ERROR(shape_error, "overflows", knd::tile(x, INT64_MAX));
}

TEST(Repeat, AgreesWithNumpy) {
  for (const auto& x : test::awkward<double>()) {
    for (const int count : {0, 1, 3, 9}) {
      EXPECT_NUMPY(knd::repeat(x, count), "np.repeat(x, count)", x, count);
      for (int k = -1; k <= x.ndim(); ++k) {
        EXPECT_NUMPY(knd::repeat(x, count, k), "np.repeat(x, count, k)", x, count, k);
      }
    }
  }
}

template <class Space>
class RepeatEach : public testing::Test {};
TYPED_TEST_SUITE(RepeatEach, test::both_engines);

TYPED_TEST(RepeatEach, AgreesWithNumpy) {
  const auto x = test::sample<float, TypeParam>({700, 3});
  for (const char* source : {"rng.integers(0, 12, 700)", "rng.integers(0, 2, 2100)", "[0, 0, 0]",
                             "[0, 50, 1]", "[2]", "2", "[1, -1, 1]", "[[1, 1, 1]]", "[]"}) {
    const auto n = test::numpy<knd::index_t, TypeParam>(source);
    EXPECT_NUMPY(knd::repeat(x, n), "np.repeat(x, n)", x, n);
    for (const int k : {0, -1}) EXPECT_NUMPY(knd::repeat(x, n, k), "np.repeat(x, n, k)", x, n, k);
  }
  EXPECT_NUMPY(knd::repeat(x, {2, 0, 1}, 1), "np.repeat(x, [2, 0, 1], 1)", x);
  EXPECT_NUMPY(knd::repeat(x(knd::slice(0)), knd::list{}, 0), "x[:0]", x);
  EXPECT_KND_ERROR(shape_error, "too large", knd::repeat(x, {INT64_MAX, 1, 1}, 1));
}

}  // namespace
