// Arrays past 2^32 elements. These need 14 GiB, so they run only with
// --gtest_also_run_disabled_tests.
#include <gmock/gmock.h>

#include <knd/array.hpp>

namespace {

using knd::_, knd::index_t, knd::slice;
using testing::ElementsAre;

constexpr index_t side = 65537, count = side * side, marked = count - 2;

class DISABLED_Huge : public testing::Test {
 protected:
  void SetUp() override {
    knd::detail::poison_new_arrays(false);
    bytes = knd::ones<std::uint8_t>({count});
    bytes(marked) = 7;
  }
  void TearDown() override {
    bytes = knd::array<std::uint8_t>();
    knd::pool::empty_cache();
    knd::detail::poison_new_arrays(true);
  }

  knd::array<std::uint8_t> bytes;
};

TEST_F(DISABLED_Huge, Elementwise) {
  const knd::array<std::uint8_t> both = bytes + knd::flip(bytes);
  EXPECT_THAT(both(slice(_, 3)).to_vector(), ElementsAre(2, 8, 2));
  EXPECT_THAT(both(slice(-3, _)).to_vector(), ElementsAre(2, 8, 2));
  EXPECT_EQ(knd::sum(both).item(), 2 * count + 12);
}

TEST_F(DISABLED_Huge, Reductions) {
  const auto square = knd::reshape(bytes, {side, side});
  EXPECT_EQ(knd::argmax(bytes).item(), marked);
  EXPECT_THAT(knd::sum(square, 0)(slice(-2, _)).to_vector(), ElementsAre(side + 6, side));
  EXPECT_THAT(knd::sum(square, 1)(slice(-2, _)).to_vector(), ElementsAre(side, side + 6));
}

TEST_F(DISABLED_Huge, Transpose) {
  const auto turned = knd::ascontiguousarray(knd::transpose(knd::reshape(bytes, {side, side})));
  EXPECT_EQ(knd::argmax(turned).item(), (side - 2) * side + side - 1);
  EXPECT_EQ(knd::sum(turned).item(), count + 6);
}

TEST_F(DISABLED_Huge, Indexing) {
  EXPECT_THAT(knd::flatnonzero(bytes > 1).to_vector(), ElementsAre(marked));
  EXPECT_THAT(bytes(knd::list{marked, marked - 1}).to_vector(), ElementsAre(7, 1));
  bytes(knd::list{count - 1}) = 9;
  EXPECT_THAT(bytes(bytes > 1).to_vector(), ElementsAre(7, 9));
}

TEST_F(DISABLED_Huge, Scan) {
  constexpr index_t half = (index_t{1} << 31) + 256;
  const auto totals = knd::cumsum(knd::astype<float>(bytes(slice(_, half))));
  EXPECT_EQ(totals(-1).item(), static_cast<float>(half));
  constexpr index_t quarter = half / 2;
  EXPECT_EQ(totals(quarter - 1).item(), static_cast<float>(quarter));
}

}  // namespace
