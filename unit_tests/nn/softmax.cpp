#include <knd/nn.hpp>

#include "nn/finite_differences.hpp"
#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::shape, knd::index_t;

// Subtracting the greatest value rounds, and exp magnifies that.
constexpr double slack = 16;

const std::string formulas =
    "d = (x - x.max(axis, keepdims=True, initial=-inf)).astype(float);"
    "log = d - np.log(np.exp(d).sum(axis, keepdims=True));"
    "p = np.exp(log).astype(x.dtype); log = log.astype(x.dtype);";

template <class Space>
class Softmax : public testing::Test {};
TYPED_TEST_SUITE(Softmax, test::both_engines);

template <class Space>
auto labels_for(shape extents, int axis) {
  const index_t classes = extents[axis];
  extents.erase(axis);
  return test::numpy<index_t, Space>("rng.integers(0, " + std::to_string(classes) + ", " +
                                     test::literal(extents) + ")");
}

template <class Space>
void check_all(const knd::array<float, Space>& x, int axis) {
  EXPECT_NUMPY_ULP(slack, knd::nn::softmax(x, axis), formulas + "p", x, axis);
  EXPECT_NUMPY_NEAR(slack, knd::nn::log_softmax(x, axis), formulas + "log", x, axis);
  if (x.shape(axis) == 0) return;
  const auto labels = labels_for<Space>(x.shape(), axis);
  const auto result = knd::nn::softmax_cross_entropy(x, labels, axis);
  EXPECT_NUMPY_ULP(slack, result.softmax, formulas + "p", x, axis);
  EXPECT_NUMPY(result.argmax, "x.argmax(axis)", x, axis);
  // A small loss is the logarithm of a sum near 1, so it is as exact as that sum.
  EXPECT_NUMPY_ULP(
      slack, knd::nn::softmax_cross_entropy(x, labels, axis).loss + 1,
      formulas + "1 - np.take_along_axis(log, np.expand_dims(labels, axis), axis).squeeze(axis)", x,
      axis, labels);
}

TYPED_TEST(Softmax, TakesAwkwardArraysOnEveryAxis) {
  for (const auto which : {test::values::whole, test::values::special}) {
    for (const auto& x : test::awkward<float, TypeParam>(which)) {
      for (int axis = 0; axis < x.ndim(); ++axis) check_all(x, axis);
    }
  }
}

TYPED_TEST(Softmax, TakesLinesOfAnyLength) {
  for (const index_t n : {1, 31, 33, 257, 1025, 8200, 40000}) {
    check_all(test::sample<float, TypeParam>({n < 300 ? 70 : n < 2000 ? 9 : 1, n}), 1);
  }
  check_all(test::sample<float, TypeParam>({2, 150, 3}), 1);
  check_all(test::sample<float, TypeParam>({130, 259}, test::values::whole), 0);
  check_all(test::sample<float, TypeParam>({11000, 3}, test::values::whole), 0);
}

TYPED_TEST(Softmax, MaskedPartsOfALineGetZero) {
  const auto x = test::numpy<float, TypeParam>("np.where(np.arange(34000) < 33990, -inf, -200)");
  const int axis = 0;
  EXPECT_NUMPY_ULP(slack, knd::nn::softmax(x), formulas + "p", x, axis);
}

TYPED_TEST(Softmax, FusesABias) {
  const auto bias = test::sample<double, TypeParam>({5, 1});
  const auto layouts = test::layouts(test::sample<double, TypeParam>({3, 5, 40}));
  for (const auto& z : layouts) {
    for (int axis = -3; axis < 0; ++axis) {
      EXPECT_NUMPY_ULP(slack, knd::nn::softmax(z + bias, axis), "x = z + bias;" + formulas + "p", z,
                       bias, axis);
    }
  }
  EXPECT_THAT(test::watch([&] { knd::nn::softmax(layouts[0] + bias); }).kernels,
              testing::ElementsAre("knd::softmax"));
}

TYPED_TEST(Softmax, FusesARoll) {
  const auto z = test::sample<float, TypeParam>({3, 5, 40});
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NUMPY_ULP(slack, knd::nn::softmax(knd::roll(z, 2, 1), axis),
                     "x = np.roll(z, 2, 1);" + formulas + "p", z, axis);
  }
}

TEST(Softmax, IntegersGiveFloats) {
  const auto x = test::sample<std::int32_t>({4, 6});
  EXPECT_NUMPY_ULP(slack, knd::nn::softmax(x), "scipy.special.softmax(x, -1)", x);
}

TEST(CrossEntropy, GradientAgreesWithFiniteDifferences) {
  const auto x = test::sample<double>({2, 4, 3});
  for (int axis = 0; axis < 3; ++axis) {
    const auto labels = labels_for<knd::device>(x.shape(), axis);
    const auto loss = [&](const knd::array<double>& logits) {
      return knd::sum(knd::nn::softmax_cross_entropy(logits, labels, axis).loss).item();
    };
    const auto p = knd::nn::softmax_cross_entropy(x, labels, axis).softmax;
    EXPECT_NUMPY(knd::nn::softmax_cross_entropy_gradient(p, labels, axis),
                 "p - np.moveaxis(np.eye(p.shape[axis])[labels], -1, axis)", p, labels, axis);
    test::expect_gradient(x, loss,
                          knd::nn::softmax_cross_entropy_gradient(p, labels, axis).to_vector());
  }
}

TEST(CrossEntropy, ErrorsNameTheCause) {
  using labels = knd::array<std::int8_t>;
  const auto x = knd::zeros({2, 300});
  EXPECT_KND_ERROR(index_error, "softmax_cross_entropy: label -1 is out of range for 300 classes",
                   knd::nn::softmax_cross_entropy(x, labels{0, -1}));
  EXPECT_KND_ERROR(index_error, "gradient: label 3 is out of range for 3 classes",
                   knd::nn::softmax_cross_entropy_gradient(knd::zeros({2, 3}), labels{3, 0}));
  EXPECT_KND_ERROR(index_error, "label 0 is out of range for 0 classes",
                   knd::nn::softmax_cross_entropy(knd::zeros({2, 0}), labels{0, 0}));
  EXPECT_KND_ERROR(shape_error, "need labels of shape (2,), not (3,)",
                   knd::nn::softmax_cross_entropy(x, labels{0, 1, 2}));
  EXPECT_KND_ERROR(index_error, "nn::softmax", knd::nn::softmax(knd::zeros<float>({2}), 1));
}

}  // namespace
