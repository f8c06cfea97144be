#include "indexing/spaces.hpp"

#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)  // which need no emulation
template const knd::detail::gather_kernels&
knd::detail::make_gather_kernels<test::emulated_device>();
#endif

namespace {

using knd::_, knd::slice, knd::index_t;

template <class Space>
class Take : public testing::Test {};
TYPED_TEST_SUITE(Take, test::both_engines);

TYPED_TEST(Take, AgreesWithNumpy) {
  const auto far = test::numpy<index_t, TypeParam>("[[0, -1, 40], [-41, 2, 1000]]");
  const auto near = test::numpy<int, TypeParam>("[[0, -1], [1, 0], [-2, -2]]");
  const auto none = test::numpy<int, TypeParam>("[]");
  for (const auto& x : test::awkward<float, TypeParam>()) {
    EXPECT_NUMPY(knd::take(x, near), "np.take(x, near)", x, near);
    EXPECT_NUMPY(knd::take(x, far, knd::mode::wrap), "np.take(x, far, mode='wrap')", x, far);
    for (int k = -1; k <= x.ndim(); ++k) {
      EXPECT_NUMPY(knd::take(x, none, k), "np.take(x, none, k)", x, none, k);
      if (x.size() == 0) continue;  // where NumPy leaves some indices unchecked
      EXPECT_NUMPY(knd::take(x, near, k), "np.take(x, near, k)", x, near, k);
      EXPECT_NUMPY(knd::take(x, far, k), "np.take(x, far, k)", x, far, k);
      EXPECT_NUMPY(knd::take(x, far, k, knd::mode::wrap), "x.take(far, k, mode='wrap')", x, far, k);
      EXPECT_NUMPY(knd::take(x, far, k, knd::mode::clip), "x.take(far, k, mode='clip')", x, far, k);
      EXPECT_NUMPY(knd::take(x, knd::list{1, 0, -1}, k), "np.take(x, [1, 0, -1], k)", x, k);
      EXPECT_NUMPY(knd::take(x, -1, k), "np.take(x, -1, k)", x, k);
    }
  }
}

template <class T, class Space>
void move_rows_of_every_width() {
  const auto i = test::numpy<index_t, Space>("rng.integers(-50, 50, 300)");
  for (const int width : {1, 3, 16, 70}) {
    for (const auto& x : test::layouts(test::sample<T, Space>({50, width}))) {
      EXPECT_NUMPY(knd::take(x, i, 0), "x[i]", x, i);
      const auto v = test::sample<T, Space>({300, width}, test::values::ordinary, 2);
      EXPECT_NUMPY((x(i) = v, x), "x[i] = v; x", x, i, v);
    }
  }
}

TYPED_TEST(Take, MovesItemsOfEverySize) {
  move_rows_of_every_width<std::uint8_t, TypeParam>();
  move_rows_of_every_width<std::int16_t, TypeParam>();
  move_rows_of_every_width<float, TypeParam>();
  move_rows_of_every_width<Kokkos::complex<double>, TypeParam>();

  struct triple {
    float x, y, z;
  };
  const knd::array<triple, TypeParam> points{triple{1, 2, 3}, triple{4, 5, 6}, triple{7, 8, 9}};
  points(knd::list{0, 0}) = points(knd::list{1, 2});
  const triple first = knd::take(points, 0).item();
  EXPECT_EQ((std::vector{first.x, first.y, first.z}), (std::vector{7.F, 8.F, 9.F}));
}

// The host's threads then share out the target's rows, of which there may be very few.
TYPED_TEST(Take, TheLastWriteStaysInALargeTarget) {
  for (const auto& [rows, width] : {std::pair{2, 1 << 20}, {5, 210001}, {30011, 20}}) {
    const std::string count = std::to_string(rows + 3);
    const auto i = test::numpy<int, TypeParam>("rng.integers(0, " + count + " - 3, " + count + ")");
    const auto v = test::sample<float, TypeParam>({rows + 3, 1});
    const auto x = knd::zeros<float, TypeParam>({rows, width});
    x(i) = knd::ascontiguousarray(knd::broadcast_to(v, {rows + 3, width}));
    const auto ends = x(_, slice(_, _, width - 1));
    EXPECT_NUMPY(ends, "y = np.zeros((len(i) - 3, 2), 'f'); y[i] = v; y", i, v);
  }
}

TYPED_TEST(Take, ReachesAcrossMoreThan32Bits) {
  knd::detail::poison_new_arrays(false);  // so that most pages are never touched
  const auto huge = knd::empty<std::uint8_t, TypeParam>({(index_t{1} << 32) + 9});
  knd::detail::poison_new_arrays(true);
  const knd::list i{index_t{-2}, (index_t{1} << 31) + 7, index_t{7}, (index_t{1} << 32) + 7};
  huge(i) = {1, 2, 3, 4};
  knd::add_at(huge, i, 10);
  EXPECT_NUMPY(knd::take(huge, i), "np.uint8([24, 12, 13, 24])");
  EXPECT_NUMPY(huge(slice(7, _, index_t{1} << 31)), "np.uint8([13, 12, 24])");
}

TYPED_TEST(Take, ChecksEveryIndex) {
  const auto x = test::sample<float, TypeParam>({5});
  for (const index_t bad : {index_t{5}, index_t{-6}, INT64_MAX, INT64_MIN}) {
    for (const index_t count : {3, 70001}) {
      const auto i = knd::zeros<index_t, TypeParam>({count});
      i(slice(-1, _)) = bad;
      EXPECT_KND_ERROR(index_error, "knd::take: index " + std::to_string(bad), knd::take(x, i));
    }
  }
  const knd::array<std::size_t, TypeParam> huge{SIZE_MAX};
  EXPECT_KND_ERROR(index_error, "out of bounds", knd::take(x, huge));
  EXPECT_NUMPY(knd::take(x, huge, knd::mode::wrap), "x[[-1]]", x);
  EXPECT_NUMPY(knd::take(x, knd::array<std::uint8_t, TypeParam>{4, 0}), "x[[4, 0]]", x);
  EXPECT_KND_ERROR(index_error, "shape (0,)", knd::take(x(slice(0)), huge, knd::mode::clip));
}

TYPED_TEST(Take, FusesAndDoesNotWaitToWrap) {
  const auto x = test::sample<float, TypeParam>({90, 3}, test::values::whole);
  const auto i = test::numpy<int, TypeParam>("rng.integers(-200, 200, 90)");
  const auto update = [&] {
    x(_) = x - knd::take(x, i, 0, knd::mode::wrap);
    return x;
  };
  EXPECT_NUMPY(update(), "x - x.take(i, 0, mode='wrap')", x, i);
  EXPECT_NUMPY((x(_) = knd::take(x, i, 0, knd::mode::clip), x), "x.take(i, 0, mode='clip')", x, i);

  const auto out = knd::copy(x);
  const test::events seen = test::watch([&] { out(_) = x - knd::take(x, i, 0, knd::mode::wrap); });
  EXPECT_THAT(seen.kernels, testing::ElementsAre("knd::assign"));
  EXPECT_THAT(seen.waits, testing::Not(testing::Contains("knd::wait")));

  const auto later = knd::take(x, i, 0, knd::mode::wrap);
  x(0, _) = 1;
  EXPECT_KND_ERROR(usage_error, "stale", later.eval());
}

TYPED_TEST(Take, AlongAnAxis) {
  for (const auto& x : test::layouts(test::sample<float, TypeParam>({4, 5, 3}))) {
    for (const char* extents : {"(4, 5, 3)", "(4, 9, 1)", "(1, 1, 7)", "(4, 0, 3)", "(4, 5)"}) {
      const auto i =
          test::numpy<int, TypeParam>("rng.integers(-4, 4, " + std::string(extents) + ")");
      const auto v = test::sample<float, TypeParam>(i.shape(), test::values::special, 3);
      for (const int k : {0, 1, -1, 3}) {
        EXPECT_NUMPY(knd::take_along_axis(x, i, k), "np.take_along_axis(x, i, k)", x, i, k);
        EXPECT_NUMPY((knd::put_along_axis(x, i, v, k), x), "np.put_along_axis(x, i, v, k); x", x, i,
                     v, k);
      }
    }
  }
  const auto x = test::sample<float, TypeParam>({300, 200});
  const auto i = test::numpy<int, TypeParam>("rng.integers(0, 200, (300, 200))");
  for (const int k : {0, 1}) {
    EXPECT_NUMPY((knd::put_along_axis(x, i, x, k), x), "np.put_along_axis(x, i, x.copy(), k); x", x,
                 i, k);
  }
  EXPECT_NUMPY((knd::put_along_axis(x, i, 7, 1), x), "np.put_along_axis(x, i, 7, 1); x", x, i);
  EXPECT_KND_ERROR(usage_error, "temporary", knd::put_along_axis(knd::copy(x), i, 7, 1));
}

TEST(Put, WritesWhatTakeReads) {
  using space = test::kernel_space;
  const auto x = test::numpy<double, space>("np.zeros(9)");
  const auto i = test::numpy<int, space>("rng.integers(-30, 30, 40)");
  const auto v = test::numpy<double, space>("np.arange(40)");
  EXPECT_NUMPY((knd::put(x, i, v, 0, knd::mode::wrap), x), "np.put(x, i, v, 'wrap'); x", x, i, v);
  EXPECT_NUMPY((knd::put(x, i, v, 0), x), "np.put(x, i, v); x", x, i, v);
  // Writes to one element agree, so any may stay.
  EXPECT_NUMPY((knd::put(x, i, i % 9, 0, knd::mode::wrap, knd::unordered), x),
               "np.put(x, i, i % 9, 'wrap'); x", x, i);
  const auto m = test::numpy<double, space>("np.zeros((2, 9))");
  EXPECT_NUMPY((knd::put(m, i, v, 1, knd::mode::clip), m), "m[:, i.clip(0, 8)] = v; m", m, i, v);
}

}  // namespace
