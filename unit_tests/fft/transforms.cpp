#include <knd/fft.hpp>
#include <thread>

#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::_, knd::slice, knd::shape, knd::index_t;
using knd::fft::norm;
using complex64 = Kokkos::complex<float>;
using complex128 = Kokkos::complex<double>;

constexpr double slack = 16;

template <class Space, class Real>
struct setting {
  using space = Space;
  using real = Real;
  using complex = Kokkos::complex<Real>;
};

template <class Setting>
class Fft : public testing::Test {};
using settings =
    testing::Types<setting<knd::host, float>, setting<knd::host, double>,
                   setting<test::kernel_space, float>, setting<test::kernel_space, double>>;
TYPED_TEST_SUITE(Fft, settings);

TYPED_TEST(Fft, TakesAwkwardArrays) {
  using space = typename TypeParam::space;
  for (const auto& z : test::awkward<typename TypeParam::complex, space>(test::values::ordinary)) {
    EXPECT_NUMPY_NEAR(slack, knd::fft::fft(z), "np.fft.fft(z)", z);
    EXPECT_NUMPY_NEAR(slack, knd::fft::ifft(z, _, 0), "np.fft.ifft(z, None, 0)", z);
    EXPECT_NUMPY_NEAR(slack, knd::fft::irfft(z), "np.fft.irfft(z)", z);
    EXPECT_NUMPY_NEAR(slack, knd::fft::fft2(z), "np.fft.fft2(z)", z);
    EXPECT_NUMPY_NEAR(slack, knd::fft::ifft2(z), "np.fft.ifft2(z)", z);
    EXPECT_NUMPY_NEAR(slack, knd::fft::irfft2(z), "np.fft.irfft2(z)", z);
    EXPECT_NUMPY_NEAR(slack, knd::fft::fftn(z), "np.fft.fftn(z)", z);
    EXPECT_NUMPY_NEAR(slack, knd::fft::ifftn(z), "np.fft.ifftn(z)", z);
    EXPECT_NUMPY_NEAR(slack, knd::fft::irfftn(z), "np.fft.irfftn(z)", z);
  }
  for (const auto& x : test::awkward<typename TypeParam::real, space>(test::values::ordinary)) {
    EXPECT_NUMPY_NEAR(slack, knd::fft::rfft(x), "np.fft.rfft(x)", x);
    EXPECT_NUMPY_NEAR(slack, knd::fft::rfft(x, 3, 0), "np.fft.rfft(x, 3, 0)", x);
    EXPECT_NUMPY_NEAR(slack, knd::fft::rfft2(x), "np.fft.rfft2(x)", x);
    EXPECT_NUMPY_NEAR(slack, knd::fft::rfftn(x), "np.fft.rfftn(x)", x);
  }
}

// The spectra are not those of anything real, so irfftn must drop the same parts as NumPy.
template <class Setting>
void check_every_kind(const shape& extents, const shape& s, const shape& over, unsigned layouts) {
  using space = typename Setting::space;
  const auto zs = test::layouts(test::sample<typename Setting::complex, space>(extents));
  const auto xs = test::layouts(test::sample<typename Setting::real, space>(extents));
  for (unsigned k = 0; k < layouts; ++k) {
    const auto& z = zs[k];
    const auto& x = xs[k];
    const auto z_before = z.to_vector();
    const auto x_before = x.to_vector();
    EXPECT_NUMPY_NEAR(slack, knd::fft::fftn(z, s, over), "np.fft.fftn(z, s or None, over)", z, s,
                      over);
    EXPECT_NUMPY_NEAR(slack, knd::fft::rfftn(x, s, over), "np.fft.rfftn(x, s or None, over)", x, s,
                      over);
    EXPECT_NUMPY_NEAR(slack, knd::fft::irfftn(z, s, over), "np.fft.irfftn(z, s or None, over)", z,
                      s, over);
    EXPECT_TRUE(z.to_vector() == z_before && x.to_vector() == x_before) << "the input changed";
  }
}

TYPED_TEST(Fft, TakesAnyAxesInAnyLayout) {
  for (const shape& over : {shape(0), shape(2), shape(0, 1), shape(2, 1), shape(3, 0),
                            shape(1, 2, 3), shape(0, 1, 2, 3), shape(3, 1, 0, 2)}) {
    check_every_kind<TypeParam>({3, 4, 5, 6}, {}, over, 4);
  }
}

TYPED_TEST(Fft, CropsAndPads) {
  for (const shape& s :
       {shape(2, 9), shape(7, 3), shape(1, 1), shape(5, 1), shape(1, 2), shape(-1, -1)}) {
    check_every_kind<TypeParam>({4, 3, 6}, s, {0, 2}, 2);
    check_every_kind<TypeParam>({4, 6}, s, {0, 1}, 2);
  }
}

TYPED_TEST(Fft, TakesArraysPastTheCache) {
  check_every_kind<TypeParam>({2, 131, 75}, {}, {1, 2}, 2);  // tiles, with a part left over
  check_every_kind<TypeParam>({60, 173}, {}, {0, 1}, 1);
  check_every_kind<TypeParam>({65537}, {}, {0}, 1);  // FFTW's threads
  check_every_kind<TypeParam>({3, 2}, {65536}, {0}, 1);
}

// From row to row the input gains on the output, so each of FFTW's threads sees another distance.
TEST(Fft, ThreadsShareABatchOfLongRealLines) {
  const auto z = test::sample<complex128, knd::host>({7, 32769});
  EXPECT_NUMPY_NEAR(slack, knd::fft::irfft(z), "np.fft.irfft(z)", z);
}

TEST(Fft, ScalesEachKindOfTile) {
  for (const index_t rows : {60, 131}) {
    const auto z = test::sample<complex64, knd::host>({rows, 173});
    EXPECT_NUMPY_NEAR(slack, knd::fft::ifft(z, _, 0), "np.fft.ifft(z, None, 0)", z);
  }
}

TYPED_TEST(Fft, ScalesByEachNorm) {
  using space = typename TypeParam::space;
  const auto z = test::sample<typename TypeParam::complex, space>({6, 5});
  const auto x = test::sample<typename TypeParam::real, space>({6, 5});
  for (const auto& [scaling, text] :
       {std::pair(norm::backward, "backward"), std::pair(norm::ortho, "ortho"),
        std::pair(norm::forward, "forward")}) {
    const std::string name = text;
    EXPECT_NUMPY_NEAR(slack, knd::fft::fft(z, 8, 0, scaling), "np.fft.fft(z, 8, 0, name)", z, name);
    EXPECT_NUMPY_NEAR(slack, knd::fft::ifftn(z, {}, {0, 1}, scaling), "np.fft.ifftn(z, norm=name)",
                      z, name);
    EXPECT_NUMPY_NEAR(slack, knd::fft::rfft2(x, {4, 7}, {1, 0}, scaling),
                      "np.fft.rfft2(x, (4, 7), (1, 0), name)", x, name);
    EXPECT_NUMPY_NEAR(slack, knd::fft::irfft(z, {}, -1, scaling), "np.fft.irfft(z, norm=name)", z,
                      name);
  }
}

TYPED_TEST(Fft, TakesUnalignedInput) {
  using space = typename TypeParam::space;
  const auto x = test::sample<typename TypeParam::real, space>({65})(slice(1, _));
  const auto z = test::sample<typename TypeParam::complex, space>({65})(slice(1, _));
  EXPECT_NUMPY_NEAR(slack, knd::fft::rfft(x), "np.fft.rfft(x)", x);
  EXPECT_TRUE(knd::fft::fft(z).to_vector() == knd::fft::fft(knd::copy(z)).to_vector());
}

TEST(Fft, PromotesAsNumPyDoes) {
  const auto i = test::sample<std::int8_t>({3, 4});
  const auto x = test::sample<float>({3, 4});
  EXPECT_NUMPY_NEAR(slack, knd::fft::fft(i), "np.fft.fft(i)", i);
  EXPECT_NUMPY_NEAR(slack, knd::fft::rfft(i), "np.fft.rfft(i)", i);
  EXPECT_NUMPY_NEAR(slack, knd::fft::ifft(x), "np.fft.ifft(x)", x);
  EXPECT_NUMPY_NEAR(slack, knd::fft::irfft(x), "np.fft.irfft(x)", x);
  EXPECT_NUMPY_NEAR(slack, knd::fft::fftn(x, {6}), "np.fft.fft(x, 6)", x);
}

TEST(Fft, TakesTheMiddleAxisOfLargeSlabs) {
  const auto x = test::sample<double>({2, 8, 65536});
  const auto moved = knd::copy(knd::swapaxes(x, 1, 2), knd::order::c);
  const auto spectrum = knd::fft::rfft(x, _, 1);
  EXPECT_LT(knd::max(knd::abs(knd::swapaxes(spectrum, 1, 2) - knd::fft::rfft(moved))).item(),
            1e-12);
  EXPECT_LT(knd::max(knd::abs(knd::fft::irfft(spectrum, _, 1) - x)).item(), 1e-13);
}

TEST(Fft, MakesAndScalesAnExpressionInOnePass) {
  const auto x = test::sample<float>({6, 8});
  const auto window = test::sample<float>({8});
  for (const index_t n : {5, 8, 11}) {
    EXPECT_NUMPY_NEAR(slack, knd::fft::ifft(x * window, n), "np.fft.ifft(x * window, n)", x, window,
                      n);
  }
  EXPECT_NUMPY_NEAR(slack, knd::fft::ifft2(knd::fft::ifftshift(x * window), {7, 5}),
                    "np.fft.ifft2(np.fft.ifftshift(x * window), (7, 5), (0, 1))", x, window);
  const auto three_transforms = [&] {
    knd::fft::ifft(x * window);
    knd::fft::ifft(x * window, 5);
    knd::fft::ifft2(knd::fft::ifftshift(x * window));
  };
  auto kernels = test::watch(three_transforms).kernels;
  std::erase(kernels, "knd::fft");
  EXPECT_EQ(kernels, std::vector<std::string>(3, "knd::fft_input"));
}

TEST(Fft, Frequencies) {
  for (const index_t n : {0, 1, 2, 7, 8}) {
    EXPECT_NUMPY(knd::fft::fftfreq(n, 0.3), "np.fft.fftfreq(n, 0.3)", n);
    EXPECT_NUMPY(knd::fft::rfftfreq(n), "np.fft.rfftfreq(n)", n);
  }
}

TEST(Fft, ShiftsTakeAnyAxes) {
  auto inputs = test::awkward<complex64>();
  inputs.push_back(test::sample<complex64>({2, 3, 4, 5}));
  for (const auto& z : inputs) {
    EXPECT_NUMPY(knd::fft::fftshift(z), "np.fft.fftshift(z) if z.ndim else z", z);
    EXPECT_NUMPY(knd::fft::ifftshift(z, -1), "np.fft.ifftshift(z, -1)", z);
    EXPECT_NUMPY(knd::fft::ifftshift(z, {1, 0}), "np.fft.ifftshift(z, (1, 0))", z);
  }
}

TEST(Fft, ShiftsOverTheirOwnInput) {
  for (const index_t n : {7, 100001}) {
    const auto a = knd::arange(n);
    a(_) = knd::fft::fftshift(a);
    EXPECT_NUMPY(a, "np.fft.fftshift(np.arange(n))", n);
    EXPECT_NUMPY(knd::fft::ifftshift(a), "np.arange(n)", n);
  }
}

TEST(Fft, ShiftsAndScalesInOnePass) {
  const auto z = test::sample<complex64>({7, 6});
  EXPECT_NUMPY_NEAR(slack, knd::fft::ifft2(knd::fft::ifftshift(z)),
                    "np.fft.ifft2(np.fft.ifftshift(z))", z);
  auto kernels = test::watch([&] { knd::fft::ifft2(knd::fft::ifftshift(z)); }).kernels;
  std::erase(kernels, "knd::fft");
  EXPECT_THAT(kernels, testing::ElementsAre("knd::fft_input"));
}

TEST(Fft, InverseRealTransformKeepsItsInput) {
  const auto x = knd::reshape(knd::arange(15.0), {3, 5});
  const auto spectrum = knd::fft::rfft2(x);
  const auto before = spectrum.to_vector();
  EXPECT_NUMPY_NEAR(slack, knd::fft::irfft2(spectrum, {3, 5}), "x", x);
  EXPECT_NUMPY_NEAR(slack, knd::fft::irfft2(spectrum, {3, 5}, {0, 1}, norm::forward), "15 * x", x);
  EXPECT_TRUE(spectrum.to_vector() == before);
}

TEST(Fft, InverseRealTransformIgnoresImaginaryEnds) {
  for (const index_t n : {8192, 16384}) {
    const auto spectrum = knd::zeros<complex64>({n / 2 + 1});
    spectrum(0) = complex64(2 * static_cast<float>(n), 5000);
    spectrum(-1) = complex64(0, 700);
    EXPECT_NUMPY(knd::fft::irfft(spectrum, n), "np.full(n, 2, np.float32)", n);
  }
}

TEST(Fft, CachedAndEvictedPlansGiveTheSameBits) {
  const auto z = test::sample<complex128>({12, 10});
  const auto other = test::sample<complex128>({12, 10}, test::values::ordinary, 2);
  const auto first = knd::fft::fft2(z).to_vector();
  EXPECT_NUMPY_NEAR(slack, knd::fft::fft2(other), "np.fft.fft2(other)", other);
  EXPECT_TRUE(knd::fft::fft2(z).to_vector() == first);
  for (index_t batch = 1; batch <= 70; ++batch) knd::fft::fft(knd::zeros<complex128>({batch, 4}));
  EXPECT_TRUE(knd::fft::fft2(z).to_vector() == first);
}

TEST(Fft, ThreadsMayPlanAtOnce) {
  const auto z = test::sample<complex128, knd::host>({200});
  constexpr int lengths = 100;
  const auto sweep = [&](std::vector<complex128>* ends) {
    for (int n = 1; n <= lengths; ++n) ends->push_back(knd::fft::fft(z, n)(-1));
  };
  std::vector<complex128> ends[3];
  std::thread other(sweep, &ends[0]);
  sweep(&ends[1]);
  other.join();
  sweep(&ends[2]);
  EXPECT_TRUE(ends[0] == ends[2] && ends[1] == ends[2]);
}

TEST(Fft, PlansAndIdleMemoryGoAtFinalize) {
  SKIP_WITHOUT_POOL();
  const auto outlive = [] {
    static const auto spectrum = knd::fft::rfft(knd::ones<float>(8));
    const bool had_idle_memory = knd::pool::usage().cached > 0;
    Kokkos::finalize();
    try {
      knd::fft::irfft(spectrum);
    } catch (const knd::usage_error& error) {
      std::fputs(error.what(), stderr);
    }
    std::exit(had_idle_memory && knd::pool::usage().cached == 0 ? 0 : 1);
  };
  EXPECT_EXIT(outlive(), testing::ExitedWithCode(0), "after Kokkos::finalize");
}

TEST(Fft, ErrorsNameTheCause) {
  const auto z = knd::zeros<complex64>({3, 1});
  EXPECT_KND_ERROR(value_error, "knd::fft::fft: a transform's length must be positive, not -1",
                   knd::fft::fft(z, -1));
  EXPECT_KND_ERROR(value_error, "fft::irfft: a transform's length must be positive, not 0",
                   knd::fft::irfft(z));
  EXPECT_KND_ERROR(index_error, "fft::ifft", knd::fft::ifft(z, _, 2));
  EXPECT_KND_ERROR(error, "fft::fftn", knd::fft::fftn(z, {}, {0, 0}));
  EXPECT_KND_ERROR(shape_error, "lengths (4,) do not match the axes (0, 1)",
                   knd::fft::fft2(z, {4}));
  EXPECT_KND_ERROR(shape_error, "fft::fft2",
                   knd::fft::fft2(z, {index_t{1} << 40, index_t{1} << 40}));
}

}  // namespace
