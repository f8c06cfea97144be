#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::index_t, knd::slice;

template <class Space>
class Joining : public testing::Test {};
TYPED_TEST_SUITE(Joining, test::both_engines);

TYPED_TEST(Joining, AgreesWithNumpyOnEveryAxisAndLayout) {
  for (const auto& x : test::awkward<float, TypeParam>()) {
    auto all = test::layouts(test::sample<float, TypeParam>(x.shape()));
    all.push_back(x);
    for (int axis = -1; axis <= x.ndim() + 1; ++axis) {
      EXPECT_NUMPY(knd::concatenate(all, axis), "np.concatenate(all, axis)", all, axis);
      EXPECT_NUMPY(knd::stack(all, axis), "np.stack(all, axis)", all, axis);
      EXPECT_NUMPY(knd::concat({x, -x, x}, axis), "np.concat([x, -x, x], axis)", x, axis);
      EXPECT_NUMPY(knd::stack({x, -x, x}, axis), "np.stack([x, -x, x], axis)", x, axis);
    }
    EXPECT_NUMPY(knd::vstack(all), "np.vstack(all)", all);
    EXPECT_NUMPY(knd::hstack(all), "np.hstack(all)", all);
    EXPECT_NUMPY(knd::dstack(all), "np.dstack(all)", all);
    EXPECT_NUMPY(knd::column_stack(all), "np.column_stack(all)", all);
  }
}

TYPED_TEST(Joining, ShapesMixOrFailAsInNumpy) {
  const knd::shape shapes[] = {{}, {0}, {1}, {3}, {1, 3}, {3, 2}, {3, 2, 2}};
  for (const knd::shape& first : shapes) {
    for (const knd::shape& second : shapes) {
      const std::vector two{test::sample<float, TypeParam>(first),
                            test::sample<float, TypeParam>(second)};
      EXPECT_NUMPY(knd::concatenate(two), "np.concatenate(two)", two);
      EXPECT_NUMPY(knd::stack(two, -1), "np.stack(two, -1)", two);
      EXPECT_NUMPY(knd::vstack(two), "np.vstack(two)", two);
      EXPECT_NUMPY(knd::hstack(two), "np.hstack(two)", two);
      EXPECT_NUMPY(knd::dstack(two), "np.dstack(two)", two);
      EXPECT_NUMPY(knd::column_stack(two), "np.column_stack(two)", two);
    }
  }
}

// Cuts x into pieces whose lengths are multiples of `unit`, and joins copies and views of them.
template <class T, class Space>
void expect_rejoined(const knd::shape& extents, int axis, index_t unit) {
  const auto x = test::sample<T, Space>(extents);
  std::vector<index_t> cuts{0};
  for (index_t k = 0; cuts.back() < x.shape(axis); ++k) cuts.push_back(cuts.back() + k % 4 * unit);
  auto pieces = knd::split(x, cuts, axis);
  const std::size_t most_copied = std::min<std::size_t>(pieces.size(), 2000);
  for (std::size_t k = 0; k < most_copied; k += 2) pieces[k] = knd::copy(pieces[k]);
  EXPECT_TRUE(knd::concatenate(pieces, axis).to_vector() == x.to_vector()) << extents << unit;
}

TYPED_TEST(Joining, ManyPiecesOfEveryWidthStraddleTheTablesAndTiles) {
  for (const index_t unit : {1, 2, 4, 8, 16, 160, 9001}) {
    expect_rejoined<std::uint8_t, TypeParam>({5, 1600}, 1, unit);
    expect_rejoined<std::uint8_t, TypeParam>({1100, 160}, 1, unit);
    expect_rejoined<float, TypeParam>({70'001}, 0, unit);
    expect_rejoined<float, TypeParam>({3, 400, 5}, 1, unit);
  }
}

TYPED_TEST(Joining, LongColumnsInterleave) {
  for (const index_t count : {2, 3, 5, 70}) {
    const auto rows = test::sample<float, TypeParam>({count, count < 9 ? 4200 : 600});
    EXPECT_NUMPY(knd::stack(rows, -1), "rows.T", rows);
  }
}

TYPED_TEST(Joining, SmallPiecesShareAKernel) {
  const auto x = test::sample<float, TypeParam>({7, 90});
  const auto columns = knd::unstack(x, 1);
  EXPECT_THAT(test::watch([&] { knd::stack(columns); }).kernels, testing::ElementsAre("knd::join"));
  EXPECT_NUMPY(knd::stack(columns), "x.T", x);
  EXPECT_NUMPY(knd::concatenate(x), "np.concatenate(x)", x);
}

TYPED_TEST(Joining, TakesStructsAndReadOnlyArrays) {
  struct colour {
    std::uint8_t red, green, blue;
  };
  const knd::array<colour, TypeParam> a{colour{1, 2, 3}, colour{4, 5, 6}};
  const knd::array<const colour, TypeParam> b = knd::flip(a);
  EXPECT_NUMPY(knd::field(knd::hstack({a, b, a}), &colour::blue), "np.uint8([3, 6, 6, 3, 3, 6])");
}

TEST(JoiningPieces, MayBePickedByIndicesOrMasks) {
  const auto x = test::sample<float>({4, 3});
  const knd::list i{3, 0, 3};
  EXPECT_NUMPY(knd::vstack({x(i), x, knd::take(x, 1, 0)}), "np.vstack([x[[3, 0, 3]], x, x[1]])", x);
  EXPECT_NUMPY(knd::concatenate({x(x > 0), x[0]}), "np.concatenate([x[x > 0], x[0]])", x);
}

TEST(JoiningResult, KeepsThePiecesAxisOrder) {
  const auto f = knd::zeros<float>({4, 3}, knd::order::f);
  EXPECT_EQ(knd::concatenate({f, f}).strides(), knd::shape(1, 8));
  EXPECT_EQ(knd::hstack({f(_, slice(1)), f(_, slice(1))}).strides(), knd::shape(2, 1));
}

TEST(JoiningResult, ErrorsNameTheCause) {
  const auto a = knd::zeros<float>({2, 3});
  EXPECT_KND_ERROR(shape_error,
                   "knd::vstack: array 2 has shape (3, 2), which cannot join shape (2, 3)",
                   knd::vstack({a, a, knd::transpose(a)}));
  EXPECT_KND_ERROR(value_error, "no arrays", knd::stack(std::vector<knd::array<float>>()));
  const auto endless = knd::zeros<std::uint8_t>({0, INT64_MAX / 2 + 1});
  EXPECT_KND_ERROR(shape_error, "overflows", knd::hstack({endless, endless}));
}

}  // namespace
