#include "indexing/spaces.hpp"

namespace {

using knd::_, knd::slice, knd::newaxis, knd::ellipsis, knd::list, knd::index_t;

template <class Space>
class Advanced : public testing::Test {};
TYPED_TEST_SUITE(Advanced, test::both_engines);

TYPED_TEST(Advanced, PlacesAxesAsNumpyDoes) {
  const auto i = test::numpy<index_t, TypeParam>("[[0], [-1], [0]]");
  const auto j = test::numpy<int, TypeParam>("[1, 2, -2, 0]");
  const auto one = test::numpy<int, TypeParam>("1");
  const auto none = test::numpy<index_t, TypeParam>("[]");
  for (const auto& x : test::layouts(test::sample<float, TypeParam>({3, 4, 5, 3}))) {
    const auto check = [&](const std::string& parts, const auto& picked) {
      test::expect_subscript(x, parts, picked, {{"i", test::literal(i)}, {"j", test::literal(j)}});
    };
    check("i", x(i));
    check("i, j", x(i, j));
    check(":, i, j", x(_, i, j));
    check("i, ::-2, j", x(i, slice(_, _, -2), j));
    check("1, :, j", x(1, _, j));
    check(":, j, 1", x(_, j, 1));
    check("..., j", x(ellipsis, j));
    check(":, i, ..., j, 0", x(_, i, ellipsis, j, 0));
    check("None, j, None, i", x(newaxis, j, newaxis, i));
    check("[2, 0, 1, 2], j, j, i", x(list{2, 0, 1, 2}, j, j, i));
    check("1:, np.array(1)", x(slice(1, _), one));
    check("i, []", x(i, none));
    check(":0, j", x(slice(0), j));
  }
}

TYPED_TEST(Advanced, ThrowsBeforeItWrites) {
  const knd::array<int, TypeParam> a{{0, 1, 2}, {3, 4, 5}};
  const knd::array<int, TypeParam> j{-1, -3};
  EXPECT_NUMPY(a(list{0, 1}, j), "np.int32([2, 3])");
  EXPECT_EQ(j.to_vector(), (std::vector{-1, -3}));
  EXPECT_KND_ERROR(index_error, "index 3 is out of bounds for axis 1 of shape (2, 3)",
                   a(list{0, 1}, list{3, 0}));
  EXPECT_KND_ERROR(index_error, "index -4", a(list{0, 1}, list{0, -4}) = 9);
  EXPECT_KND_ERROR(index_error, "index -3", a(j) = 9);
  EXPECT_KND_ERROR(index_error, "cannot be broadcast", a(list{0, 1, 0}, j));
  EXPECT_KND_ERROR(index_error, "too many", a(j, j, j));
  EXPECT_KND_ERROR(shape_error, "(2, 3) cannot be broadcast to (2, 2)", a(_, j) = a);
  EXPECT_KND_ERROR(value_error, "out of bounds for int32", a(_, j) = index_t{1} << 40);
  EXPECT_KND_ERROR(usage_error, "temporary", knd::copy(a)(_, j) = 9);
  EXPECT_KND_ERROR(usage_error, "share memory", knd::broadcast_to(a, {2, 2, 3})(list{0}) = 9);
  const auto place = a(_, j);
  j(_) = 7;
  EXPECT_KND_ERROR(usage_error, "stale", place.assign(9));
  EXPECT_EQ(a.to_vector(), (std::vector{0, 1, 2, 3, 4, 5}));
}

TYPED_TEST(Advanced, TheLastWriteStays) {
  const list i{1, 1, 0, 1};
  const auto a = knd::zeros<int, TypeParam>({2});
  EXPECT_NUMPY((a(i) = {5, 6, 7, 8}, a), "np.int32([7, 8])");
  EXPECT_NUMPY((a(i) += 1, a), "np.int32([8, 9])");

  // A million writes into few elements and into many; then few into many, which are hashed.
  for (const auto& [writes, extent] : {std::pair{1000000, 3}, {1000000, 700001}, {999, 700001}}) {
    std::mt19937 random(1);
    std::vector<int> expected(static_cast<std::size_t>(extent), -1);
    const auto places = knd::empty<index_t, knd::host>({writes});
    const auto values = knd::empty<int, knd::host>({writes});
    for (int k = 0; k < writes; ++k) {
      const std::size_t place = random() % static_cast<unsigned>(writes) * 613 % expected.size();
      places.data()[k] = static_cast<index_t>(place) - (k % 2 == 0 ? extent : 0);
      values.data()[k] = expected[place] = k;
    }
    const auto target = knd::full<int, TypeParam>({extent}, -1);
    target(knd::to_device<TypeParam>(places)).assign(values);
    EXPECT_TRUE(target.to_vector() == expected) << writes << " into " << extent;
  }
}

TYPED_TEST(Advanced, ReadsBeforeItWrites) {
  const auto p = test::numpy<int, TypeParam>("rng.permutation(70001)");
  EXPECT_NUMPY((p(_) = p(p), p), "p[p]", p);
  EXPECT_NUMPY((p(p) = knd::flip(p), p), "q = p.copy(); p[q] = q[::-1]; p", p);
}

}  // namespace
