#include <knd/expr/operators.hpp>
#include <knd/ops/creation.hpp>
#include <knd/ops/reshape.hpp>
#include <knd/ops/sorting.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::slice, knd::index_t;
using complex64 = Kokkos::complex<float>;
using complex128 = Kokkos::complex<double>;

template <class Space>
struct Sorting : testing::Test {};
TYPED_TEST_SUITE(Sorting, test::both_engines);

template <class T, class Space>
void expect_sorts(const knd::array<T, Space>& x, int axis = -1) {
  EXPECT_NUMPY(knd::sort(x, axis), "np.sort(x, axis)", x, axis);
  EXPECT_NUMPY(knd::argsort(x, axis), "np.argsort(x, axis, kind='stable')", x, axis);
}

template <class T, class Space>
void expect_type_sorts() {
  for (const knd::shape& extents : {knd::shape{2500}, {37, 11}}) {
    expect_sorts(test::sample<T, Space>(extents, test::values::special));
  }
}

TYPED_TEST(Sorting, TakesEveryAxisOfAwkwardArrays) {
  for (const auto& x : test::awkward<float, TypeParam>()) {
    for (int axis = -x.ndim() - 1; axis <= x.ndim(); ++axis) expect_sorts(x, axis);
  }
}

TYPED_TEST(Sorting, TakesEveryType) {
  []<class... T>(std::tuple<T...> /*unused*/) {
    (expect_type_sorts<T, TypeParam>(), ...);
  }(std::tuple<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
               std::uint32_t, std::int64_t, std::uint64_t, float, double, complex64, complex128>());
}

TYPED_TEST(Sorting, TakesRowsOnEitherSideOfEachMethodsLimit) {
  for (const int length :
       {1, 2, 3, 5, 16, 17, 49, 100, 512, 513, 1025, 2047, 2048, 2049, 4097, 9000}) {
    expect_sorts(test::sample<float, TypeParam>({length < 600 ? 19 : 3, length}));
  }
  expect_sorts(test::sample<double, TypeParam>({3000, 3}, test::values::special));
}

TYPED_TEST(Sorting, SharesALongRowAmongThreads) {
  expect_sorts(test::sample<float, TypeParam>({70001}, test::values::special));
  expect_sorts(test::sample<double, TypeParam>({33000, 3}, test::values::special), 0);
  expect_sorts(test::numpy<std::int16_t, TypeParam>("rng.integers(-2**15, 2**15, 70001)"));
}

TEST(Sort, TakesSeveralVeryLongRows) {
  constexpr index_t length = (1 << 20) + 1;
  const auto steps = knd::reshape(knd::arange<index_t>(2 * length), {2, length});
  const auto x = knd::astype<float>(steps * 7919 % (length + 2));
  const auto some = slice(_, _, 257);
  const std::string source =
      "n = 2**20 + 1; s = np.arange(2 * n).reshape(2, n); "
      "x = (s * 7919 % (n + 2)).astype('f'); ";
  EXPECT_NUMPY(knd::sort(x)(_, some), source + "np.sort(x)[:, ::257]");
  EXPECT_NUMPY(knd::argsort(x)(_, some), source + "np.argsort(x)[:, ::257]");
}

TYPED_TEST(Sorting, TellsApartKeysThatDifferOnlyInTheirLastBits) {
  expect_sorts(test::numpy<std::int64_t, TypeParam>(
      "rng.integers(-2, 2, 70001) * 2**62 + rng.integers(0, 5000, 70001)"));
}

TYPED_TEST(Sorting, KeepsEqualKeysInOrder) {
  const auto equal = knd::full<double, TypeParam>({70001}, 2.5);
  EXPECT_NUMPY(knd::sort(equal), "np.full(70001, 2.5)");
  EXPECT_NUMPY(knd::argsort(equal), "np.arange(70001)");
  expect_sorts(knd::array<float, TypeParam>{0.F, -0.F, 0.F, -0.F});
}

TYPED_TEST(Sorting, PutsNanOfEitherSignLastAndKeepsEveryBit) {
  const auto x = test::numpy<double, TypeParam>("[3, nan, 1, -nan, inf, 2, -0.0]");
  expect_sorts(x);
  const std::vector<double> sorted = knd::sort(x).to_vector();
  EXPECT_TRUE(std::signbit(sorted[0]));
  EXPECT_NE(std::signbit(sorted[5]), std::signbit(sorted[6]));
  expect_sorts(test::numpy<float, TypeParam>("rng.choice([nan, -nan, -inf, 1], 70001)"));
  expect_sorts(test::numpy<std::int64_t, TypeParam>("[7, -2**63, 2**63-1, -1]"));
}

TYPED_TEST(Sorting, TakesStridedViewsAndLeavesThemAlone) {
  const auto x = test::sample<int, TypeParam>({6, 7, 8});
  const auto before = x.to_vector();
  for (const auto& view : test::layouts(x)) {
    for (int axis = 0; axis < 3; ++axis) expect_sorts(view(slice(_, _, -2), _, slice(1, 7)), axis);
  }
  EXPECT_EQ(knd::sort(x, 0).strides(), x.strides());
  EXPECT_EQ(x.to_vector(), before);
}

TEST(Sort, TakesAnExpression) {
  const auto x = test::sample<float>({5, 9});
  EXPECT_NUMPY(knd::sort(knd::astype<int>(x)), "np.sort(x.astype(np.int32))", x);
}

TEST(Sort, ThrowsWhenItsWorkspaceCannotBeAllocated) {
  const auto one = knd::ones<float>({1});
  const knd::array<float> vast(knd::detail::broadcast(one.untyped(), {index_t{1} << 50}, "test"));
  EXPECT_KND_ERROR(memory_error, "knd::sort", knd::sort(vast));
  EXPECT_KND_ERROR(index_error, "knd::argsort", knd::argsort(one, 1));
  EXPECT_NUMPY(knd::sort(one), "one", one);
}

}  // namespace
