#include <knd/array.hpp>

#include "engine/reference.hpp"
#include "support/spaces.hpp"

namespace {

using knd::index_t;
using test::plain, test::random_array;

template <class Space>
class Reduce : public testing::Test {};
TYPED_TEST_SUITE(Reduce, test::both_engines);

struct reduction_case {
  explicit reduction_case(int n)
      : random(static_cast<unsigned>(n)),
        extents(test::random_shape(random, n % 8 == 0 ? 300000 : 6000)) {
    for (int axis = 0; axis < extents.size(); ++axis) {
      if (random() % 2 == 0) {
        axes.push_back(axis);
      } else {
        outputs *= static_cast<std::size_t>(extents[axis]);
      }
    }
    places = test::reduction_places(extents, axes);
  }

  std::mt19937 random;
  knd::shape extents;
  std::vector<int> axes;
  std::size_t outputs = 1;
  std::vector<test::reduction_place> places;
};

TYPED_TEST(Reduce, SumsArraysAndExpressionsOverAnyAxes) {
  for (int n = 0; n < test::case_count(400); ++n) {
    reduction_case c(n);
    const auto a = random_array<float, TypeParam>(c.extents, c.random);
    const auto b = random_array<std::int8_t, TypeParam>(
        test::random_broadcastable(c.extents, c.random), c.random);
    const auto as = plain(a);
    const auto bs = plain(b, c.extents);
    std::vector<float> sums(c.outputs);
    std::vector<float> products(c.outputs);
    for (std::size_t i = 0; i < as.size(); ++i) {
      sums[c.places[i].output] += as[i];
      products[c.places[i].output] += as[i] * static_cast<float>(bs[i]);
    }
    ASSERT_TRUE(plain(knd::sum(a, c.axes)) == sums) << "case " << n << ", " << c.extents;
    ASSERT_TRUE(plain(knd::sum(a * b, c.axes, knd::keepdims)) == products) << "case " << n;
  }
}

TYPED_TEST(Reduce, GivesTiesToTheFirstPosition) {
  for (int n = 0; n < test::case_count(400); ++n) {
    reduction_case c(n);
    if (c.places.empty()) continue;
    const auto a = random_array<float, TypeParam>(c.extents, c.random);
    const auto as = plain(a);
    std::vector<float> best(c.outputs, -100);
    std::vector<index_t> expected(c.outputs);
    for (std::size_t i = 0; i < as.size(); ++i) {
      const auto [output, term] = c.places[i];
      if (as[i] <= best[output]) continue;
      best[output] = as[i];
      expected[output] = term;
    }
    ASSERT_TRUE(plain(knd::argmax(a, c.axes)) == expected) << "case " << n << ", " << c.extents;
    ASSERT_TRUE(plain(knd::argmin(-a, c.axes)) == expected) << "case " << n;
  }
}

struct moments {
  double of[9];
  bool operator==(const moments&) const = default;
};

struct to_moments {
  KOKKOS_FUNCTION moments operator()(float x) const { return {{1, x, 0, 0, 0, 0, 0, 0, x * x}}; }
};

struct add_moments {
  KOKKOS_FUNCTION moments operator()(moments a, const moments& b) const {
    for (int k = 0; k < 9; ++k) a.of[k] += b.of[k];
    return a;
  }
};

TYPED_TEST(Reduce, FoldsLargeStructsAndTheInitialValueOnce) {
  for (int n = 0; n < test::case_count(100); ++n) {
    reduction_case c(n);
    const auto a = random_array<float, TypeParam>(c.extents, c.random);
    const auto as = plain(a);
    const moments initial{{1000}};
    std::vector<moments> expected(c.outputs, initial);
    for (std::size_t i = 0; i < as.size(); ++i) {
      moments& total = expected[c.places[i].output];
      total = add_moments{}(total, to_moments{}(as[i]));
    }
    const auto actual = knd::reduce(knd::map(to_moments{}, a), add_moments{}, initial, c.axes);
    ASSERT_TRUE(plain(actual) == expected) << "case " << n << ", " << c.extents;
  }
}

TYPED_TEST(Reduce, FindsANanInAnyBlock) {
  const auto a = knd::zeros<float, TypeParam>(300000);
  for (const index_t at : {299999, 150000, 4097, 0}) {
    a(at) = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(knd::argmax(a).item(), at);
    EXPECT_TRUE(std::isnan(knd::min(a).item()));
  }
}

TYPED_TEST(Reduce, FindsTheFirstExtremeOfALongRowFromEitherEnd) {
  for (const float extreme : {1.0F, std::numeric_limits<float>::quiet_NaN()}) {
    const auto a = knd::zeros<float, TypeParam>(5000);
    for (const index_t at : {1023, 1024, 3000, 4095, 4096}) a(at) = extreme;
    EXPECT_EQ(knd::argmax(a).item(), 1023);
    EXPECT_EQ(knd::argmax(knd::flip(a)).item(), 4999 - 4096);
  }
}

TYPED_TEST(Reduce, FindsTheFirstExtremeOfEachColumnFromEitherEnd) {
  constexpr index_t rows = 150;
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  for (const index_t columns : {3, 16, 37, 1100}) {
    // Column j peaks twice. Every third column also has two NaNs, the first of them in row 0.
    std::vector<float> values(static_cast<std::size_t>(rows * columns));
    std::vector<index_t> first, last, first_number;
    for (index_t j = 0; j < columns; ++j) {
      const auto set = [&](index_t i, float x) {
        values[static_cast<std::size_t>(i * columns + j)] = x;
      };
      const index_t early = 1 + j % 70, late = early + 1 + j % 77;
      set(early, 1), set(late, 1);
      const bool has_nans = j % 3 == 0;
      if (has_nans) set(0, nan), set(rows - 2, nan);
      first.push_back(has_nans ? 0 : early);
      last.push_back(has_nans ? 1 : rows - 1 - late);
      first_number.push_back(early);
    }
    const auto a = knd::empty<float, TypeParam>({rows, columns});
    a.assign(knd::reshape(knd::asarray(values), a.shape()));
    EXPECT_EQ(plain(knd::argmax(a, 0)), first) << columns;
    EXPECT_EQ(plain(knd::argmax(knd::flip(a, 0), 0)), last) << columns;
    EXPECT_EQ(plain(knd::argmin(-knd::flip(a, 0), 0)), last) << columns;
    EXPECT_EQ(plain(knd::nanargmax(a, 0)), first_number) << columns;
    EXPECT_EQ(knd::count_nonzero(knd::isnan(knd::max(a, 0))).item(), (columns + 2) / 3);
  }
}

template <class T>
void expect_exact_sums_of(T value) {
  for (const index_t length : {63, 64, 8192 + 31, 16384, 16384 + 64, 100'003}) {
    const auto a = knd::full<T, knd::host>(knd::shape(length), value);
    EXPECT_EQ(static_cast<index_t>(knd::sum(a).item()), length * value) << length;
    EXPECT_EQ(knd::mean(a).item(), value) << length;
  }
}

TEST(HostReduce, SumsSmallIntegersAtTheEndsOfTheirRanges) {
  expect_exact_sums_of(true);
  expect_exact_sums_of<std::int8_t>(-128);
  expect_exact_sums_of<std::int8_t>(127);
  expect_exact_sums_of<std::uint8_t>(255);
  expect_exact_sums_of<std::int16_t>(-32768);
  expect_exact_sums_of<std::uint16_t>(65535);
}

TYPED_TEST(Reduce, GivesASplitSumTheSameBitsEachTimeAndOnAnyInstance) {
  const auto a = test::sample<double, TypeParam>({3, 400'001});
  const auto first = plain(knd::sum(a, 1));
  for (int again = 0; again < 20; ++again) ASSERT_EQ(plain(knd::sum(a, 1)), first);
  const auto scope = knd::on(
      Kokkos::Experimental::partition_space(Kokkos::DefaultExecutionSpace(), std::vector{1})[0]);
  EXPECT_EQ(plain(knd::sum(a, 1)), first);
}

TYPED_TEST(Reduce, JoinsManySplitsOfManyOutputs) {
  const auto a = test::sample<float, TypeParam>({3000, 1001}, test::values::whole);
  const auto as = plain(a);
  std::vector<float> expected(1001);
  for (std::size_t i = 0; i < as.size(); ++i) expected[i % 1001] += as[i];
  EXPECT_TRUE(plain(knd::sum(a, 0)) == expected);
}

#ifdef KOKKOS_ENABLE_OPENMP
// Inside a parallel region, knd runs on the calling thread alone.
TEST(HostReduce, GivesTheSameBitsOnOneThreadAsOnAll) {
  const auto a = test::sample<double, knd::host>({70, 90, 110});
  for (const knd::axes& over : {knd::axes::all(), knd::axes(0), knd::axes(0, 2), knd::axes(2)}) {
    std::vector<double> alone;
#pragma omp parallel num_threads(1)
    alone = knd::sum(a, over).to_vector();
    EXPECT_EQ(knd::sum(a, over).to_vector(), alone);
  }
}
#endif

}  // namespace
