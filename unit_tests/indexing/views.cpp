#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using knd::slice;

TEST(Views, AgreeWithNumpy) {
  for (const auto& x : test::awkward<float>()) {
    EXPECT_NUMPY(knd::ravel(x), "x.ravel()", x);
    EXPECT_NUMPY(knd::flatten(x, knd::order::f), "x.flatten('F')", x);
    EXPECT_NUMPY(knd::squeeze(x), "x.squeeze()", x);
    EXPECT_NUMPY(knd::flip(x), "np.flip(x)", x);
    EXPECT_NUMPY(knd::matrix_transpose(x), "np.matrix_transpose(x)", x);
    EXPECT_NUMPY(knd::permute_dims(x, {2, 0, 1}), "np.permute_dims(x, (2, 0, 1))", x);
    EXPECT_NUMPY(knd::moveaxis(x, {0, -1}, {1, 0}), "np.moveaxis(x, (0, -1), (1, 0))", x);
    EXPECT_NUMPY(knd::expand_dims(x, {-1, 1}), "np.expand_dims(x, (-1, 1))", x);
    knd::shape wider = x.shape();
    wider.insert(0, 2);
    EXPECT_NUMPY(knd::broadcast_to(x, wider), "np.broadcast_to(x, wider)", x, wider);
    const auto y = test::sample<int>({2, 1, 1, 1});
    EXPECT_NUMPY(knd::broadcast_arrays(x, y), "np.broadcast_arrays(x, y)", x, y);
    for (const int k : {-9, -1, 0, 2}) {
      EXPECT_NUMPY(knd::diagonal(x, k), "x.diagonal(k)", x, k);
      EXPECT_NUMPY(knd::diagonal(x, k, -1, 0), "x.diagonal(k, -1, 0)", x, k);
    }
  }
}

TEST(Views, AgreeWithNumpyAlongEveryAxis) {
  const std::string windows = "np.lib.stride_tricks.sliding_window_view";
  for (const auto& x : test::awkward<int>()) {
    if (x.ndim() == 0) continue;
    EXPECT_NUMPY(knd::sliding_window_view(x, {2, 1}), windows + "(x, (2, 1))", x);
    for (int k = -1; k <= x.ndim(); ++k) {
      EXPECT_NUMPY(knd::squeeze(x, k), "x.squeeze(k)", x, k);
      EXPECT_NUMPY(knd::expand_dims(x, k), "np.expand_dims(x, k)", x, k);
      EXPECT_NUMPY(knd::flip(x, k), "np.flip(x, k)", x, k);
      EXPECT_NUMPY(knd::moveaxis(x, k, 0), "np.moveaxis(x, k, 0)", x, k);
      EXPECT_NUMPY(knd::swapaxes(x, k, -1), "x.swapaxes(k, -1)", x, k);
      EXPECT_NUMPY(knd::unstack(x, k), "np.unstack(x, axis=k)", x, k);
      EXPECT_NUMPY(knd::split(x, 2, k), "np.split(x, 2, k)", x, k);
      EXPECT_NUMPY(knd::split(x, {2}, k), "np.split(x, [2], k)", x, k);
      EXPECT_NUMPY(knd::array_split(x, 3, k), "np.array_split(x, 3, k)", x, k);
      EXPECT_NUMPY(knd::array_split(x, {-1, 1, 99}, k), "np.array_split(x, [-1, 1, 99], k)", x, k);
      EXPECT_NUMPY(knd::sliding_window_view(x, {2, 2}, {k, k}), windows + "(x, (2, 2), (k, k))", x,
                   k);
    }
  }
}

TEST(Views, ShareMemoryAndTakeExpressions) {
  const auto a = knd::zeros<int>({2, 3});
  knd::diagonal(a, 1) = 1;
  knd::ravel(a)(slice(1)) = 2;
  knd::flip(a, 0)(0, slice(1)) = 3;
  knd::split(a, 3, 1)[1].assign(knd::array<int>{{4}, {5}});
  EXPECT_EQ(a.to_vector(), (std::vector{2, 4, 0, 3, 5, 1}));
  EXPECT_NE(knd::flatten(a).data(), a.data());
  EXPECT_NUMPY(knd::ravel(knd::transpose(a) + 1), "(a.T + 1).ravel()", a);
  EXPECT_NUMPY(knd::flip(a + 1, 1), "np.flip(a + 1, 1)", a);

  EXPECT_KND_ERROR(usage_error, "share memory", knd::broadcast_to(a, {2, 2, 3}) = 0);
  EXPECT_KND_ERROR(usage_error, "share memory", knd::sliding_window_view(a, 2, 1) = 0);
  EXPECT_KND_ERROR(usage_error, "temporary", knd::flip(a + 1) = 0);
  EXPECT_KND_ERROR(usage_error, "temporary", knd::ravel(knd::transpose(a)) = 0);
  EXPECT_KND_ERROR(value_error, "(2, 3) cannot be cut into 2 equal", knd::split(a, 2, 1));
  EXPECT_KND_ERROR(shape_error, "axis 1 of shape (2, 3)", knd::squeeze(a, 1));
}

}  // namespace
