// SciPy judges large seeded samples. They reach it through a file.
#include <knd/io.hpp>
#include <knd/random.hpp>

#include "io/folder.hpp"
#include "support/errors.hpp"
#include "support/inputs.hpp"

namespace {

using knd::random::generator;

class RandomSamples : public test::in_folder {
 protected:
  // `claim` holds of the sample `x`. `even(c)` says that counts are neither too uneven nor too even
  // to be chance, and `fits(u)` that values are independent and uniform in [0, 1].
  template <class Array>
  void expect(const Array& x, const std::string& claim) const {
    knd::save(d + "x", x);
    EXPECT_NUMPY(true,
                 "x = np.load(d + 'x'); sp = scipy.special"
                 "; p = lambda c: sp.chdtrc(c.size - 1, ((c - c.mean())**2).sum() / c.mean())"
                 "; even = lambda c: 1e-4 < p(c) < 1 - 1e-4"
                 "; bins = lambda u, k: np.minimum(u * k, k - 1).astype(int)"
                 "; joint = lambda u, v: even(np.bincount(bins(u, 32) * 32 + bins(v, 32)))"
                 "; lag = lambda u, k: joint(*u[:u.size // 8 * 8].reshape(-1, 8).T[[0, k]])"
                 "; fits = lambda u: even(np.bincount(bins(u, 4096))) and "
                 "    all(lag(u, k) for k in (1, 2, 3, 4))"
                 "; bool(" +
                     claim + ")",
                 d);
  }

  // One draw in each row.
  template <class Draw>
  static auto repeated(knd::index_t times, knd::index_t length, Draw draw) {
    const auto rows = knd::empty<knd::index_t, knd::host>({times, length});
    for (const auto& row : rows) row.assign(draw());
    return rows;
  }

  static constexpr int n = 1 << 19;
  generator g{2024};
};

TEST_F(RandomSamples, FollowTheirDistributions) {
  expect(g.uniform<float>(n), "fits(x)");
  expect(g.uniform(-2, 6, n), "fits((x + 2) / 8)");
  expect(g.normal<float>(n), "fits(sp.ndtr(x)) and 15 < (abs(x) > 4).sum() < 55");
  expect(g.normal(5, 3, n), "fits(sp.ndtr((x - 5) / 3))");
  expect(g.exponential<float>(n), "fits(np.exp(-x))");
  expect(g.exponential(4, n), "fits(np.exp(-x / 4))");
  expect(g.integers(-3, 4, n), "x.max() == 3 and even(np.bincount(x + 3))");
  // These ranges show the bias of a remainder, or of too few bits.
  expect(g.integers(0, 3U << 30, n), "fits(x / (3 << 30)) and even(np.bincount(x % 3))");
  expect(g.integers(0, 3LL << 61, n), "fits(x / (3 << 61)) and even(np.bincount(x % 3))");
}

TEST_F(RandomSamples, ShareNoSequence) {
  expect(generator(3).uniform({1'000'000, 2}), "np.unique(x[:, 0]).size == 1_000_000");
  const auto rows = knd::empty({4, n / 8});
  rows[0] = g.uniform(n / 8);
  rows[1] = g.uniform(n / 8);
  rows[2] = generator(2025).uniform(n / 8);
  rows[3] = generator(2024, 1).uniform(n / 8);
  expect(rows, "np.unique(x).size == x.size and all(joint(x[0], y) for y in x[1:])");
}

TEST_F(RandomSamples, PermutationsHoldEachValueOnceInNoPattern) {
  for (const int size : {1, 2, 4095, 4096, 4097, 4224}) {
    expect(g.permutation(size), "np.array_equal(np.sort(x), range(" + std::to_string(size) + "))");
  }
  for (const int size : {n, n + 1}) {
    expect(g.permutation(size),
           "np.array_equal(np.sort(x), np.arange(x.size)) and (x == np.arange(x.size)).sum() < 9 "
           "and all(lag(x / x.size, k) for k in (1, 2, 4)) and "
           "all(even(np.bincount((x[k:] - x[:-k]) % 512)) for k in (1, 512, 1024, 2048))");
  }
}

TEST_F(RandomSamples, EveryShortOrderIsEquallyLikely) {
  expect(repeated(12'000, 5, [&] { return g.permutation<knd::host>(5); }),
         "(c := np.unique(x @ 5**np.arange(5), return_counts=True)[1]).size == 120 and even(c)");
}

// The narrowest grid is the hardest to mix, and values in one row or column of it most of all.
TEST_F(RandomSamples, ChoicesWithoutReplacementAreUnrelated) {
  expect(repeated(20'000, 129, [&] { return g.choice<knd::host>(4097, 129, false); }),
         "even(np.bincount(x[:, 0], minlength=4097)) and all(joint(x[:, 0] / 4097, x[:, k] / 4097) "
         "and even(np.bincount((x[:, k] - x[:, 0]) % 4097, minlength=4097)[1:]) "
         "for k in (1, 2, 64, 128))");
  for (const std::int64_t size : {std::int64_t{3} << 40, INT64_MAX}) {
    expect(g.choice(size, {4, n / 8}, false),
           "np.unique(x).size == x.size and fits(x.ravel() / " + std::to_string(size) + ")");
  }
}

TEST_F(RandomSamples, WeightedChoicesFollowTheirProbabilities) {
  const knd::array<double> p{0, 0.5, 0, 0.125, 0.375, 0};
  expect(g.choice(6, {2, n / 2}, true, p),
         "(c := np.bincount(x.ravel(), minlength=6))[[0, 2, 5]].sum() == 0 and "
         "(abs(c / x.size - [0, 0.5, 0, 0.125, 0.375, 0]) < 0.003).all()");
  // Value k has weight k % 4. So few are chosen that the shares barely move.
  const auto weights = test::numpy<double>("np.arange(2**16) % 4 / (6 * 2**14)");
  expect(g.choice(1 << 16, 3000, false, weights),
         "np.unique(x).size == 3000 and (c := np.bincount(x % 4))[0] == 0 and "
         "(abs(c - [0, 500, 1000, 1500]) < 100).all()");
  expect(g.choice(3, 2, false, knd::array<double>{0, 1e-320, 1}), "x.tolist() == [2, 1]");
}

TEST(RandomChoices, RefuseBadProbabilitiesAndStayPut) {
  generator g(1);
  using p = knd::array<double>;
  EXPECT_KND_ERROR(shape_error, "(2,) do not suit 3 values", g.choice(3, 1, true, p{0.5, 0.5}));
  EXPECT_KND_ERROR(value_error, "a probability is -1", g.choice(2, 1, true, p{2, -1}));
  EXPECT_KND_ERROR(value_error, "nan", g.choice(2, 1, true, p{1, std::nan("")}));
  EXPECT_KND_ERROR(value_error, "miss a sum of 1 by -0.1", g.choice(2, 1, true, p{0.5, 0.4}));
  EXPECT_KND_ERROR(value_error, "only 1 have", g.choice(2, 2, false, p{0, 1}));
  EXPECT_KND_ERROR(index_error, "choice", g.choice(p{0, 1}, 2, true, 1));
  EXPECT_KND_ERROR(usage_error, "broadcast", g.shuffle(knd::broadcast_to(p{0, 1}, {3, 2})));
  EXPECT_EQ(g.position(), 0U);
}

TEST(RandomChoices, OfArraysTakeThePositionsThatACountWouldGive) {
  for (const auto& a : test::awkward<double>()) {
    for (int axis = -a.ndim(); axis < std::min(a.ndim(), 1); ++axis) {
      const auto n = a.shape(axis);
      const auto order = generator(1).permutation(n);
      EXPECT_NUMPY(generator(1).permutation(a, axis), "a.take(order, axis)", a, order, axis);
      const auto b = knd::copy(a);
      EXPECT_NUMPY((generator(1).shuffle(b, axis), b), "a.take(order, axis)", a, order, axis);
      if (n == 0) continue;
      const auto p = knd::full({n}, 1 / static_cast<double>(n));
      const auto i = generator(1).choice(n, {2, 3}), j = generator(1).choice(n, {}, false, p);
      EXPECT_NUMPY(generator(1).choice(-a, {2, 3}, true, axis), "-a.take(i, axis)", a, i, axis);
      EXPECT_NUMPY(generator(1).choice(a, {}, false, p, axis), "a.take(j, axis)", a, j, axis);
    }
  }
  const auto one = knd::zeros({});
  EXPECT_NUMPY(generator(1).permutation(one), "rng.permutation(one)", one);
}

}  // namespace
