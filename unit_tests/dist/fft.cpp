// First, so that the shifts are defined before the roll that they must find.
#include <knd/knd.hpp>

#include "dist/world.hpp"

#if KND_HAS_FFT
namespace test {
namespace {

namespace fft = knd::fft;

TEST(transforms, are_those_of_one_process) {
  for (const shape& extents : {shape(6, 9, 10), shape(2, 3, 5), shape(12, 7), shape(10)}) {
    const auto a = sample<double>(extents);
    const auto z = sample<Kokkos::complex<double>>(extents);
    for (const shape& grid : grids(extents.size())) {
      SCOPED_TRACE(testing::Message() << extents << grid);
      const auto x = spread(a, {.grid = grid, .halo = 1});
      const auto w = spread(z, {.grid = grid});
      EXPECT_TRUE(is_near(fft::fftn(x), fft::fftn(a)));
      EXPECT_TRUE(is_near(fft::ifftn(w), fft::ifftn(z)));
      EXPECT_TRUE(is_near(fft::fft(w(slice(1, _)), 8, 0), fft::fft(z(slice(1, _)), 8, 0)));
      const auto spectrum = fft::rfftn(x, {}, knd::axes::all(), fft::norm::ortho);
      EXPECT_TRUE(is_near(spectrum, fft::rfftn(a, {}, knd::axes::all(), fft::norm::ortho)));
      EXPECT_TRUE(is_near(fft::irfftn(spectrum, extents, knd::axes::all(), fft::norm::ortho), a));
      if (extents.size() < 2) continue;
      EXPECT_EQ(knd::detail::element_count(spectrum.grid(), "test"), ranks());
      EXPECT_TRUE(is_near(fft::rfft2(x, {4, 11}, {-1, 0}), fft::rfft2(a, {4, 11}, {-1, 0})));
    }
  }
}

TEST(transforms, of_whole_axes_send_nothing) {
  const auto x = spread(sample<double>({12, 8, 8}), {.grid = {0, 1, 1}});
  EXPECT_EQ(watch_mpi([&] { fft::rfft2(x); }).messages, 0);
  EXPECT_EQ(watch_mpi([&] { fft::rfftn(x); }).messages, ranks() - 1);
  EXPECT_KND_ERROR(value_error, "must be positive", fft::fft(x, 0));
}

TEST(transforms, shifts_are_those_of_one_process) {
  const auto a = sample<double>({7, 10});
  for (const shape& grid : grids(2)) {
    const auto x = spread(a, {.grid = grid});
    EXPECT_TRUE(holds(fft::fftshift(x), fft::fftshift(a)));
    EXPECT_TRUE(holds(fft::ifftshift(x, 0), fft::ifftshift(a, 0)));
  }
}

TEST(transforms, whose_arguments_differ_throw_on_every_rank) {
  if (ranks() == 1) GTEST_SKIP() << "one rank cannot disagree";
  const auto x = spread(sample<double>({6, 6}));
  const bool odd = rank() == 1;
  EXPECT_KND_ERROR(value_error, "lengths (0,)", fft::fft(x, odd ? 0 : 4));
  EXPECT_KND_ERROR(value_error, "axes (1,)", fft::fft(x, _, odd ? 1 : 0));
  EXPECT_KND_ERROR(value_error, "(on rank 1)",
                   fft::fft(x, _, 0, odd ? fft::norm::ortho : fft::norm::forward));
  EXPECT_KND_ERROR(shape_error, "from element 6", fft::fft(x(rank(), _)));
}

}  // namespace
}  // namespace test
#endif
