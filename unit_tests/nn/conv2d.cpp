#include <knd/nn.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using knd::shape;

const std::string layer =
    "p = np.pad(x, [(0, 0)] * (x.ndim - 2) + [(n, n) for n in padding]);"
    "v = np.lib.stride_tricks.sliding_window_view(p, w.shape[2:], (-2, -1));"
    "np.einsum('...chwij,fcij->...fhw', v[..., ::stride[0], ::stride[1], :, :], w)";

template <class X, class W = X, class Space = knd::device>
void check(const shape& input, const shape& weights, const shape& stride, const shape& padding,
           unsigned layouts = 5) {
  const auto xs = test::layouts(test::sample<X, Space>(input, test::values::whole));
  const auto ws = test::layouts(test::sample<W, Space>(weights, test::values::whole, 2));
  for (unsigned k = 0; k < layouts; ++k) {
    const auto& x = xs[k];
    const auto& w = ws[k];
    EXPECT_NUMPY(knd::nn::conv2d(x, w, stride, padding), layer, x, w, stride, padding);
  }
}

TEST(Conv2d, TakesAnyStridePaddingAndBatch) {
  check<float>({2, 3, 7, 8}, {4, 3, 3, 3}, {1, 1}, {1, 1});
  check<float>({2, 2, 3, 9, 8}, {1, 3, 2, 4}, {2, 3}, {0, 5});
  check<float>({3, 5, 4}, {2, 3, 1, 1}, {1, 1}, {0, 0});
  check<float>({2, 1, 3, 3}, {2, 1, 3, 3}, {1, 1}, {0, 0});
  check<float>({0, 3, 4, 4}, {2, 3, 2, 2}, {1, 1}, {0, 0});
  check<float>({2, 0, 4, 4}, {2, 0, 2, 2}, {1, 1}, {0, 0});
}

TEST(Conv2d, PromotesItsOperands) {
  check<std::int8_t, float>({2, 5, 5}, {3, 2, 2, 2}, {1, 2}, {1, 0}, 1);
  check<std::int32_t>({2, 5, 5}, {3, 2, 2, 2}, {1, 2}, {1, 0}, 1);
  check<Kokkos::complex<float>>({2, 5, 5}, {3, 2, 2, 2}, {1, 2}, {1, 0}, 1);
}

TEST(Conv2d, TakesLargePatchesInParts) {
  check<float, float, knd::host>({3, 1, 50, 50}, {2, 1, 20, 20}, {1, 1}, {0, 0}, 1);  // by images
  check<float, float, knd::host>({2, 1, 70, 70}, {2, 1, 25, 25}, {1, 1}, {1, 1}, 1);  // by rows
}

TEST(Conv2d, ErrorsNameTheCause) {
  const auto x = knd::zeros<float>({3, 4, 4});
  EXPECT_KND_ERROR(shape_error, "nn::conv2d: shapes (3, 4, 4) and (1, 2, 3, 3) are not",
                   knd::nn::conv2d(x, knd::zeros<float>({1, 2, 3, 3})));
  EXPECT_KND_ERROR(shape_error, "nn::conv2d: the window (5, 3) does not fit in shape (3, 4, 4)",
                   knd::nn::conv2d(x, knd::zeros<float>({1, 3, 5, 3})));
  EXPECT_KND_ERROR(value_error, "nn::conv2d: the stride (0,)",
                   knd::nn::conv2d(x, knd::zeros<float>({1, 3, 3, 3}), 0));
}

}  // namespace
