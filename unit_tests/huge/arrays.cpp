// Arrays past 2^31 and past 2^32 elements. These need 14 GiB, so they run only with
// --gtest_also_run_disabled_tests.
#include <gmock/gmock.h>

#include <knd/array.hpp>
#include <knd/linalg.hpp>

namespace {

using knd::_, knd::index_t, knd::slice;
using testing::ElementsAre;
using byte_array = knd::array<std::uint8_t>;

/// All ones, but for a 7 just before the end.
class DISABLED_Huge : public testing::TestWithParam<index_t> {
 protected:
  void SetUp() override {
    knd::detail::poison_new_arrays(false);
    knd::pool::limit_cache(0);
    bytes = knd::ones<std::uint8_t>({count});
    bytes(marked) = 7;
    square = knd::reshape(bytes, {side, side});
  }
  void TearDown() override {
    bytes = square = byte_array();
    knd::pool::limit_cache(std::nullopt);
    knd::detail::poison_new_arrays(true);
  }

  /// That it is all ones, but for a 7 at this place in C order.
  void expect_marked_at(const byte_array& a, index_t place) const {
    EXPECT_EQ(knd::argmax(a).item(), place);
    EXPECT_EQ(knd::sum(a).item(), a.size() + 6);
  }

  const index_t side = GetParam(), count = side * side, marked = count - 2;
  byte_array bytes, square;
};

INSTANTIATE_TEST_SUITE_P(Side, DISABLED_Huge, testing::Values(46343, 65539),
                         testing::PrintToStringParamName());

TEST_P(DISABLED_Huge, Elementwise) {
  const byte_array both = bytes + knd::flip(bytes);
  EXPECT_THAT(both(slice(_, 3)).to_vector(), ElementsAre(2, 8, 2));
  EXPECT_THAT(both(slice(-3, _)).to_vector(), ElementsAre(2, 8, 2));
  EXPECT_EQ(knd::sum(both).item(), 2 * count + 12);
}

TEST_P(DISABLED_Huge, ReductionsOfAll) {
  expect_marked_at(bytes, marked);
  const auto n = static_cast<double>(count);
  EXPECT_EQ(knd::max(bytes).item(), 7);
  EXPECT_EQ(knd::prod(bytes).item(), 7);
  EXPECT_EQ(knd::count_nonzero(bytes).item(), count);
  EXPECT_DOUBLE_EQ(knd::mean(bytes).item(), 1 + 6 / n);
  EXPECT_NEAR(knd::var(bytes).item(), 36 / n * (1 - 1 / n), 1e-12 / n);
  EXPECT_DOUBLE_EQ(knd::norm(bytes).item(), std::sqrt(n + 48));
  EXPECT_NEAR(knd::logsumexp(bytes).item(), 1 + std::log(n), 1e-5);
  EXPECT_EQ(knd::dot(bytes, bytes).item(), (count + 48) % 256);
  bytes(marked) = 0;
  EXPECT_EQ(knd::argmin(bytes).item(), marked);
  EXPECT_FALSE(knd::all(bytes).item());
}

TEST_P(DISABLED_Huge, ReductionsAlongAnAxis) {
  EXPECT_THAT(knd::sum(square, 0)(slice(-2, _)).to_vector(), ElementsAre(side + 6, side));
  EXPECT_THAT(knd::sum(square, 1)(slice(-2, _)).to_vector(), ElementsAre(side, side + 6));
  EXPECT_THAT(knd::argmax(square, 0)(slice(-2, _)).to_vector(), ElementsAre(side - 1, 0));
  expect_marked_at(knd::max(knd::sliding_window_view(bytes(slice(-1)), 2), 1), marked - 1);
}

TEST_P(DISABLED_Huge, Copies) {
  expect_marked_at(knd::ascontiguousarray(knd::transpose(square)), (side - 2) * side + side - 1);
  expect_marked_at(knd::concatenate({bytes(slice(9, _)), bytes(slice(5))}), marked - 9);
  expect_marked_at(knd::roll(bytes, -5, 0), marked - 5);
  const auto on_host = knd::to_host(bytes);
  bytes.assign(0);
  bytes.assign(on_host);
  expect_marked_at(bytes, marked);
}

TEST_P(DISABLED_Huge, Indices) {
  EXPECT_THAT(bytes(knd::list{marked, marked - 1}).to_vector(), ElementsAre(7, 1));
  const auto backwards = knd::flip(knd::arange(side));
  const byte_array flipped = square(backwards);
  expect_marked_at(flipped, side - 2);
  square(backwards) = square;
  expect_marked_at(square, side - 2);
  bytes(knd::list{side - 2, count - 1}) = {1, 4};
  knd::add_at(bytes, knd::list{count - 1, count - 1, count - 1}, 1);
  expect_marked_at(bytes, count - 1);
  EXPECT_EQ(knd::bincount(bytes)(1), count - 1);
}

TEST_P(DISABLED_Huge, Masks) {
  EXPECT_THAT(knd::flatnonzero(bytes > 1).to_vector(), ElementsAre(marked));
  bytes(0) = 0;
  expect_marked_at(bytes(bytes > 0), marked - 1);
  bytes(bytes > 1) = 2;
  EXPECT_EQ(knd::sum(bytes).item(), count);
}

// The totals of cumsum would take 8 bytes each. These keep their last byte.
struct low_byte_sum {
  using input = std::uint8_t;
  using result = std::uint8_t;
  using state = std::uint32_t;
  KOKKOS_FUNCTION state identity() const { return 0; }
  KOKKOS_FUNCTION void absorb(state& s, input x, index_t /*position*/) const { s += x; }
  KOKKOS_FUNCTION void merge(state& s, state t) const { s += t; }
  KOKKOS_FUNCTION result finish(state s, index_t /*count*/) const { return static_cast<result>(s); }
};

TEST_P(DISABLED_Huge, Scans) {
  const auto last_totals = [](const byte_array& a, index_t axis) {
    const byte_array totals(knd::detail::scan_with<knd::device, low_byte_sum>(
        "scan", "scan", a.node(), knd::detail::reads_of("scan", a), axis));
    return knd::ravel(totals)(slice(-3, _)).to_vector();
  };
  EXPECT_THAT(last_totals(bytes, 0),
              ElementsAre((count - 2) % 256, (count + 5) % 256, (count + 6) % 256));
  EXPECT_THAT(last_totals(square, 0), ElementsAre(side % 256, (side + 6) % 256, side % 256));
  if (count > index_t{1} << 32) return;
  EXPECT_EQ(knd::cumsum(knd::astype<float>(bytes))(-1).item(), static_cast<float>(count + 6));
}

}  // namespace
