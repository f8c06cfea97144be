#include <knd/expr/operators.hpp>
#include <knd/ops/add_at.hpp>
#include <knd/ops/copy.hpp>
#include <knd/ops/creation.hpp>
#include <knd/ops/reshape.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::slice, knd::index_t, knd::mode;
constexpr auto whole = test::values::whole;  // floats whose sums are exact in any order

template <class Space>
struct AddAt : testing::Test {};
TYPED_TEST_SUITE(AddAt, test::both_engines);

template <class Array, class Indices, class Values>
void expect_adds(const Array& a, const Indices& i, const Values& v) {
  for (const bool any_order : {false, true}) {
    EXPECT_NUMPY((knd::add_at(a, i, v, knd::unordered_t(any_order)), a), "np.add.at(a, i, v); a", a,
                 i, v);
  }
}

template <class Space>
knd::array<index_t, Space> indices(index_t extent, const std::string& shape) {
  const std::string bound = std::to_string(extent);
  return test::numpy<index_t, Space>("rng.integers(-" + bound + ", " + bound + ", " + shape + ")");
}

TYPED_TEST(AddAt, AddsOnceForEachRepeat) {
  const auto a = knd::zeros<double, TypeParam>({2});
  knd::add_at(a, knd::list{1, 1, 0, 1}, 1);
  EXPECT_NUMPY(a, "np.array([1., 3.])");
  const auto ones = knd::ones<index_t, TypeParam>({1000000});
  knd::add_at(a, ones, 1);
  knd::add_at(a, ones, 2, knd::unordered);
  EXPECT_NUMPY(a, "np.array([1., 3000003.])");
}

TYPED_TEST(AddAt, TakesSizesOnEitherSideOfEachMethodsLimit) {
  for (const int count : {1, 16, 17, 256, 257, 4097, 70001}) {
    for (const int extent : {1, 5, 9000}) {
      expect_adds(test::sample<float, TypeParam>({extent}, whole),
                  indices<TypeParam>(extent, std::to_string(count)),
                  test::sample<float, TypeParam>({count}, whole, 2));
    }
  }
  for (const int extent : {3, 700}) {
    expect_adds(test::sample<float, TypeParam>({extent, 33}, whole),
                indices<TypeParam>(extent, "1500"),
                test::sample<float, TypeParam>({1500, 33}, whole, 2));
  }
}

template <class T, class Space>
void expect_type_adds() {
  const auto which = std::is_integral_v<T> ? test::values::special : whole;
  for (const int count : {9, 500}) {
    const auto i = indices<Space>(7, std::to_string(count));
    const auto a = test::sample<T, Space>({7}, which);
    expect_adds(a, i, test::sample<T, Space>({count}, which, 2));
    expect_adds(a, i, test::sample<T, Space>({}, which, 3));
  }
}

TYPED_TEST(AddAt, TakesEveryWidthOfType) {
  []<class... T>(std::tuple<T...> /*unused*/) {
    (expect_type_adds<T, TypeParam>(), ...);
  }(std::tuple<bool, std::int8_t, std::uint16_t, std::int32_t, std::int64_t, double,
               Kokkos::complex<float>>());
}

TYPED_TEST(AddAt, TakesAwkwardTargetsIndicesAndValues) {
  for (const auto& a : test::layouts(test::sample<float, TypeParam>({10, 3, 4}, whole))) {
    for (const auto& i : test::awkward<int, TypeParam>(test::values::ordinary)) {
      expect_adds(a, i, test::sample<float, TypeParam>({3, 1}, whole));
    }
    const auto i = indices<TypeParam>(10, "(5, 2)");
    for (const auto& v : test::layouts(test::sample<float, TypeParam>({5, 2, 3, 4}, whole))) {
      expect_adds(a, i, v);
    }
  }
  expect_adds(knd::zeros<float, TypeParam>({4}), knd::array<index_t, TypeParam>{0, 1, 1, 2, 2},
              test::numpy<float, TypeParam>("[nan, inf, -inf, inf, 1]"));
}

TYPED_TEST(AddAt, TakesTheIndicesOfSeveralAxes) {
  const auto i = indices<TypeParam>(4, "(300, 1)");
  const auto j = indices<TypeParam>(5, "3");
  for (const auto& a : test::layouts(test::sample<float, TypeParam>({4, 6, 5}, whole))) {
    EXPECT_NUMPY((knd::add_at(a, std::tuple(i, _, j), 2, knd::unordered), a),
                 "np.add.at(a, (i, slice(None), j), 2); a", a, i, j);
    EXPECT_NUMPY((knd::add_at(a, std::tuple(_, i), 3), a), "np.add.at(a, (slice(None), i), 3); a",
                 a, i);
  }
}

TYPED_TEST(AddAt, WrapsOrClips) {
  const auto a = knd::zeros<int, TypeParam>({6});
  const auto i = test::sample<index_t, TypeParam>({400}, test::values::special);
  EXPECT_NUMPY((knd::add_at(a, i, 1, mode::wrap), a), "np.add.at(a, i % 6, 1); a", a, i);
  EXPECT_NUMPY((knd::add_at(a, i, 1, mode::clip), a), "np.add.at(a, i.clip(0, 5), 1); a", a, i);
}

TYPED_TEST(AddAt, GivesTheSameBitsEveryTime) {
  const auto i = indices<TypeParam>(50, "100000");
  const auto v = test::sample<float, TypeParam>({100000});
  const auto sums = [&] {
    const auto a = knd::zeros<float, TypeParam>({50});
    knd::add_at(a, i, v);
    return a;
  };
  EXPECT_NUMPY_NEAR(64, sums(), "np.bincount(i % 50, v).astype('f')", i, v);
  const std::vector<float> first = sums().to_vector();
  for (int run = 0; run < 3; ++run) EXPECT_EQ(sums().to_vector(), first);
}

TYPED_TEST(AddAt, ReadsItsInputsBeforeItWrites) {
  const auto a = test::numpy<index_t, TypeParam>("rng.integers(0, 300, 300)");
  EXPECT_NUMPY((knd::add_at(a, a, a), a), "np.add.at(a, a.copy(), a.copy()); a", a);
}

TEST(AddAt, WritesNothingWhenItThrows) {
  const auto a = knd::zeros<float>({3});
  const knd::array<index_t> i{0, 3};
  EXPECT_KND_ERROR(index_error, "knd::add_at: index 3", knd::add_at(a, i, 1));
  EXPECT_KND_ERROR(shape_error, "knd::add_at", knd::add_at(a, i, a, mode::clip));
  EXPECT_KND_ERROR(index_error, "knd::add_at", knd::add_at(a(slice(0, 0)), i, 1, mode::wrap));
  EXPECT_KND_ERROR(usage_error, "broadcast", knd::add_at(knd::broadcast_to(a, {4, 3}), i, 1));
  EXPECT_KND_ERROR(usage_error, "temporary", knd::add_at(knd::copy(a), i, 1, mode::clip));
  EXPECT_NUMPY(a, "np.zeros(3, 'f')");
}

TEST(AddAt, MakesAnEarlierExpressionStale) {
  const auto a = knd::zeros<float>({3});
  const auto before = -a;
  knd::add_at(a, 1, 1);
  EXPECT_KND_ERROR(usage_error, "eval", before.eval());
}

}  // namespace
