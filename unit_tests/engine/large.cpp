// Work that is too large for the cache, which the host prefetches and writes in whole lines.
#include <gtest/gtest.h>

#include <knd/array.hpp>

namespace {

using knd::_, knd::index_t, knd::slice;

constexpr index_t rows = 3001, columns = 3003;  // of int: over 32 MiB, and no row is aligned

knd::array<int> counted() {
  return knd::reshape(knd::arange<int>(0, rows * columns), {rows, columns});
}

template <class Expected>
index_t count_wrong(const knd::array<int>& a, Expected expected) {
  const std::vector<int> values = a.to_vector();
  const index_t width = a.shape(1);
  index_t wrong = 0;
  for (index_t i = 0; i < a.size(); ++i) {
    wrong += values[static_cast<std::size_t>(i)] != expected(i / width, i % width) ? 1 : 0;
  }
  return wrong;
}

TEST(Large, AWriteToTheInteriorLeavesTheEdges) {
  const auto a = counted();
  const auto b = knd::full<int>({rows, columns}, -1);
  const slice in(1, -1);
  b(in, in) = a(slice(2, _), in) + a(in, slice(_, -2));
  EXPECT_EQ(0, count_wrong(b, [](index_t i, index_t j) {
              const bool edge = i == 0 || j == 0 || i == rows - 1 || j == columns - 1;
              return edge ? -1 : (2 * i + 1) * columns + 2 * j - 1;
            }));
}

TEST(Large, Transposes) {
  EXPECT_EQ(0, count_wrong(knd::ascontiguousarray(knd::transpose(counted())),
                           [](index_t i, index_t j) { return j * columns + i; }));
}

TEST(Large, PermutationsThatKeepAShortInnerAxis) {
  const auto cells = knd::reshape(counted(), {rows, columns / 3, 3})(slice(_, _, -1), _, _);
  const auto swapped = knd::copy(knd::transpose(cells, {1, 0, 2}), knd::order::c);
  EXPECT_EQ(0, count_wrong(knd::reshape(swapped, {columns / 3, -1}), [](index_t i, index_t j) {
              return (rows - 1 - j / 3) * columns + 3 * i + j % 3;
            }));
}

TEST(Large, RowsShorterThanALine) {
  const auto pairs = knd::reshape(counted(), {-1, 3});
  const knd::array<int> sums = pairs + knd::array<int>{0, 10, 20};
  EXPECT_EQ(0, count_wrong(sums, [](index_t i, index_t j) { return 3 * i + 11 * j; }));
}

TEST(Moves, DenseRunsOfEveryShortLengthAreMovedWhole) {
  const auto bytes = knd::astype<std::uint8_t>(knd::arange(35 * 140)).eval();
  for (index_t run = 1; run <= 140; ++run) {
    const auto cells = knd::reshape(bytes(slice(35 * run)), {5, 7, run});
    const auto swapped = knd::copy(knd::transpose(cells, {1, 0, 2}), knd::order::c);
    const auto expected = [&](index_t i, index_t j) {
      return ((i % 5 * 7 + i / 5) * run + j) % 256;
    };
    ASSERT_EQ(0, count_wrong(knd::astype<int>(knd::reshape(swapped, {35, run})), expected)) << run;
  }
}

TEST(Large, RollsWrapInsideARun) {
  const auto rolled = knd::roll(counted(), {5, -1000}, {0, 1}).eval();
  EXPECT_EQ(0, count_wrong(rolled, [](index_t i, index_t j) {
              return (i + rows - 5) % rows * columns + (j + 1000) % columns;
            }));
}

TEST(Large, OnlyTheFirstOfTwoOutputsIsStreamed) {
  const auto a = counted();
  const auto [up, down] = knd::fuse(a + 1, -a);
  EXPECT_EQ(0, count_wrong(up, [](index_t i, index_t j) { return i * columns + j + 1; }));
  EXPECT_EQ(0, count_wrong(down, [](index_t i, index_t j) { return -i * columns - j; }));
}

TEST(Large, ReductionsKeepTheirPlaceFromRunToRun) {
  const auto a = counted();
  const auto column_sums = knd::sum(a, 0).to_vector();
  for (index_t j = 0; j < columns; ++j) {
    ASSERT_EQ(column_sums[static_cast<std::size_t>(j)], rows * (rows - 1) / 2 * columns + rows * j);
  }
  a(1234, 2345) = -1;
  EXPECT_EQ(knd::argmin(a).item(), 1234 * columns + 2345);
  EXPECT_EQ(knd::argmin(a(_, slice(_, _, -1)), 1).to_vector()[1234], columns - 1 - 2345);
}

TEST(Large, AFewInterleavedSumsKeepTheirTermsApart) {
  const auto a = counted();
  for (const index_t width : {3, 7, 39, 91}) {  // each divides a row
    const auto table = knd::reshape(a, {-1, width});
    const index_t n = table.shape(0);
    const auto sums = knd::sum(table, 0).to_vector();
    const auto inner_sums = knd::sum(table(slice(1, _), slice(1, _)) - 1, 0).to_vector();
    for (index_t j = 0; j < width; ++j) {
      const index_t expected = n * (n - 1) / 2 * width + n * j;
      const auto place = static_cast<std::size_t>(j);
      ASSERT_EQ(sums[place], expected);
      ASSERT_TRUE(j == 0 || inner_sums[place - 1] == expected - j - (n - 1));
    }
  }
}

TEST(Extremes, AreFoundAtEveryPlaceOfARow) {
  const float infinity = std::numeric_limits<float>::infinity();
  for (const index_t length : {31, 32, 33, 77, 2100}) {
    const auto places = knd::arange(length);
    for (const float top : {1.0F, infinity, std::numeric_limits<float>::quiet_NaN()}) {
      const knd::array<float> a =
          knd::where(places(_, knd::newaxis) <= places, knd::full<float>({}, top), -infinity);
      EXPECT_EQ(knd::argmax(a, 1).to_vector(), places.to_vector());
      for (const index_t place : knd::argmax(a(_, slice(_, _, -1)), 1).to_vector())
        ASSERT_EQ(place, 0);
      for (const float x : knd::max(a, 1).to_vector()) {
        ASSERT_TRUE(x == top || (std::isnan(x) && std::isnan(top)));
      }
    }
  }
}

}  // namespace
