// Inputs that array libraries have got wrong. Those of indices, long sums, FFTs, files, random
// numbers, products, instances, DLPack and Kokkos' lifetime are with the tests of their topics.
#include <gmock/gmock.h>

#include <knd/array.hpp>

namespace {

using knd::_, knd::index_t, knd::slice;
using testing::Each, testing::ElementsAre, testing::IsNan;
using array = knd::array<float>;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float inf = std::numeric_limits<float>::infinity();

array counted(const knd::shape& extents) {
  return knd::reshape(knd::arange<float>(knd::detail::element_count(extents, "test")), extents);
}

TEST(KnownCases, AMatrixLessItsOwnTranspose) {
  for (const index_t n : {6, 1000}) {
    const array a = counted({n, n});
    a -= knd::transpose(a);
    const std::vector<float> values = a.to_vector();
    for (index_t i = 0; i < n * n; ++i) ASSERT_EQ(values.begin()[i], (i / n - i % n) * (n - 1));
  }
}

auto square_plus_itself() {
  const array t = counted({4});
  return t * t + t;
}

TEST(KnownCases, ANestedExpressionOutlivesTheFunctionThatMadeIt) {
  const auto e = square_plus_itself();
  const array junk = knd::full<float>({4}, 99);  // would take t's memory, if that were free
  EXPECT_THAT(e.to_vector(), ElementsAre(0, 2, 6, 12));
}

TEST(KnownCases, BytesAndBoolsWidenBeforeTheyOverflow) {
  const auto bytes = knd::full<std::uint8_t>({3}, 200);
  static_assert(std::is_same_v<decltype(knd::sum(bytes).item()), std::uint64_t>);
  EXPECT_EQ(knd::sum(bytes).item(), 600);
  EXPECT_EQ(knd::prod(bytes).item(), 8'000'000);
  EXPECT_THAT(knd::cumsum(bytes).to_vector(), ElementsAre(200, 400, 600));

  const auto truths = knd::ones<bool>({300});
  static_assert(std::is_same_v<decltype(knd::prod(truths).item()), std::int64_t>);
  EXPECT_EQ(knd::sum(truths).item(), 300);
  EXPECT_EQ(knd::prod(truths).item(), 1);
  EXPECT_EQ(knd::cumsum(truths).to_vector().back(), 300);
}

TEST(KnownCases, NegativeStridesAndSingleColumnsCrossSpaces) {
  const auto on_host = knd::to_host(counted({4, 2})(slice(_, _, -2)));
  EXPECT_THAT(on_host.to_vector(), ElementsAre(6, 7, 2, 3));
  EXPECT_THAT(knd::to_device(on_host(slice(_, _, -1))).to_vector(), ElementsAre(2, 3, 6, 7));
  const array column = counted({3, 4})(_, slice(1, 2));
  EXPECT_THAT(knd::copy(column).to_vector(), ElementsAre(1, 5, 9));
  EXPECT_THAT(knd::to_host(column).to_vector(), ElementsAre(1, 5, 9));
}

TEST(KnownCases, EmptyArraysAndThoseOfNoAxes) {
  const array e = knd::zeros<float>({0, 3});
  EXPECT_EQ(knd::mean(e, 1).shape(), knd::shape(0));
  EXPECT_THAT(knd::sum(e, 0).to_vector(), ElementsAre(0, 0, 0));
  EXPECT_THAT(knd::mean(e, 0).to_vector(), ElementsAre(IsNan(), IsNan(), IsNan()));
  EXPECT_EQ(knd::cumsum(e).shape(), knd::shape(0));
  EXPECT_EQ(counted({9})(slice(5, 2, 2)).shape(), knd::shape(0));

  const array z = knd::full<float>({}, 2.5);
  EXPECT_EQ(std::tuple(knd::sum(z).item(), knd::max(z).item(), knd::argmax(z).item(), z.size()),
            std::tuple(2.5F, 2.5F, index_t{0}, index_t{1}));
  EXPECT_THAT(knd::sum(counted({3}), {}).to_vector(), ElementsAre(0, 1, 2));
}

TEST(KnownCases, AReductionBroadcastsIntoARow) {
  const auto o = knd::zeros<index_t>({1, 3});
  o(knd::ellipsis) = knd::sum(counted({2, 3}) > 1, 0);
  EXPECT_THAT(o.to_vector(), ElementsAre(1, 1, 2));
}

TEST(KnownCases, OperandsThatAreDenseInOtherOrders) {
  const array a = counted({2, 3});
  EXPECT_THAT((a - knd::asfortranarray(a)).to_vector(), Each(0));
}

TEST(KnownCases, NanWinsWhereverItLies) {
  for (const index_t n : {4, 300000}) {
    for (const index_t at : {index_t{0}, n / 2, n - 1}) {
      const array a = counted({n});
      a(at) = a(n - 1) = nan;
      EXPECT_THAT((std::array{knd::max(a).item(), knd::min(a).item()}), Each(IsNan()));
      EXPECT_THAT((std::array{knd::argmax(a).item(), knd::argmin(a).item()}), Each(at));
    }
  }
}

TEST(KnownCases, EveryValueIsTheIdentity) {
  const array high = knd::full<float>({3}, inf), low = knd::full<float>({3}, -inf);
  EXPECT_THAT((std::array{knd::min(high).item(), knd::max(low).item()}), ElementsAre(inf, -inf));
  EXPECT_THAT((std::array{knd::argmin(high).item(), knd::argmax(low).item()}), Each(0));
}

TEST(KnownCases, SortsTakeExtremesAndNanOfEitherSign) {
  EXPECT_THAT(knd::sort(knd::array<index_t>{7, INT64_MIN, INT64_MAX, -1}).to_vector(),
              ElementsAre(INT64_MIN, -1, 7, INT64_MAX));
  const array a{3, nan, 1, -nan, inf, 2};
  EXPECT_THAT(knd::sort(a).to_vector(), ElementsAre(1, 2, 3, inf, IsNan(), IsNan()));
  EXPECT_THAT(knd::argsort(a).to_vector(), ElementsAre(2, 5, 0, 4, 1, 3));
}

TEST(KnownCases, AMillionAdditionsToOneElement) {
  const array c = knd::zeros<float>({2});
  knd::add_at(c, knd::list{1, 1, 0, 1}, 1);
  EXPECT_THAT(c.to_vector(), ElementsAre(1, 3));
  knd::add_at(c, knd::ones<index_t>({1000000}), 1);
  EXPECT_THAT(c.to_vector(), ElementsAre(1, 1000003));
}

}  // namespace
