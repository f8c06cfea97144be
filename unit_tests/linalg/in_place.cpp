#include <linalg/cases.hpp>

namespace test {
namespace {

using knd::_;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

template <class Array, class Update>
Array after(const Array& target, const Update& update) {
  update();
  return target;
}

struct sizes {
  int m, n, k;
};

template <class T>
void check_updates(T alpha, T beta) {
  for (const auto& s : {sizes{3, 5, 4}, sizes{18, 20, 17}, sizes{1, 1, 20}, sizes{20, 19, 1},
                        sizes{2, 3, 300}, sizes{3, 2, 0}, sizes{0, 2, 3}}) {
    const auto a = whole<T>({s.m, s.k}), b = whole<T>({s.k, s.n}, 2);
    const auto x = b(_, 0), y = whole<T>({s.n}, 4);
    for (const auto& c : blas_layouts(whole<T>({s.m, s.n}, 3))) {
      EXPECT_NUMPY(after(c, [&] { knd::gemm(alpha, a, b, beta, c); }), "alpha * (a @ b) + beta * c",
                   alpha, a, b, beta, c);
      const auto column = c(_, 0), u = whole<T>({s.m}, 5);
      EXPECT_NUMPY(after(column, [&] { knd::gemv(alpha, a, knd::copy(x), beta, column); }),
                   "alpha * (a @ x) + beta * column", alpha, a, x, beta, column);
      EXPECT_NUMPY(after(c, [&] { knd::ger(alpha, u, y, c); }), "c + alpha * np.outer(u, y)", alpha,
                   u, y, c);
    }
  }
}

TEST(InPlace, EveryRouteIntoEveryLayout) {
  check_updates<double>(-2, 0.5);
  check_updates<float>(1, 1);
  check_updates<complex64>({1, -2}, {0, 1});
  check_updates<std::int8_t>(3, -2);
}

TEST(InPlace, Stacks) {
  for (const int k : {3, 70}) {
    const auto a = whole({2, 1, 5, k}), b = whole({3, k, 4}, 2);
    for (const auto& c : blas_layouts(whole({2, 3, 5, 4}, 3))) {
      EXPECT_NUMPY(after(c, [&] { knd::gemm(2, a, b, 3, c); }), "2 * (a @ b) + 3 * c", a, b, c);
    }
  }
}

TEST(InPlace, AZeroFactorMeansThatItsTermIsNotRead) {
  for (const auto& s : {sizes{2, 2, 2}, sizes{20, 20, 20}, sizes{20, 1, 20}, sizes{20, 20, 1},
                        sizes{1, 1, 20}, sizes{2, 2, 0}}) {
    const auto a = whole({s.m, s.k}), b = whole({s.k, s.n}, 2), c = knd::full({s.m, s.n}, nan);
    EXPECT_NUMPY(after(c, [&] { knd::gemm(2, a, b, 0, c); }), "2 * (a @ b)", a, b);
    a.assign(nan);
    EXPECT_NUMPY(after(c, [&] { knd::gemm(0, a, b, 3, c); }), "3 * c", c);
  }
  const auto y = knd::full({2}, nan);
  knd::gemv(1, knd::array<double>{{1, 2}, {0, 3}}, knd::ones({2}), 0, y);
  EXPECT_EQ(y.to_vector(), (std::vector<double>{3, 3}));
}

TEST(InPlace, TheTargetMayOverlapTheOperands) {
  const knd::array<double> small{{1, 2}, {3, 4}};
  knd::gemm(1, small, small, 0, small);
  EXPECT_EQ(small.to_vector(), (std::vector<double>{7, 10, 15, 22}));
  for (const knd::shape& extents : {knd::shape{150, 150}, {300, 4, 4}, {2, 70, 70}}) {
    const auto a = whole(extents);
    EXPECT_NUMPY(after(a, [&] { knd::gemm(1, a, knd::matrix_transpose(a), 2, a); }),
                 "a @ a.mT + 2 * a", a);
  }
  const auto a = whole({40, 40});
  EXPECT_NUMPY(after(a[1], [&] { knd::gemv(1, a, a[1], 1, a[1]); }), "a @ a[1] + a[1]", a);
  EXPECT_NUMPY(after(a, [&] { knd::ger(-1, a(_, 0), a[0], a); }), "a - np.outer(a[:, 0], a[0])", a);
}

TEST(InPlace, MixedTypes) {
  const auto a = whole<double>({3, 4});
  const auto b = whole<std::int8_t>({4, 2});
  const auto c = whole<float>({3, 2});
  EXPECT_NUMPY(after(c, [&] { knd::gemm(0.5, a, b, 2, c); }),
               "(0.5 * (a @ b) + 2 * c).astype(np.float32)", a, b, c);
}

TEST(InPlace, MakesExpressionsOfTheTargetStale) {
  const auto a = whole({20, 20}), c = whole({20, 20}, 2);
  const auto twice = c + c;
  knd::gemm(1, a, a, 0, c);
  EXPECT_THROW(twice.eval(), knd::usage_error);
}

TEST(InPlace, RefusesBeforeItWrites) {
  const auto a = whole({2, 3}), x = whole({3}), c = knd::ones({2, 2});
  const auto t = knd::transpose(a);
  EXPECT_KND_ERROR(shape_error, "knd::gemm: shapes (2, 3) and (2, 3)", knd::gemm(1, a, a, 0, c));
  EXPECT_KND_ERROR(shape_error, "product has shape (3, 3), but", knd::gemm(1, t, a, 0, c));
  EXPECT_KND_ERROR(shape_error, "must be matrices", knd::gemm(1, a, x, 0, c[0]));
  EXPECT_KND_ERROR(shape_error, "knd::gemv: the operands must be", knd::gemv(1, a, t, 0, c));
  EXPECT_KND_ERROR(shape_error, "knd::gemv: shapes (3, 2) and (3,)", knd::gemv(1, t, x, 0, c[0]));
  EXPECT_KND_ERROR(shape_error, "knd::ger: the product has shape (3, 3)", knd::ger(1, x, x, c));
  EXPECT_KND_ERROR(usage_error, "share memory",
                   knd::gemm(1, a, t, 0, knd::broadcast_to(c[0], {2, 2})));
  EXPECT_KND_ERROR(usage_error, "would be lost", knd::gemm(1, a, t, 0, knd::copy(c)));
  EXPECT_EQ(c.to_vector(), std::vector<double>(4, 1));
  const auto bytes = whole<std::int8_t>({2, 2});
  EXPECT_KND_ERROR(value_error, "knd::gemm: the integer 300",
                   knd::gemm(300, bytes, bytes, 0, bytes));
}

}  // namespace
}  // namespace test
