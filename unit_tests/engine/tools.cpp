// What a profiler sees.
#include <gmock/gmock.h>

#include <knd/array.hpp>

#include "support/events.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::slice;
using testing::ElementsAre, testing::IsEmpty, testing::SizeIs;

template <class Space>
class Tools : public testing::Test {
 protected:
  const slice in{1, -1}, lo{_, -2}, hi{2, _};
  knd::array<double, Space> u = knd::ones<double, Space>({300, 300});
  knd::array<double, Space> next = knd::copy(u);

  void step_into(const knd::array<double, Space>& target) const {
    target(in, in) =
        u(in, in) + 0.1 * (u(hi, in) + u(lo, in) + u(in, hi) + u(in, lo) - 4 * u(in, in));
  }
};
TYPED_TEST_SUITE(Tools, test::both_engines);

TYPED_TEST(Tools, AFusedAssignmentIsOneKernelAndNeedsNoMemory) {
  knd::pool::empty_cache<TypeParam>();
  const test::events seen = test::watch([&] { this->step_into(this->next); });
  EXPECT_THAT(seen.kernels, ElementsAre("knd::assign"));
  EXPECT_THAT(seen.allocations, IsEmpty());
}

TYPED_TEST(Tools, AFusedExpressionTakesNoMemoryBeyondItsResult) {
  SKIP_WITHOUT_POOL();
  const auto& v = this->u;
  const auto formula = knd::where(v > 0, knd::transpose(v) * v[0], v(slice(_, _, -1), _)) + 1;
  knd::pool::empty_cache<TypeParam>();
  knd::array<double, TypeParam> result;
  const test::events seen = test::watch([&] { result = formula; });
  EXPECT_THAT(seen.kernels, SizeIs(1));
  EXPECT_THAT(seen.allocations, ElementsAre("knd::pool"));
  EXPECT_EQ(knd::pool::usage<TypeParam>().cached, 0U);  // where a temporary would now lie
  EXPECT_EQ(result.shape(), v.shape());
}

TYPED_TEST(Tools, UpdatesInPlaceAndOfOtherElementsTakeNoTemporary) {
  knd::pool::empty_cache<TypeParam>();
  const auto& v = this->u;
  const test::events seen = test::watch([&] {
    v += v;
    v(_, slice(0, _, 2)) += v(_, slice(1, _, 2));
    v(_, slice(150)) += v(_, slice(150, _));
  });
  EXPECT_THAT(seen.kernels, SizeIs(3));
  EXPECT_THAT(seen.allocations, IsEmpty());
}

TYPED_TEST(Tools, AStencilOverItsOwnInputTakesOneTemporary) {
  SKIP_WITHOUT_POOL();
  knd::pool::empty_cache<TypeParam>();
  const test::events seen = test::watch([&] { this->step_into(this->u); });
  EXPECT_THAT(seen.kernels, ElementsAre("knd::assign", "knd::copy"));
  EXPECT_THAT(seen.allocations, ElementsAre("knd::pool"));
}

TYPED_TEST(Tools, ASteadyLoopNeitherAllocatesNorWaits) {
  knd::array<double, TypeParam> total;
  const auto loop = [&] {
    for (int i = 0; i < 3; ++i) {
      this->step_into(this->next);
      std::swap(this->u, this->next);
      total = knd::sum(this->u);
      this->next = this->u + total;
      this->next(0, _) = 0;
    }
  };
  loop();
  const test::events seen = test::watch(loop);
  EXPECT_GE(seen.kernels.size(), 12U);
  EXPECT_THAT(seen.allocations, IsEmpty());
  EXPECT_THAT(seen.waits, IsEmpty());
  EXPECT_THAT(seen.copies, IsEmpty());
}

TEST(DeviceTools, ItemIsWhereTheHostWaits) {
  const auto total = knd::sum(knd::ones<double, test::kernel_space>(5));
  EXPECT_THAT(test::watch([&] { EXPECT_EQ(total.item(), 5); }).waits,
              testing::Contains("knd::wait"));
}

}  // namespace
