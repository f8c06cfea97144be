#include <linalg/cases.hpp>

template struct knd::detail::linalg::kernels_of<std::int8_t, knd::device>;

namespace test {
namespace {

using knd::_, knd::slice;

struct shapes {
  knd::shape a, b;
};

// Each route, on both sides of its thresholds and of its tiles' edges.
const shapes every_route[] = {
    {{1, 1}, {1, 1}},
    {{4, 4}, {4, 4}},
    {{3, 5}, {5, 2}},
    {{16, 16}, {16, 16}},
    {{17, 17}, {17, 17}},
    {{33, 18}, {18, 49}},
    {{131, 3}, {3, 9}},
    {{2, 3}, {3, 259}},
    {{5, 259}, {259, 7}},
    {{2, 1030}, {1030, 3}},
    {{19, 1}, {1, 23}},
    {{1, 40}, {40, 1}},
    {{1, 40}, {40, 21}},
    {{21, 40}, {40, 1}},
    {{40}, {40}},
    {{40}, {40, 21}},
    {{17, 2100}, {2100}},
    {{2100, 19}, {19}},
    {{21, 40}, {40}},
    {{3}, {2, 3, 4}},
    {{2, 4, 3}, {3}},
    {{3, 20, 18}, {18}},
    {{18}, {3, 18, 20}},
    {{7, 4, 4}, {7, 4, 4}},
    {{3, 18, 17}, {17, 19}},
    {{18, 17}, {3, 17, 19}},
    {{3, 1, 20}, {20, 18}},
    {{3, 1, 20}, {3, 20, 1}},
    {{3, 20, 18}, {3, 18, 1}},
    {{2, 18, 1}, {2, 1, 19}},
    {{2, 1, 3, 2, 5}, {4, 1, 5, 3}},
    {{2, 3, 65}, {2, 65, 4}},
    {{2, 1, 3, 65}, {3, 65, 2}},
    {{0, 3}, {3, 2}},
    {{2, 0}, {0, 3}},
    {{0}, {0}},
    {{0, 2, 3}, {3, 4}},
    {{2, 20, 0}, {0, 20}},
    {{2, 0}, {0}},
};

template <class T, class Space = knd::device>
void check_every_route() {
  for (const shapes& s : every_route) {
    const auto a = whole<T, Space>(s.a), b = whole<T, Space>(s.b, 2);
    EXPECT_NUMPY(knd::matmul(a, b), "a @ b", a, b);
  }
}

TEST(Matmul, EveryRouteInEveryType) {
  check_every_route<float>();
  check_every_route<double>();
  check_every_route<complex64>();
  check_every_route<complex128>();
  check_every_route<std::int8_t>();
  check_every_route<bool>();
}

TEST(Matmul, BothEngines) {
  check_every_route<float, knd::host>();
  check_every_route<float, kernel_space>();
}

template <class T, class Space>
void check_layouts() {
  for (const shapes& s : every_route) {
    const auto a = whole<T, Space>(s.a), b = whole<T, Space>(s.b, 2);
    const auto expected = knd::matmul(a, b).to_vector();
    const auto rights = blas_layouts(b);
    for (const auto& x : blas_layouts(a)) {
      for (const auto& y : rights) {
        ASSERT_EQ(knd::matmul(x, y).to_vector(), expected)
            << s.a << x.strides() << " @ " << s.b << y.strides();
      }
    }
  }
}

TEST(Matmul, LayoutsDoNotChangeTheResult) {
  check_layouts<double, knd::device>();
  check_layouts<float, kernel_space>();
}

TEST(Matmul, AwkwardOperands) {
  for (const auto& a : awkward<double>(values::whole)) {
    for (const auto& b : awkward<double>(values::whole, 2)) {
      EXPECT_NUMPY(knd::matmul(a, knd::transpose(b)), "a @ b.T", a, b);
    }
  }
}

template <class Space>
void check_shared_work() {
  for (const shapes& s :
       {shapes{{3, 1, 130, 9}, {2, 9, 261}}, shapes{{5, 1, 7, 9, 6}, {31, 1, 6, 7}},
        shapes{{1501, 3, 3}, {3, 3}}, shapes{{331, 15, 13}, {331, 13, 14}}}) {
    const auto a = whole<float, Space>(s.a), b = whole<float, Space>(s.b, 2);
    EXPECT_NUMPY(knd::matmul(a, b), "a @ b", a, b);
  }
}

TEST(Matmul, WorkThatThreadsShare) {
  check_shared_work<knd::host>();
  check_shared_work<kernel_space>();
}

TEST(Matmul, BroadcastViews) {
  const auto row = whole({20}), b = whole({20, 18}, 2);
  for (const knd::shape& extents : {knd::shape{19, 20}, {3, 19, 20}, {3, 1, 20}}) {
    const auto a = knd::broadcast_to(row, extents);
    EXPECT_NUMPY(knd::matmul(a, b), "a @ b", a, b);
  }
  const auto windows = knd::sliding_window_view(whole({50}), 20);
  EXPECT_NUMPY(knd::matmul(windows, b), "windows @ b", windows, b);
}

TEST(Matmul, SpecialValuesPropagate) {
  for (const shapes& s : {shapes{{5, 3}, {3, 6}}, shapes{{20, 1}, {1, 20}}}) {
    const auto a = sample<std::int8_t>(s.a, values::special);
    const auto b = sample<std::int8_t>(s.b, values::special, 2);
    EXPECT_NUMPY(knd::matmul(a, b), "a @ b", a, b);
  }
  for (const int n : {5, 20}) {
    const auto a = whole({n, n}), b = whole({n, n}, 2);
    a(1, 2) = std::numeric_limits<double>::infinity();
    b(4, 3) = std::numeric_limits<double>::quiet_NaN();
    b(2, 0) = 0;
    EXPECT_NUMPY(knd::matmul(a, b), "a @ b", a, b);
    EXPECT_NUMPY(knd::matmul(a, b(_, 0)), "a @ b[:, 0]", a, b);
  }
}

TEST(Matmul, MixedTypesAndExpressions) {
  const auto a = sample<float>({20, 18});
  const auto i = sample<std::int8_t>({18, 19});
  const auto z = sample<complex128>({18, 19});
  EXPECT_NUMPY_NEAR(8, knd::matmul(a + 1, i), "(a + 1) @ i", a, i);
  EXPECT_NUMPY_NEAR(8, knd::matmul(knd::array<const float>(a), z), "a @ z", a, z);
}

TEST(Matmul, TheHighestRank) {
  const auto a = whole({2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 20});
  const auto b = whole({3, 20, 2}), x = whole({20});
  EXPECT_NUMPY(knd::matmul(a, b), "a @ b", a, b);
  EXPECT_NUMPY(knd::matmul(a, x), "a @ x", a, x);
}

TEST(Matmul, StridedReversedVectors) {
  const auto m = knd::reshape(knd::arange(1.0, 9.0), {4, 2});
  EXPECT_EQ(knd::matmul(m(_, 0), m(slice(_, _, -1), 1)).item(), 60);
}

TEST(Matmul, NamesWhatDoesNotFit) {
  EXPECT_KND_ERROR(shape_error, "knd::matmul: shapes (2, 3) and (4, 2) are not aligned",
                   knd::matmul(whole({2, 3}), whole({4, 2})));
  EXPECT_KND_ERROR(shape_error, "batch axes of shapes (2, 1, 3) and (4, 3, 1)",
                   knd::matmul(whole({2, 1, 3}), whole({4, 3, 1})));
  EXPECT_KND_ERROR(shape_error, "needs an axis", knd::matmul(whole({}), whole({2})));
}

}  // namespace
}  // namespace test
