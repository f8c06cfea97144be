// Making, copying and reshaping arrays.
#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using knd::_, knd::order, knd::slice;

template <class T>
void expect_storable() {
  const std::string type = knd::name(knd::dtype_of<T>);
  EXPECT_NUMPY(knd::zeros<T>({2, 3}), "np.zeros((2, 3), type)", type);
  EXPECT_NUMPY(knd::ones<T>({}), "np.ones((), type)", type);
  EXPECT_NUMPY((knd::array<T>{{1}, {0}}), "np.array([[1], [0]], type)", type);
}

template <class... T>
void expect_all_storable() {
  (expect_storable<T>(), ...);
}

TEST(Creation, TakesEveryElementType) {
  expect_all_storable<bool, std::int8_t, std::uint16_t, int, std::uint64_t, float, double,
                      Kokkos::complex<float>, Kokkos::complex<double>>();
}

TEST(Creation, FillsInEitherOrder) {
  EXPECT_NUMPY(knd::full<float>({3}, 1.5), "np.full(3, 1.5, 'f')");
  EXPECT_NUMPY(knd::empty<float>({std::size_t{2}, 0}), "np.empty((2, 0), 'f')");
  EXPECT_EQ(knd::zeros({2, 3, 4}).strides(), knd::shape(12, 4, 1));
  EXPECT_EQ(knd::zeros({2, 3, 4}, order::f).strides(), knd::shape(1, 2, 6));
  const auto a = knd::zeros<int>(5);
  EXPECT_NUMPY((knd::fill(a(slice(1, _, 2)), 7), a), "a[1::2].fill(7); a", a);
}

TEST(Creation, Ranges) {
  for (const int stop : {-7, 0, 10, 11}) {
    EXPECT_NUMPY(knd::arange(stop), "np.arange(stop)", stop);
    for (const int step : {-3, 2}) {
      EXPECT_NUMPY(knd::arange<int>(1, stop, step), "np.arange(1, stop, step, 'i')", stop, step);
      EXPECT_NUMPY_NEAR(8, knd::arange(0.5, stop, step * 0.3), "np.arange(0.5, stop, step * 0.3)",
                        stop, step);
    }
  }
  EXPECT_NUMPY(knd::arange(INT64_MIN, INT64_MAX, INT64_MAX), "np.array([-2**63, -1, 2**63 - 2])");
}

TEST(Copies, AreDenseAndIndependent) {
  for (const auto& a : test::awkward<float>()) {
    EXPECT_NUMPY(knd::copy(a), "a", a);
    EXPECT_NUMPY(knd::to_device(knd::to_host(a)), "a", a);
    EXPECT_NUMPY(knd::ascontiguousarray(a), "a", a);
    EXPECT_NUMPY(knd::asfortranarray(a), "a", a);
    EXPECT_TRUE(is_contiguous(knd::ascontiguousarray(-a).untyped(), order::c));
    EXPECT_TRUE(is_contiguous(knd::asfortranarray(a).untyped(), order::f));
    EXPECT_FALSE(may_overlap(knd::to_host(a).untyped(), a.untyped()));
  }
}

TEST(Copies, AndResultsKeepTheAxisOrder) {
  const auto a = knd::transpose(knd::zeros<float>({2, 3, 4}), {1, 2, 0});
  EXPECT_EQ(knd::copy(a).strides(), a.strides());
  EXPECT_EQ((-a).eval().strides(), a.strides());
  EXPECT_EQ(knd::copy(a, order::c).strides(), knd::shape(8, 2, 1));
  const auto dense = knd::zeros<float>({2, 3});
  EXPECT_EQ(knd::ascontiguousarray(dense).data(), dense.data());
}

TEST(Copies, CrossSpacesThroughAssign) {
  const auto a = knd::zeros<double>({2, 3});
  a(slice(_, _, -1)).assign(knd::host_array<int>{{1}, {2}});
  EXPECT_NUMPY(a, "np.array([[2.] * 3, [1.] * 3])");
}

TEST(Reshape, GivesAViewExactlyWhenNumpyDoes) {
  for (const auto& a : test::layouts(test::sample<int>({4, 1, 6, 2}))) {
    const knd::shape strides = a.strides();
    for (const knd::shape& to :
         {knd::shape(-1), {4, 12}, {2, 2, 3, 4}, {24, 1, 2}, {2, 2, 2, 3, 2}, {6, -1}}) {
      for (const order layout : {order::c, order::f}) {
        const std::string o = layout == order::c ? "C" : "F";
        EXPECT_NUMPY(knd::reshape(a, to, layout), "a.reshape(to, order=o)", a, to, o);
        EXPECT_NUMPY(knd::reshape(a, to, layout).data() == a.data(),
                     "m = np.zeros(9999, 'b'); v = np.ndarray(a.shape, 'b', m, 5000, strides);"
                     "np.may_share_memory(v.reshape(to, order=o), m)",
                     a, strides, to, o);
      }
    }
  }
  for (const auto& a : test::awkward<int>()) {
    EXPECT_NUMPY(knd::reshape(a, {1, -1}), "a.reshape(1, -1)", a);
    EXPECT_NUMPY(knd::transpose(a), "a.T", a);
    EXPECT_NUMPY(knd::transpose(a, {-1, 0, 1}), "a.transpose(-1, 0, 1)", a);
  }
}

struct particle {
  float x, v;
  int kind;
};

struct advance {
  KOKKOS_FUNCTION particle operator()(particle p, float dt, int extra) const {
    return {p.x + dt * p.v + static_cast<float>(extra), p.v, p.kind};
  }
};

TEST(Structs, AreStoredSlicedAndMapped) {
  const knd::array<particle> p{particle{1, 2, 'a'}, particle{3, 4, 'b'}};
  const auto moved =
      knd::map(advance{}, p(slice(_, _, -1)), 0.5F, knd::array<int>{{0}, {10}}).to_vector();
  ASSERT_EQ(moved.size(), 4U);
  EXPECT_EQ(moved[0].x, 5);
  EXPECT_EQ(moved[3].x, 12);
  EXPECT_EQ(moved[3].kind, 'a');
}

}  // namespace
