#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using knd::index_t;
using complex = Kokkos::complex<double>;

TEST(Creation, FilledArraysAgreeWithNumpy) {
  for (const knd::shape& s : {knd::shape{}, {0}, {2, 0, 3}, {1}, {3, 35}, {2, -1}}) {
    EXPECT_NUMPY(knd::empty<float>(s).shape(), "np.int64(np.empty(s).shape) if s else ()", s);
    EXPECT_NUMPY(knd::zeros(s), "np.zeros(s)", s);
    EXPECT_NUMPY(knd::ones<complex>(s, knd::order::f), "np.ones(s, complex)", s);
    EXPECT_NUMPY(knd::full<std::int8_t>(s, -128), "np.full(s, -128, np.int8)", s);
    EXPECT_NUMPY(knd::full(s, 2.5), "np.full(s, 2.5)", s);
  }
}

TEST(Creation, LikeFormsKeepTheShapeAndTheAxisOrder) {
  for (const auto& x : test::awkward<float>()) {
    EXPECT_NUMPY(knd::zeros_like(x), "np.zeros_like(x)", x);
    EXPECT_NUMPY(knd::ones_like<std::uint8_t>(x), "np.ones_like(x, np.uint8)", x);
    EXPECT_NUMPY(knd::full_like(x > 0, true), "np.full_like(x > 0, True)", x);
    EXPECT_NUMPY(knd::full_like(x, 0.1), "np.full_like(x, 0.1)", x);
    EXPECT_NUMPY(knd::zeros_like(knd::empty_like(x)), "np.zeros_like(np.empty_like(x))", x);
    EXPECT_EQ(knd::empty_like(x + 1).strides(), knd::copy(x).strides());
  }
}

TEST(Creation, CopiesAndConversionsAgreeWithNumpy) {
  for (const auto& x : test::awkward<double>()) {
    EXPECT_NUMPY(knd::asarray(x), "x", x);
    EXPECT_NUMPY(knd::copy(x), "x.copy()", x);
    EXPECT_NUMPY(knd::to_device(knd::to_host(x)), "x", x);
    EXPECT_NUMPY(knd::ascontiguousarray(x), "np.asarray(x, order='C')", x);
    EXPECT_NUMPY(knd::asfortranarray(x), "np.asarray(x, order='F')", x);
    EXPECT_NUMPY(knd::astype<float>(x), "x.astype(np.float32)", x);
    EXPECT_NUMPY(knd::astype<bool>(x), "x.astype(bool)", x);
    EXPECT_NUMPY(knd::astype<complex>(x), "x.astype(complex)", x);
    EXPECT_NUMPY(knd::astype<int>(x), "np.nan_to_num(x).clip(-2**31, 2**31 - 1).astype('i4')", x);
    const auto y = knd::copy(x);
    EXPECT_NUMPY((knd::fill(y, -7), y), "y.fill(-7); y", y);
  }
  for (const auto& x : test::awkward<std::int64_t>()) {
    EXPECT_NUMPY(knd::astype<std::uint8_t>(x), "x.astype(np.uint8)", x);
    EXPECT_NUMPY(knd::astype<float>(x), "x.astype(np.float32)", x);
  }
}

TEST(Creation, ArangeAgreesWithNumpy) {
  for (const auto& [a, b, c] : {std::tuple(0, 10, 3), {5, -70, -1}, {3, 3, 1}, {0, 4, 0}}) {
    EXPECT_NUMPY(knd::arange(a, b, c), "np.arange(a, b, c)", a, b, c);
    EXPECT_NUMPY(knd::arange<float>(a, b, c), "np.arange(a, b, c, 'f4')", a, b, c);
    EXPECT_NUMPY_NEAR(32, knd::arange(a, b, c * 0.3), "np.arange(a, b, c * 0.3)", a, b, c);
  }
  for (const double step : {1e300, -1e300, HUGE_VAL}) {
    EXPECT_NUMPY(knd::arange(0, 1e-300, step), "np.arange(0, 1e-300, step)", step);
  }
  EXPECT_NUMPY(knd::arange<std::uint64_t>(UINT64_MAX - 2, UINT64_MAX),
               "np.uint64([2**64 - 3, 2**64 - 2])");
  EXPECT_KND_ERROR(value_error, "2^63 or more", knd::arange<double>(0, UINT64_MAX, INT64_MAX));
}

TEST(Creation, LinspaceIsNumpysToTheBit) {
  for (const auto& [a, b] : {std::pair(0.0, 1.0), {-3.7, 11.1}, {9, -2}, {2, 2}, {0, 5e-324 * 7}}) {
    for (const index_t n : {-1, 0, 1, 2, 50, 1001}) {
      EXPECT_NUMPY(knd::linspace(a, b, n), "np.linspace(a, b, n)", a, b, n);
      EXPECT_NUMPY(knd::linspace<float>(a, b, n, false), "np.linspace(a, b, n, False, dtype='f4')",
                   a, b, n);
      EXPECT_NUMPY(knd::linspace<int>(a, b, n), "np.linspace(a, b, n, dtype='i4')", a, b, n);
    }
  }
  EXPECT_NUMPY(knd::linspace(0, 7), "np.linspace(0, 7)");
  EXPECT_NUMPY_NEAR(2, knd::linspace(1, complex(2, 3), 7), "np.linspace(1, 2 + 3j, 7)");
}

TEST(Creation, DiagonalsAndTrianglesAgreeWithNumpy) {
  EXPECT_NUMPY(knd::eye(3), "np.eye(3)");
  EXPECT_NUMPY(knd::identity<bool>(4), "np.identity(4, bool)");
  EXPECT_NUMPY(knd::tri(3), "np.tri(3)");
  for (const index_t k : {-9, -1, 0, 2}) {
    for (const auto& [n, m] : {std::pair(0, 2), {1, 1}, {3, 40}, {6, 2}}) {
      EXPECT_NUMPY(knd::eye<int>(n, m, k), "np.eye(n, m, k, 'i4')", n, m, k);
      EXPECT_NUMPY(knd::tri(n, m, k), "np.tri(n, m, k)", n, m, k);
    }
    for (const auto& x : test::awkward<float>()) {
      EXPECT_NUMPY(knd::diag(x, k), "np.diag(x, k)", x, k);
      if (x.size() < 100) EXPECT_NUMPY(knd::diagflat(x, k), "np.diagflat(x, k)", x, k);
      if (x.ndim() == 0) continue;
      EXPECT_NUMPY(knd::tril(x, k), "np.tril(x, k)", x, k);
      EXPECT_NUMPY(knd::triu(-x, k), "np.triu(-x, k)", x, k);
    }
  }
  EXPECT_KND_ERROR(shape_error, "knd::tril", knd::tril(knd::zeros<float>({})));
  EXPECT_KND_ERROR(shape_error, "overflows", knd::diagflat(knd::ones<float>({2}), INT64_MIN));
}

TEST(Creation, MeshgridAgreesWithNumpy) {
  const auto y = test::sample<int>({3});
  for (const auto& x : test::awkward<float>()) {
    EXPECT_NUMPY(knd::meshgrid(x), "np.meshgrid(x)", x);
    EXPECT_NUMPY(knd::meshgrid(-x, y), "np.meshgrid(-x, y)", x, y);
    EXPECT_NUMPY(knd::meshgrid(y, x, y, knd::indexing::ij), "np.meshgrid(y, x, y, indexing='ij')",
                 x, y);
  }
}

knd::array<index_t> digits(const knd::shape& extents) {
  return knd::from_function(
      extents, KOKKOS_LAMBDA(index_t i, index_t j, index_t k) { return 10000 * i + 100 * j + k; });
}

struct halved {
  KOKKOS_FUNCTION double operator()(index_t i) const { return static_cast<double>(i) / 2; }
};

TEST(Creation, FromFunctionGivesTheFunctorEachIndex) {
  for (const knd::shape& s : {knd::shape{2, 0, 3}, {1, 1, 1}, {3, 41, 70}, {50, 9, 2}}) {
    EXPECT_NUMPY(digits(s), "np.fromfunction(lambda i, j, k: 10000*i + 100*j + k, s, dtype=int)",
                 s);
  }
  EXPECT_NUMPY(knd::from_function<float>({5}, halved{}), "np.arange(5, dtype='f4') / 2");
  EXPECT_KND_ERROR(shape_error, "takes 3 indices, but the shape is (2, 2)", digits({2, 2}));
}

struct particle {
  double position[3];
  float mass;
  std::int16_t charge;
};

TEST(Members, RealAndImagAreViews) {
  for (const auto& z : test::awkward<complex>()) {
    EXPECT_NUMPY(knd::real(z), "z.real", z);
    EXPECT_NUMPY(knd::imag(z), "z.imag", z);
    EXPECT_NUMPY(knd::real(-z), "(-z).real", z);
    EXPECT_NUMPY(knd::imag(-z), "(-z).imag", z);
    EXPECT_NUMPY(knd::imag(knd::real(z)), "z.real.imag", z);
    const auto w = knd::copy(z);
    EXPECT_NUMPY((knd::imag(w) = knd::real(w), w), "w.imag = w.real; w", w);
  }
}

TEST(Members, AFieldIsAViewOfOneMember) {
  const knd::array<particle> p{particle{{1, 2, 3}, 4, 5}, particle{{6, 7, 8}, 9, -1}};
  knd::field(p, &particle::mass) *= 2;
  EXPECT_NUMPY(knd::field(p, &particle::mass), "np.float32([8, 18])");
  EXPECT_NUMPY(knd::field(knd::flip(p), &particle::position), "np.array([[6., 7, 8], [1, 2, 3]])");
  const auto heavy = knd::where(knd::field(p, &particle::mass) > 10, p, knd::flip(p));
  EXPECT_NUMPY(knd::field(heavy, &particle::charge), "np.int16([-1, -1])");
}

}  // namespace
