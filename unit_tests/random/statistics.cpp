// SciPy judges large seeded samples. They reach it through a file.
#include <knd/io.hpp>
#include <knd/random.hpp>

#include "io/folder.hpp"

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

}  // namespace
