#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using knd::_, knd::ellipsis, knd::newaxis, knd::slice;

TEST(Subscripts, SliceAsPythonDoes) {
  const auto a = knd::arange<int>(6);
  for (const int start : {-9, -6, -1, 0, 2, 6, 9}) {
    for (const int step : {-7, -2, -1, 1, 3}) {
      EXPECT_NUMPY(a(slice(start, _, step)), "a[start::step]", a, start, step);
      EXPECT_NUMPY(a(slice(_, start, step)), "a[:start:step]", a, start, step);
      for (const int stop : {-7, -2, 0, 4, 8}) {
        EXPECT_NUMPY(a(slice(start, stop, step)), "a[start:stop:step]", a, start, stop, step);
      }
    }
  }
  EXPECT_NUMPY(a(slice(1, SIZE_MAX, INT64_MAX)), "a[1:2]", a);
  EXPECT_NUMPY(a(slice(_, _, INT64_MIN)), "a[-1:]", a);
}

TEST(Subscripts, MixEveryBasicKind) {
  for (const auto& a : test::awkward<int>()) {
    EXPECT_NUMPY(a(ellipsis, -1), "a[..., -1]", a);
    EXPECT_NUMPY(a(newaxis, ellipsis, newaxis), "a[None, ..., None]", a);
    EXPECT_NUMPY(a(std::size_t{1}, _), "a[1, :]", a);
    EXPECT_NUMPY(a(Kokkos::ALL, Kokkos::pair(1, 3)), "a[:, 1:3]", a);
    EXPECT_NUMPY(a(std::pair(0, 2), newaxis, ellipsis, slice(_, _, -2)), "a[0:2, None, ..., ::-2]",
                 a);
    EXPECT_NUMPY(a[2], "a[2]", a);
  }
}

TEST(Subscripts, WriteWithBroadcasting) {
  const auto a = knd::zeros<float>({3, 4});
  a(_, 0) = knd::arange<int>(3);
  a(slice(1, _), slice(1, 3)) = knd::array<float>{{7}, {8}};
  a[0] = 2;
  a(_, 3) = {4, 5, 6};
  a(2, _) = knd::reshape(a[2], {1, 1, 4}) * 2.0;
  EXPECT_NUMPY(a, "np.float32([[2, 2, 2, 4], [1, 7, 7, 5], [4, 16, 16, 12]])");
}

TEST(Subscripts, ANameRebindsAndLeavesItsViewsAlone) {
  auto a = knd::ones<float>(3);
  const auto view = a(_);
  a = a * 2.0;
  EXPECT_THAT(view.to_vector(), testing::ElementsAre(1, 1, 1));
  a = view;
  EXPECT_EQ(a.data(), view.data());
}

TEST(Subscripts, IterateOverTheFirstAxis) {
  const knd::array<float> a{{1, 2}, {3, 4}, {5, 6}};
  float value = 0;
  for (const auto& row : a) row.assign(value++);
  EXPECT_THAT(a.to_vector(), testing::ElementsAre(0, 0, 1, 1, 2, 2));
  EXPECT_KND_ERROR(index_error, "rank 0", a[0][0].end());
}

TEST(Elements, AreReferencesOnTheHost) {
  const knd::host_array<int> a{{1, 2}, {3, 4}};
  static_assert(std::is_same_v<decltype(a(0, 0)), int&>);
  a(-1, 0U) = 9;
  a[0](1) += 5;
  EXPECT_THAT(a.to_vector(), testing::ElementsAre(1, 7, 9, 4));
}

TEST(Elements, AreProxiesElsewhere) {
  const knd::array<double> a{1, 2, 3};
  a(0) = a(2);
  a(1) += 4;
  a(1) /= 4;
  a(2) *= a(1);
  const double last = a(-1);
  EXPECT_EQ(last, 4.5);
  EXPECT_THAT((a * a(0)).to_vector(), testing::ElementsAre(9, 4.5, 13.5));
  a(0) = knd::sum(a);
  EXPECT_EQ(a(0), 9);
}

TEST(Elements, NeverPassForCopies) {
  const knd::array<double> a{1, 2, 3};
  const auto first = a(0), last = a(2);
  a(0) = a(1);
  EXPECT_KND_ERROR(usage_error, "stale", a(1) = first);
  EXPECT_KND_ERROR(usage_error, "stale", a + first);
  EXPECT_EQ(last, 3);
  a(0) = a(2) = 7;
  a(0) += a(0);
  EXPECT_THAT(a.to_vector(), testing::ElementsAre(14, 2, 7));
}

TEST(Elements, CanBeForbidden) {
  const knd::array<double> a{1, 2};
  EXPECT_TRUE(knd::allow_scalar(false));
  EXPECT_KND_ERROR(usage_error, "allow_scalar", a(0) = 5);
  EXPECT_EQ(a[0].item(), 1);
  EXPECT_EQ(knd::to_host(a)(1), 2);
  EXPECT_FALSE(knd::allow_scalar(true));
}

}  // namespace
