#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

TEST(Reductions, AgreeWithNumpyOverEveryAxis) {
  for (const auto& x : test::awkward<float>()) {
    EXPECT_NUMPY(knd::max(x), "x.max()", x);
    EXPECT_NUMPY(knd::argmin(x), "x.argmin()", x);
    for (int axis = -x.ndim(); axis < x.ndim(); ++axis) {
      EXPECT_NUMPY(knd::min(x, axis), "x.min(axis)", x, axis);
      EXPECT_NUMPY(knd::argmax(x, axis, knd::keepdims), "x.argmax(axis, keepdims=True)", x, axis);
    }
  }
}

}  // namespace
