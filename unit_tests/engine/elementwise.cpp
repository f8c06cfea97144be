#include <knd/array.hpp>

#include "engine/reference.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::index_t, knd::slice;
using test::plain, test::random_array;

template <class Space>
class Elementwise : public testing::Test {};
TYPED_TEST_SUITE(Elementwise, test::both_engines);

TYPED_TEST(Elementwise, MixesTypesLayoutsAndBroadcasts) {
  for (int n = 0; n < test::case_count(400); ++n) {
    std::mt19937 random(static_cast<unsigned>(n));
    const knd::shape extents = test::random_shape(random, n % 10 == 0 ? 200000 : 5000);
    const auto a = random_array<float, TypeParam>(extents, random);
    const auto b =
        random_array<std::int8_t, TypeParam>(test::random_broadcastable(extents, random), random);
    const auto c =
        random_array<double, TypeParam>(test::random_broadcastable(extents, random), random);
    const auto out = random_array<double, TypeParam>(extents, random);
    const auto as = plain(a);
    const auto bs = plain(b, extents);
    auto expected = plain(c, extents);
    for (std::size_t i = 0; i < as.size(); ++i) expected[i] = expected[i] * bs[i] + as[i];

    out.assign(a + b * c);
    ASSERT_TRUE(plain(out) == expected) << "case " << n << ", shape " << extents;
    ASSERT_TRUE(plain((a + b * c).eval()) == expected) << "case " << n << ", shape " << extents;
  }
}

// Bytes have the longest vectors and the most elements for each device thread.
TYPED_TEST(Elementwise, UpdatesInPlaceAndLeavesTheRestAlone) {
  for (int n = 0; n < test::case_count(300); ++n) {
    std::mt19937 random(static_cast<unsigned>(n));
    knd::shape extents = test::random_shape(random, n % 10 == 0 ? 100000 : 3000);
    if (extents.empty()) continue;
    const auto step =
        random_array<std::uint8_t, TypeParam>(test::random_broadcastable(extents, random), random);
    const auto steps = plain(step, extents);
    const index_t length = extents[extents.size() - 1];
    extents[extents.size() - 1] += 2;
    const auto whole = random_array<std::uint8_t, TypeParam>(extents, random);
    auto expected = plain(whole);
    for (index_t i = 0; i < std::ssize(steps); ++i) {
      expected.begin()[i / length * (length + 2) + i % length + 1] += steps.begin()[i];
    }

    whole(knd::ellipsis, slice(1, -1)) += step;
    ASSERT_TRUE(plain(whole) == expected) << "case " << n << ", shape " << extents;
  }
}

TYPED_TEST(Elementwise, ReadsEveryInputBeforeAnyWrite) {
  for (int n = 0; n < test::case_count(300); ++n) {
    std::mt19937 random(static_cast<unsigned>(n));
    const auto side = static_cast<index_t>(1 + random() % (n % 20 == 0 ? 300 : 20));
    const auto whole = random_array<std::uint8_t, TypeParam>({2 * side + 2, 2 * side + 2}, random);
    const auto range = [&] {
      const auto start = static_cast<index_t>(1 + random() % 2);
      const auto step = static_cast<index_t>(1 + random() % 2);
      const index_t last = start + (side - 1) * step;
      return random() % 3 == 0 ? slice(last, start - 1, -step) : slice(start, last + 1, step);
    };
    const auto part = [&] {
      const auto square = whole(range(), range());
      return random() % 3 == 0 ? knd::transpose(square) : square;
    };
    const auto target = part();
    const auto a = part();
    const auto b = random() % 2 == 0 ? part() : part()[0];
    auto expected = plain(a);
    const auto bs = plain(b, target.shape());
    if (n % 2 == 0) {
      for (std::size_t i = 0; i < bs.size(); ++i) expected[i] += bs[i];
      target.assign(a + b);
    } else {
      expected = bs;
      target.assign(b);
    }
    ASSERT_TRUE(plain(target) == expected) << "case " << n;
  }
}

TYPED_TEST(Elementwise, CountsWithoutMemory) {
  for (int n = 0; n < test::case_count(100); ++n) {
    std::mt19937 random(static_cast<unsigned>(n));
    const knd::shape extents = test::random_shape(random, 20000);
    const knd::shape steps = knd::empty<char, knd::host>(extents).strides();
    const auto out = random_array<index_t, TypeParam>(extents, random);
    std::vector<index_t> expected(static_cast<std::size_t>(out.size()));
    std::iota(expected.begin(), expected.end(), -5);

    out.assign(knd::detail::counting<TypeParam>(extents, steps, -5, "test"));
    ASSERT_TRUE(plain(out) == expected) << "case " << n << ", shape " << extents;
  }
}

TYPED_TEST(Elementwise, ReachesAcrossMoreThan32Bits) {
  knd::detail::poison_new_arrays(false);  // so that most pages are never touched
  const auto huge = knd::empty<std::uint8_t, TypeParam>({5, index_t{1} << 30});
  knd::detail::poison_new_arrays(true);
  const auto sparse = huge(slice(_, _, -1), slice(3, _, 1 << 28));
  const auto values = test::sample<std::uint8_t, TypeParam>({5, 4});
  sparse.assign(values);
  sparse += values;
  EXPECT_EQ(sparse.to_vector(), (values + values).to_vector());
  EXPECT_EQ(knd::sum(sparse, 0).to_vector(), knd::sum((values + values).eval(), 0).to_vector());
  EXPECT_EQ(knd::sum(sparse).item(), 2 * knd::sum(values).item());
}

}  // namespace
