#include <linalg/cases.hpp>
#include <support/events.hpp>

namespace test {
namespace {

using knd::_, knd::slice;

TEST(Dot, EveryPairOfRanks) {
  const knd::shape lefts[] = {{}, {3}, {4, 3}, {2, 4, 3}, {2, 1, 20, 3}, {0, 3}, {2, 0}};
  const knd::shape rights[] = {{}, {3}, {3, 5}, {2, 3, 5}, {2, 2, 3, 1}, {3, 0}, {2, 0, 2}};
  for (const knd::shape& left : lefts) {
    for (const knd::shape& right : rights) {
      const auto a = whole(left), b = whole(right, 2);
      EXPECT_NUMPY(knd::dot(a, b), "np.dot(a, b)", a, b);
      const auto z = whole<complex64>(left), w = whole<complex64>(right, 2);
      EXPECT_NUMPY(knd::dot(z, w), "np.dot(z, w)", z, w);
    }
  }
}

template <class T>
void check_awkward(values which) {
  const auto lefts = awkward<T>(which), rights = awkward<T>(which, 2);
  for (std::size_t i = 0; i < lefts.size(); ++i) {
    const auto &a = lefts[i], &b = rights[i];
    EXPECT_NUMPY(knd::dot(a, knd::transpose(b)), "np.dot(a, b.T)", a, b);
    EXPECT_NUMPY(knd::vdot(a, b), "np.vdot(a, b)", a, b);
    EXPECT_NUMPY(knd::vdot(a, knd::transpose(b)), "np.vdot(a, b.T)", a, b);
    EXPECT_NUMPY(knd::vecdot(a, b), "np.vecdot(a, b)", a, b);
    EXPECT_NUMPY(knd::vecdot(a, b, 0), "np.vecdot(a, b, axis=0)", a, b);
    EXPECT_NUMPY(knd::outer(a, b), "np.outer(a, b)", a, b);
    EXPECT_NUMPY(knd::tensordot(a, b), "np.tensordot(a, b)", a, b);
    EXPECT_NUMPY(knd::tensordot(a, b, 0, 0), "np.tensordot(a, b, (0, 0))", a, b);
  }
}

TEST(Products, AwkwardOperands) {
  check_awkward<double>(values::whole);
  check_awkward<complex128>(values::whole);
  check_awkward<std::int8_t>(values::special);
}

TEST(Products, SpecialValues) {
  const auto a = sample<double>({40, 2}, values::special), b = whole({40, 2});
  EXPECT_NUMPY(knd::outer(a, b), "np.outer(a, b)", a, b);
  EXPECT_NUMPY(knd::vdot(a, b), "np.vdot(a, b)", a, b);
  const auto mask = knd::astype<double>(b > 0).eval();  // 0 or 1, so that no product overflows
  EXPECT_NUMPY_ULP(2, knd::vecdot(a, mask), "np.vecdot(a, mask)", a, mask);
}

TEST(Dot, FloatsAccumulateInDouble) {
  const auto x = knd::full<float>({3'000'001}, 1.1F), ones = knd::ones<float>({3'000'001});
  const auto exact = static_cast<float>(3'000'001 * double{1.1F});
  EXPECT_EQ(knd::dot(x, ones).item(), exact);
  EXPECT_EQ(knd::dot(x(slice(_, _, -1)), ones).item(), exact);
}

TEST(Dot, FusesExpressionsAndConversions) {
  const auto x = whole<complex64>({50}), y = whole<complex64>({50}, 2);
  EXPECT_NUMPY(knd::vdot(x - y, y), "np.vdot(x - y, y)", x, y);
  const auto a = whole<float>({6, 50}), b = whole<float>({50}, 2);
  EXPECT_NUMPY(knd::dot(a[0] - b, b), "np.dot(a[0] - b, b)", a, b);
  EXPECT_NUMPY(knd::dot(a - b, b), "np.dot(a - b, b)", a, b);
  EXPECT_NUMPY(knd::vecdot(a - b, b), "np.vecdot(a - b, b)", a, b);
  EXPECT_THAT(watch([&] { knd::vecdot(a - b, b); }).kernels, testing::Each("knd::dot"));
  EXPECT_THAT(watch([&] { knd::dot(a[0] - b, b); }).kernels, testing::Each("knd::dot"));
}

TEST(Vecdot, EachOperandHasItsOwnAxis) {
  const auto a = whole<complex64>({3, 1, 4}), b = whole<complex64>({3, 4}, 2);
  for (const int axis : {0, -1, 1, -2, 2, -3}) {
    EXPECT_NUMPY(knd::vecdot(a, b, axis), "np.vecdot(a, b, axis=axis)", a, b, axis);
  }
}

TEST(Tensordot, AnyAxesInAnyLayout) {
  for (const auto& a : layouts(whole({5, 4, 6, 5}))) {
    for (const auto& b : layouts(whole({6, 5, 19}, 2))) {
      EXPECT_NUMPY(knd::tensordot(a, b), "np.tensordot(a, b)", a, b);
      EXPECT_NUMPY(knd::tensordot(a, b, {0, -2}, {1, 0}), "np.tensordot(a, b, ([0, -2], [1, 0]))",
                   a, b);
      const auto slab = b(_, _, 0);
      EXPECT_NUMPY(knd::tensordot(slab, a, {1, 0}, {0, 2}),
                   "np.tensordot(slab, a, ([1, 0], [0, 2]))", a, slab);
    }
  }
  const auto x = whole({2, 3}), y = whole({3, 2}, 2);
  for (const int n : {0, 1, 2, 3}) {
    EXPECT_NUMPY(knd::tensordot(x, y, n), "np.tensordot(x, y, n)", x, y, n);
  }
  EXPECT_NUMPY(knd::tensordot(x, y, {}, {}), "np.tensordot(x, y, ([], []))", x, y);
}

TEST(Tensordot, MoreThanSixteenAxesInAll) {
  const auto a = whole({2, 1, 2, 1, 2, 1, 2, 2, 1, 1, 2, 2});
  const auto b = whole({2, 2, 1, 1, 2, 2, 2, 1, 1, 1, 1, 3}, 2);
  EXPECT_NUMPY(knd::tensordot(a, b, 6), "np.tensordot(a, b, 6)", a, b);
  EXPECT_KND_ERROR(shape_error, "16", knd::tensordot(a, b, 0));
}

TEST(Trace, OffsetsAndAxes) {
  for (const auto& a : awkward<std::int8_t>()) {
    for (const int offset : {0, 1, -2, 99}) {
      EXPECT_NUMPY(knd::trace(a, offset), "np.trace(a, offset)", a, offset);
    }
    EXPECT_NUMPY(knd::trace(a, 0, -1, 0), "np.trace(a, 0, -1, 0)", a);
  }
}

TEST(Products, NameWhatDoesNotFit) {
  const auto a = whole({2, 3}), x = whole({4});
  EXPECT_KND_ERROR(shape_error, "knd::dot: shapes (2, 3) and (4,) are not", knd::dot(a, x));
  EXPECT_KND_ERROR(shape_error, "knd::dot: shapes (4,) and (1,)", knd::dot(x, whole({1})));
  EXPECT_KND_ERROR(shape_error, "knd::vdot: shapes (2, 3) and (4,) differ", knd::vdot(a, x));
  EXPECT_KND_ERROR(shape_error, "knd::vecdot: shapes (2, 3) and (4,)", knd::vecdot(a, x));
  EXPECT_KND_ERROR(shape_error, "knd::vecdot", knd::vecdot(a, whole({4, 3})));
  EXPECT_KND_ERROR(index_error, "knd::vecdot", knd::vecdot(a, a, 2));
  EXPECT_KND_ERROR(index_error, "cannot sum over -1 axes", knd::tensordot(a, a, -1));
  EXPECT_KND_ERROR(shape_error, "do not pair up", knd::tensordot(a, a, {0, 1}, 0));
  EXPECT_KND_ERROR(index_error, "knd::trace", knd::trace(a, 0, 0, 2));
}

}  // namespace
}  // namespace test
