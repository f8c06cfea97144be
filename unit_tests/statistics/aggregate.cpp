#include <knd/array.hpp>

#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

namespace agg = knd::agg;

TEST(Aggregate, AgreesWithEachReductionAlone) {
  const std::tuple wanted{agg::min, agg::argmax, agg::any, agg::stddev(knd::ddof(1))};
  for (const auto which : {test::values::whole, test::values::special}) {
    for (const auto& x : test::awkward<float>(which)) {
      EXPECT_NUMPY_ULP(1, knd::aggregate(x, wanted),
                       "[x.min(), x.argmax(), x.any(), np.float32(x.std(dtype='f8', ddof=1))]", x);
      for (int axis = 0; axis < x.ndim(); ++axis) {
        EXPECT_NUMPY_ULP(1, knd::aggregate(x, wanted, axis, knd::keepdims),
                         "k = dict(axis=axis, keepdims=True); [x.min(**k), x.argmax(**k),"
                         "x.any(**k), np.float32(x.std(dtype='f8', ddof=1, **k))]",
                         x, axis);
      }
    }
  }
}

TEST(Aggregate, ReadsItsInputInOneKernelAndGivesDenseResults) {
  const knd::array<int> x{{1, 2, 6}, {4, 5, 9}};
  const std::tuple wanted{agg::max, agg::mean};
  const test::events seen = test::watch([&] { knd::aggregate(x * 2, wanted); });
  EXPECT_EQ(seen.kernels, std::vector<std::string>{"knd::aggregate"});

  const auto [top, mean] = knd::aggregate(x * 2, wanted, 1);
  EXPECT_EQ(top.to_vector(), (std::vector{12, 18}));
  EXPECT_EQ(mean.to_vector(), (std::vector{6.0, 12.0}));
  EXPECT_EQ(mean.strides(), knd::shape(1));
}

}  // namespace
