// The exact values, against Philox and the distributions written again in NumPy.
#include <knd/random.hpp>

#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::detail::philox_block, knd::random::generator;

// Gives `w`, the words of `blocks` blocks; `pairs`, the same as 64-bit numbers; and `f` and `d`,
// the floats and doubles in [0, 1) that they make.
std::string with_bits(const std::string& source) {
  return "import functools; u = np.uint64; m = 2**32 - 1"
         "; at = np.arange(blocks, dtype=u) + u(start); to = np.full(blocks, stream, u)"
         "; mix = lambda x, r: (x[2] * 0xCD9E8D57 >> 32 ^ x[1] ^ (seed + r * 0x9E3779B9 & m),"
         "    x[2] * 0xCD9E8D57 & m,"
         "    x[0] * 0xD2511F53 >> 32 ^ x[3] ^ ((seed >> 32) + r * 0xBB67AE85 & m),"
         "    x[0] * 0xD2511F53 & m)"
         "; w = np.stack(functools.reduce(mix, range(10), (at & m, at >> 32, to & m, to >> 32)), 1)"
         "; w = w.ravel(); pairs = w[::2] << 32 | w[1::2]"
         "; f = (w >> 8).astype('f4') / 2**24"
         "; d = (w[::2] >> 1 << 22 | w[1::2] >> 10) / 2**53; " +
         source;
}

std::string from_start(const std::string& source) {
  return "seed, stream, start, blocks = 7, 0, 0, 2000; " + with_bits(source);
}

template <class Space>
class Random : public testing::Test {};
TYPED_TEST_SUITE(Random, test::both_engines);

// The known-answer vectors that Philox's authors publish with Random123.
TEST(Philox, GivesThePublishedAnswers) {
  const auto words = [](std::uint64_t seed, std::uint64_t stream, std::uint64_t position) {
    const philox_block x = knd::detail::philox{seed, stream, position}(0);
    return std::array{x.a, x.b, x.c, x.d};
  };
  using testing::ElementsAre;
  EXPECT_THAT(words(0, 0, 0), ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(words(~0ULL, ~0ULL, ~0ULL),
              ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
  EXPECT_THAT(words(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88),
              ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(Philox, ExtremeBitsStayInRange) {
  using namespace knd::detail;
  const philox_block ones{~0U, ~0U, ~0U, ~0U}, zeros{};
  EXPECT_LT(uniform_between<float>(0, 1)(ones).values[0], 1);
  EXPECT_LT(uniform_between<double>(0, 1)(ones).values[0], 1);
  EXPECT_LT(uniform_between<float>(1, 2)(ones).values[0], 2);
  EXPECT_LT(uniform_between<double>(1e9, 1e9 + 1)(ones).values[0], 1e9 + 1);
  EXPECT_EQ(scaled_fraction(6U, ~0U, ~0U), 6U);
  EXPECT_EQ(scaled_fraction(~std::uint64_t{0}, ~0U, ~0U, ~0U, ~0U), ~std::uint64_t{0});
  for (const philox_block x : {ones, zeros}) {
    EXPECT_LT(std::abs(normals<float>{0, 1}(x).values[0]), 6.7);
    EXPECT_LT(std::abs(normals<double>{0, 1}(x).values[0]), 8.6);
    EXPECT_FALSE(std::signbit(exponentials<float>{1}(x).values[0]));
  }
}

TYPED_TEST(Random, UniformIsExactForAnyShapeAndPosition) {
  const std::uint64_t seed = 0x0123456789abcdef, stream = 0xfedcba9876543210;
  const std::uint64_t start = (1ULL << 32) - 5;
  generator first(seed, stream);
  first.advance(start);
  for (const knd::shape& s : {knd::shape(), {0, 3}, {1}, {3, 7}, {2, 5, 13}, {4099}}) {
    const auto blocks = knd::detail::element_count(s, "test");
    EXPECT_NUMPY((generator(first).uniform<float, TypeParam>(s)),
                 with_bits("f[:blocks].reshape(s)"), seed, stream, start, blocks, s);
    EXPECT_NUMPY((generator(first).uniform<double, TypeParam>(-0.3, 1.1, s)),
                 with_bits("-0.3 + (1.1 + 0.3) * d[:blocks].reshape(s)"), seed, stream, start,
                 blocks, s);
  }
  EXPECT_NUMPY((knd::random::generator(7).uniform<float, TypeParam>(0.25, 7, 8000)),
               from_start("0.25 + 6.75 * f"));
  EXPECT_NUMPY((generator(7).uniform<double, TypeParam>(2, 2, 3)), "rng.uniform(2, 2, 3)");
}

TYPED_TEST(Random, NormalAndExponentialAreRightToRounding) {
  const std::string box_muller =
      "; z = np.sqrt(2 * e) * np.exp(1j * (t - 0.5) * np.pi / 2)"
      "; z = np.where(spare & 1, -z.conj(), z); z = np.where(spare & 2, 1j * z.conj(), z)"
      "; z = z.view(float); ";
  const std::string waits = "e = -np.log(((w >> 1).astype('f4') / 2**31 + 2**-32).astype(float))";
  EXPECT_NUMPY_ULP(4, (generator(7).exponential<float, TypeParam>(8000)),
                   from_start(waits + "; e.astype('f4')"));
  EXPECT_NUMPY_ULP(4, (generator(7).exponential<double, TypeParam>(3, 4000)),
                   from_start("-3 * np.log(1 - d)"));
  EXPECT_NUMPY_ULP(6, (generator(7).normal<float, TypeParam>(8000)),
                   from_start(waits + "[::2]; t = f[1::2].astype(float); spare = w[1::2]" +
                              box_muller + "z.astype('f4')"));
  EXPECT_NUMPY_NEAR(4, (generator(7).normal<double, TypeParam>(1, 2, 4000)),
                    from_start("e = -np.log(1 - d[::2]); t = d[1::2]; spare = w[3::4]" +
                               box_muller + "1 + 2 * z"));
}

TYPED_TEST(Random, IntegersAreExactOverAnyRange) {
  const std::string scaled = from_start(
      "n = high - low + endpoint; x = pairs.astype(object)"
      "; x = x[:999] * n >> 64 if n <= 2**32 else (x[::2] << 64 | x[1::2])[:999] * n >> 128"
      "; (low + x).astype(t)");
  constexpr auto least = std::numeric_limits<std::int64_t>::min();
  const std::pair<std::int64_t, std::int64_t> ranges[] = {
      {0, 1}, {-3, 4}, {-9, 0}, {0, 1LL << 32}, {-5, 3LL << 40}, {least, ~least}};
  for (const auto& range : ranges) {
    for (const bool endpoint : {false, true}) {
      const std::int64_t low = range.first, high = range.second;
      EXPECT_NUMPY((generator(7).integers<std::int64_t, TypeParam>(low, high, 999, endpoint)),
                   "t = 'i8'; " + scaled, low, high, endpoint);
    }
  }
  EXPECT_NUMPY((generator(7).integers<std::int8_t, TypeParam>(-128, 128U, 999)),
               "t, low, high, endpoint = 'i1', -128, 128, 0; " + scaled);
  EXPECT_NUMPY((generator(7).integers<std::int8_t, TypeParam>(-5, 0U, 999)),
               "t, low, high, endpoint = 'i1', -5, 0, 0; " + scaled);
}

// Large draws are shared among threads, and small ones are not.
TYPED_TEST(Random, OneLargeDrawEqualsManySmallOnes) {
  generator whole(3), pieces(3);
  const auto all = whole.normal<float, TypeParam>({200, 2004});
  const auto rows = knd::empty<float, TypeParam>(all.shape());
  for (const auto& row : rows) row.assign(pieces.normal<float, TypeParam>(2004));
  EXPECT_EQ(all.to_vector(), rows.to_vector());
  EXPECT_EQ(whole.position(), 200U * 501);
  EXPECT_EQ(pieces.position(), whole.position());
}

TEST(RandomSpaces, AgreeOnPermutations) {
  for (const int n : {100, 4096, 4097, 1 << 16, 100'003}) {
    EXPECT_EQ(generator(1).permutation<knd::host>(n).to_vector(),
              generator(1).permutation<test::kernel_space>(n).to_vector());
  }
}

TEST(RandomDraws, AreOneKernelWithNoWait) {
  generator g(1);
  g.uniform<float, test::kernel_space>({100, 100});
  const test::events seen = test::watch([&] { g.uniform<float, test::kernel_space>({100, 100}); });
  EXPECT_THAT(seen.kernels, testing::ElementsAre("knd::uniform"));
  EXPECT_THAT(seen.allocations, testing::IsEmpty());
  EXPECT_THAT(seen.waits, testing::IsEmpty());
}

TEST(RandomDraws, RefuseBadArgumentsAndStayPut) {
  using knd::host;
  generator g(1);
  EXPECT_KND_ERROR(value_error, "uniform: low, 2, is above", g.uniform<double, host>(2, 1, 3));
  EXPECT_KND_ERROR(value_error, "not a finite float32", g.uniform<float, host>(-3e38, 3e38, 3));
  EXPECT_KND_ERROR(value_error, "not a finite", g.uniform<double, host>(0, std::nan(""), 3));
  EXPECT_KND_ERROR(value_error, "normal: the scale -1", g.normal<double, host>(0, -1, 3));
  EXPECT_KND_ERROR(value_error, "exponential: the scale", g.exponential<double, host>(-1, 3));
  EXPECT_KND_ERROR(value_error, "from 4 to 4 is empty", g.integers<std::int8_t, host>(4, 4, 3));
  EXPECT_KND_ERROR(value_error, "128 is out of bounds", g.integers<std::int8_t, host>(0, 129, 3));
  EXPECT_KND_ERROR(value_error, "4 of 3 values without", g.choice<host>(3, 4, false));
  EXPECT_KND_ERROR(value_error, "from 0 values", g.choice<host>(0, 1));
  EXPECT_KND_ERROR(shape_error, "normal", g.normal<double, host>({2, -1}));
  EXPECT_KND_ERROR(shape_error, "permutation", g.permutation<host>(-1));
  EXPECT_KND_ERROR(shape_error, "uniform", g.uniform<float, host>(~0ULL));
  EXPECT_EQ(g.position(), 0U);
  EXPECT_NUMPY(g.choice<host>(0, {0, 2}, false), "rng.choice(0, (0, 2), False)");
  EXPECT_NUMPY(g.permutation<host>(0), "rng.permutation(0)");
}

TEST(DISABLED_HugeRandom, Passes32Bits) {
  constexpr knd::index_t n = (knd::index_t{1} << 32) + 10;
  generator late(1);
  late.advance(n / 2 - 10);
  EXPECT_EQ(generator(1).integers<std::int8_t>(0, 100, n)(knd::slice(-20, knd::_)).to_vector(),
            late.integers<std::int8_t>(0, 100, 20).to_vector());
}

}  // namespace
