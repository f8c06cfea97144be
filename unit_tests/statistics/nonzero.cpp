#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

template <class Space>
class Compaction : public testing::Test {};
TYPED_TEST_SUITE(Compaction, test::both_engines);

TYPED_TEST(Compaction, AgreesWithNumpyOnAwkwardArrays) {
  for (const auto& x : test::awkward<float, TypeParam>()) {
    EXPECT_NUMPY(knd::nonzero(x), "np.nonzero(x)", x);
    EXPECT_NUMPY(knd::flatnonzero(x), "np.flatnonzero(x)", x);
    EXPECT_NUMPY(knd::argwhere(x), "np.argwhere(x)", x);
    EXPECT_NUMPY(knd::extract(x > 0, x), "x[x > 0]", x);
    EXPECT_NUMPY(knd::extract(x, x > 0), "np.extract(x, x > 0)", x);
  }
}

TYPED_TEST(Compaction, KeepsTheOrderAcrossBlocksAtAnyDensity) {
  for (const knd::shape& extents : {knd::shape{4096}, {8193}, {3, 61, 53}, {140'001}}) {
    const auto values = test::sample<float, TypeParam>(extents);
    const auto x = extents.size() > 1 ? test::layouts(values).back() : values;
    for (const float bound : {-5.0F, 0.0F, 3.99F, 5.0F}) {
      EXPECT_NUMPY(knd::extract(x > bound, x), "x[x > bound]", x, bound);
      EXPECT_NUMPY(knd::nonzero(x > bound), "np.nonzero(x > bound)", x, bound);
    }
  }
}

TEST(Extract, MovesElementsOfEveryWidth) {
  const auto mask = test::sample<bool, knd::host>({4203});
  const auto check = [&](const auto& x) {
    EXPECT_NUMPY(knd::extract(mask, x), "x[mask]", x, mask);
  };
  check(test::sample<std::int16_t, knd::host>(mask.shape()));
  check(test::sample<double, knd::host>(mask.shape()));
  check(test::sample<Kokkos::complex<double>, knd::host>(mask.shape()));
}

TYPED_TEST(Compaction, CountsMillions) {
  const auto x = knd::ones<bool, TypeParam>({5'000'001});
  x(knd::slice(knd::_, knd::_, 5)) = false;
  const std::vector<knd::index_t> found = knd::flatnonzero(x).to_vector();
  ASSERT_EQ(found.size(), 4'000'000U);
  knd::index_t i = 0;
  for (const knd::index_t position : found) {
    ASSERT_EQ(position, i + i / 4 + 1);
    ++i;
  }
}

struct triple {
  float x, y, z;
};

TYPED_TEST(Compaction, ExtractTakesStructsAndAnyShapeOfTheSameSize) {
  const auto points = knd::zeros<triple, TypeParam>({2, 2});
  points(1, 0) = triple{1, 2, 3};
  const knd::array<bool, TypeParam> mask{true, false, true, false};
  const std::vector<triple> chosen = knd::extract(mask, points).to_vector();
  ASSERT_EQ(chosen.size(), 2U);
  EXPECT_EQ(chosen[0].z, 0);
  EXPECT_EQ(chosen[1].z, 3);
  EXPECT_KND_ERROR(shape_error, "extract: a mask of shape (4,) cannot choose from shape (2,)",
                   knd::extract(mask, points[0]));
}

}  // namespace
