#include <sys/mman.h>
#include <unistd.h>

#include "indexing/spaces.hpp"

namespace {

using knd::_, knd::slice, knd::newaxis, knd::ellipsis, knd::list;

template <class Space>
class Masks : public testing::Test {};
TYPED_TEST_SUITE(Masks, test::both_engines);

TYPED_TEST(Masks, AgreeWithNumpy) {
  for (const auto& given : test::awkward<float, TypeParam>()) {
    EXPECT_NUMPY(given(given > 0), "given[given > 0]", given);
    const auto x = knd::copy(given);
    EXPECT_NUMPY((x(x > 1) = 5, x), "x[x > 1] = 5; x", x);
    EXPECT_NUMPY((x(x > 0) *= -2, x), "x[x > 0] *= -2; x", x);
    EXPECT_NUMPY((x(x > -3) += x(x > -3), x), "x[x > -3] += x[x > -3]; x", x);
  }
}

TYPED_TEST(Masks, MixWithOtherSubscripts) {
  const auto m = test::numpy<bool, TypeParam>("[1, 0, 1, 1]");
  const auto plane = test::numpy<bool, TypeParam>("rng.random((4, 5)) < 0.5");
  const auto yes = test::numpy<bool, TypeParam>("True");
  const auto none = test::numpy<bool, TypeParam>("np.zeros((4, 5))");
  const test::variables names{{"m", test::literal(m)}, {"plane", test::literal(plane)}};
  for (const auto& x : test::layouts(test::sample<float, TypeParam>({4, 4, 5, 3}))) {
    const auto check = [&](const std::string& parts, const auto& picked) {
      test::expect_subscript(x, parts, picked, names);
      EXPECT_NUMPY((picked.assign(3), x), test::define(names) + "x[" + parts + "] = 3; x", x);
    };
    check("m", x(m));
    check("::-1, m", x(slice(_, _, -1), m));
    check(":, plane, 1", x(_, plane, 1));
    check("2, plane, -1", x(2, plane, -1));
    check("1, None, plane", x(1, newaxis, plane));
    check("..., plane, 1:", x(ellipsis, plane, slice(1, _)));
    check(":, plane & False", x(_, none));
    check(":, True", x(_, yes));
    check("m, m", x(m, m));
    check("m, :, [4, 0, 4]", x(m, _, list{4, 0, 4}));
    check("[3], plane", x(list{3}, plane));
  }
}

TYPED_TEST(Masks, OneValueIsWrittenByOneKernel) {
  const auto x = test::sample<float, TypeParam>({300, 70});
  const auto two = knd::full<float, TypeParam>({}, 2);
  const test::events seen = test::watch([&] {
    x(x > 3) = 0;
    x(x > 2) *= -2;
    x(x > 1) = two;
  });
  EXPECT_THAT(seen.kernels, testing::ElementsAre("knd::assign", "knd::assign", "knd::assign"));
  EXPECT_THAT(seen.waits, testing::Not(testing::Contains("knd::wait")));
  EXPECT_NUMPY((x(x(_, 0) > 0, _) = 9, x), "x[x[:, 0] > 0, :] = 9; x", x);
  EXPECT_NUMPY((x(knd::flip(x) > 0) = -1, x), "x[np.flip(x) > 0] = -1; x", x);
}

// Another thread may own the other elements. Here they are on a page that takes no write.
TYPED_TEST(Masks, LeaveTheOtherElementsUntouched) {
  if (!std::is_same_v<typename TypeParam::memory_space, Kokkos::HostSpace>) GTEST_SKIP();
  const auto page = static_cast<std::size_t>(getpagesize());
  const auto half = static_cast<knd::index_t>(page / sizeof(float));
  void* const memory =
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const auto whole = knd::asarray<TypeParam>(static_cast<float*>(memory), {2 * half});
  whole(slice(half, _)) = 1;
  ASSERT_EQ(mprotect(memory, page, PROT_READ), 0);
  for (const auto& x : {whole(slice(3, _)), whole(slice(_, _, -3))}) {
    x(x > 0) = 2;
    x(x > 0) *= 2;
  }
  EXPECT_THAT(whole(slice(half - 1, half + 1)).to_vector(), testing::ElementsAre(0, 4));
  munmap(memory, 2 * page);
}

TYPED_TEST(Masks, RefuseWhatWouldGoWrong) {
  const knd::array<float, TypeParam> x{1, 2, 3};
  const knd::array<bool, TypeParam> m{true, false, true};
  EXPECT_KND_ERROR(index_error, "a mask of shape (2,) does not match shape (3,)", x(m(slice(2))));
  EXPECT_KND_ERROR(index_error, "too many", x(m(_, newaxis)));
  EXPECT_KND_ERROR(shape_error, "(3,) cannot be broadcast to (2,)", x(m) = x);
  EXPECT_KND_ERROR(usage_error, "temporary", knd::copy(x)(m) = 0);

  const auto chosen = x(m);
  EXPECT_EQ(chosen.size(), 2);
  const auto values = chosen.eval();
  values.assign(0);
  EXPECT_EQ(chosen.to_vector(), (std::vector{1.F, 3.F}));
  x(m) = {7, 8};
  EXPECT_EQ(x.to_vector(), (std::vector{7.F, 2.F, 8.F}));
  EXPECT_KND_ERROR(usage_error, "stale", chosen.eval());
  m(_) = false;
  EXPECT_KND_ERROR(usage_error, "stale", chosen.assign(0));
}

}  // namespace
