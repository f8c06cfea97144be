#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::into, knd::slice;
using testing::ElementsAre, testing::IsEmpty;

template <class Space>
class Fuse : public testing::Test {
 protected:
  using array = knd::array<float, Space>;

  static array whole(const knd::shape& extents, unsigned seed = 1) {
    return test::sample<float, Space>(extents, test::values::whole, seed);
  }

  static std::tuple<array, array> rotate(const array& u, const array& v) {
    knd::fuse(into(u) += 2 * v, into(v) -= 2 * u);
    return {u, v};
  }

  static void exchange(const array& a, const array& b, const array& for_a, const array& for_b) {
    knd::fuse(into(a) = for_a, into(b) = for_b);
  }
};
TYPED_TEST_SUITE(Fuse, test::both_engines);

TYPED_TEST(Fuse, EveryAssignmentReadsTheOldValues) {
  for (const knd::shape& s : {knd::shape{}, {0, 3}, {5}, {67}, {33, 41}}) {
    for (const auto& u : test::layouts(this->whole(s))) {
      for (const auto& v : test::layouts(this->whole(s, 2))) {
        EXPECT_NUMPY(this->rotate(u, v), "[u + 2 * v, v - 2 * u]", u, v);
      }
    }
  }
}

TYPED_TEST(Fuse, IsOneKernelAndNeedsNoMemory) {
  const auto u = this->whole({300, 300}), v = this->whole({300, 300}, 2);
  knd::pool::empty_cache<TypeParam>();
  const test::events seen = test::watch([&] { this->rotate(u, v); });
  EXPECT_THAT(seen.kernels, ElementsAre("knd::fuse"));
  EXPECT_THAT(seen.allocations, IsEmpty());
}

TYPED_TEST(Fuse, InputsMayOverlapTheTargetsInAnyWay) {
  const auto a = this->whole({70, 70}), b = this->whole({70, 70}, 2);
  EXPECT_NUMPY((this->exchange(a, b, b, a), std::tuple(a, b)), "[b, a]", a, b);
  EXPECT_NUMPY((this->exchange(a, b, knd::transpose(b), a[3]), std::tuple(a, b)),
               "[b.T, 0 * a + a[3]]", a, b);
  const auto even = a(_, slice(0, _, 2)), odd = a(_, slice(1, _, 2));
  EXPECT_NUMPY((this->exchange(even, odd, knd::flip(odd), knd::flip(even)), a), "np.flip(a)", a);
}

TYPED_TEST(Fuse, TargetsDifferInTypeAndTakeScalars) {
  const auto x = this->whole({9, 15});
  const auto positive = knd::empty_like<bool>(x);
  const auto count = knd::ones_like<std::int64_t>(x);
  EXPECT_NUMPY((knd::fuse(into(x) = 0.5, into(positive) = x > 0, into(count) <<= 3),
                std::tuple(x, positive, count)),
               "[0 * x + 0.5, x > 0, count << 3]", x, count);
}

TYPED_TEST(Fuse, ExpressionsGiveNewArrays) {
  for (const auto& x : test::awkward<float, TypeParam>()) {
    EXPECT_NUMPY(knd::fuse(x * x, x < 1), "[x * x, x < 1]", x);
  }
}

TYPED_TEST(Fuse, ARefusedCallWritesNothing) {
  const auto a = this->whole({4}), b = this->whole({5}), before = knd::copy(a);
  EXPECT_KND_ERROR(shape_error, "knd::fuse: the targets have shapes (4,) and (5,)",
                   this->exchange(a, b, b[0], b[0]));
  EXPECT_KND_ERROR(usage_error, "two targets share", this->exchange(a, knd::flip(a), b[0], b[0]));
  EXPECT_KND_ERROR(usage_error, "temporary", into(knd::copy(a)));
  EXPECT_EQ(a.to_vector(), before.to_vector());
}

}  // namespace
