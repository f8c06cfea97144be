#include "indexing/spaces.hpp"

namespace {

using knd::_, knd::slice;

template <class Space>
class Roll : public testing::Test {};
TYPED_TEST_SUITE(Roll, test::both_engines);

TYPED_TEST(Roll, AgreesWithNumpy) {
  for (const auto& x : test::awkward<float, TypeParam>()) {
    for (const int shift : {-7, 0, 1}) {
      EXPECT_NUMPY(knd::roll(x, shift), "np.roll(x, shift)", x, shift);
      for (int k = -1; k <= x.ndim(); ++k) {
        EXPECT_NUMPY(knd::roll(x, shift, k), "np.roll(x, shift, k)", x, shift, k);
      }
    }
    EXPECT_NUMPY(knd::roll(x, {1, -2, 4}, {0, -1, 0}), "np.roll(x, (1, -2, 4), (0, -1, 0))", x);
    EXPECT_NUMPY(knd::roll(x, {1, 2}, {0, 1, 2}), "np.roll(x, (1, 2), (0, 1, 2))", x);
    EXPECT_NUMPY(knd::roll(x, {1, 2}, 0), "np.roll(x, (1, 2), 0)", x);
    EXPECT_NUMPY(knd::roll(x, 2, {0, 1, 2}), "np.roll(x, 2, (0, 1, 2))", x);
  }
  const auto x = test::sample<float, TypeParam>({3, 2, 4, 3, 5});
  EXPECT_NUMPY(knd::roll(x, 1, knd::axes::all()), "np.roll(x, 1, (0, 1, 2, 3, 4))", x);
  for (const auto& y : test::layouts(test::sample<float, TypeParam>({3, 2, 4, 3, 5, 2}))) {
    const auto e = knd::roll(y, 1, 2) - y(_, _, _, 0, knd::newaxis);
    const std::string source = "np.roll(np.roll(y, 1, 2) - y[:, :, :, :1], ";
    EXPECT_NUMPY(knd::roll(e, {1, 1, 3, 2, 2, 1}, knd::axes::all()),
                 source + "(1, 1, 3, 2, 2, 1), range(6))", y);
    EXPECT_NUMPY(knd::roll(e, {2, -1}, {0, 4}), source + "(2, -1), (0, 4))", y);
    EXPECT_THAT(test::watch([&] { knd::roll(e, 1, knd::axes::all()).eval(); }).kernels,
                testing::SizeIs(1));
  }
  EXPECT_NUMPY(knd::roll(x, INT64_MIN, 4), "np.roll(x, -2**63 % 5, 4)", x);
  EXPECT_KND_ERROR(value_error, "unsigned", knd::roll(x, -std::size_t{1}, 4));
}

// The shapes are larger than a host's box, with rows that are longer and shorter than a vector.
TYPED_TEST(Roll, FusesOnEveryLayout) {
  for (const knd::shape& extents : {knd::shape{3, 9001}, {130, 70}, {1500, 2, 3}}) {
    const auto whole = test::sample<float, TypeParam>(extents, test::values::whole);
    const auto row = test::sample<float, TypeParam>(whole.shape(-1), test::values::whole);
    for (const auto& x : test::layouts(whole)) {
      const auto e = knd::roll(knd::roll(x, {5, 1}, {0, 1}) * row, -40, -1) - knd::roll(x, 1, 0);
      const std::string source =
          "np.roll(np.roll(x, (5, 1), (0, 1)) * row, -40, -1) - np.roll(x, 1, 0)";
      EXPECT_NUMPY(e, source, x, row);
      EXPECT_NUMPY(knd::sum(e, 0), "(" + source + ").sum(0)", x, row);
    }
  }
  const auto counted = knd::detail::counting<TypeParam>({4, 5}, {5, 1}, 0, "arange");
  EXPECT_NUMPY(knd::roll(counted, 2, 1), "np.roll(np.arange(20).reshape(4, 5), 2, 1)");
}

TYPED_TEST(Roll, APeriodicStencilIsOneKernel) {
  const auto u = test::sample<float, TypeParam>({70, 67}, test::values::whole);
  auto next = knd::empty<float, TypeParam>(u.shape());
  const auto step = [&] {
    next.assign(knd::roll(u, 1, 0) + knd::roll(u, -1, 0) + knd::roll(u, 1, 1) +
                knd::roll(u, -1, 1));
    return next;
  };
  EXPECT_THAT(test::watch(step).kernels, testing::ElementsAre("knd::assign"));
  EXPECT_NUMPY(step(), "sum(np.roll(u, s, k) for s in (1, -1) for k in (0, 1))", u);
}

TYPED_TEST(Roll, ReadsBeforeItWrites) {
  const auto a = test::sample<float, TypeParam>({100003});
  EXPECT_NUMPY((a(_) = knd::roll(a, 50001), a), "np.roll(a, 50001)", a);
  const auto later = knd::roll(a, 1);
  a(slice(1)) = 0;
  EXPECT_KND_ERROR(usage_error, "stale", later.eval());
}

}  // namespace
