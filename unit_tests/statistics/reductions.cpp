#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

TEST(Truth, AgreesWithNumpyOverEveryAxis) {
  for (const auto& x : test::awkward<float>()) {
    EXPECT_NUMPY(knd::all(x), "x.all()", x);
    EXPECT_NUMPY(knd::any(x), "x.any()", x);
    EXPECT_NUMPY(knd::count_nonzero(x), "np.int64(np.count_nonzero(x))", x);
    for (int axis = 0; axis < x.ndim(); ++axis) {
      EXPECT_NUMPY(knd::all(x, axis), "x.all(axis)", x, axis);
      EXPECT_NUMPY(knd::any(x, axis), "x.any(axis)", x, axis);
      EXPECT_NUMPY(knd::count_nonzero(x, axis), "np.count_nonzero(x, axis)", x, axis);
    }
  }
}

TEST(Truth, OneElementAmongManyDecides) {
  const auto x = knd::ones<bool>({100'003});
  EXPECT_TRUE(knd::all(x));
  x(77'777) = false;
  EXPECT_FALSE(knd::all(x));
  EXPECT_EQ(knd::count_nonzero(x).item(), 100'002);
}

// Every sixteenth term shares a vector lane, whose own product dips to 1e-323.
TEST(Product, LosesNoBitsWhereSomeTermsAloneWouldUnderflow) {
  const auto x = test::numpy<double>(
      "x = np.ones(64); x[[0, 1, 16, 17, 32, 33]] = 1e-200, 1e200, 1e-123, 1e50, 1e300, 1e-200; x");
  EXPECT_NUMPY_ULP(8, knd::prod(x), "x.prod()", x);
}

}  // namespace
