#include <harness/bench.hpp>
#include <knd/fft.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cufft.h>
#else
#include <fftw3.h>
#endif

namespace bench {
namespace {

namespace fft = knd::fft;
using complex = Kokkos::complex<float>;

/// One call of the vendor's library, with its plan and its output made beforehand. It transforms
/// `batch` arrays that follow each other or, with a stride, that interleave.
template <class T>
void measure_vendor(const knd::array<T>& x, const knd::array<complex>& y, const knd::shape& lengths,
                    std::int64_t stride = 1) {
  constexpr bool is_real = std::is_same_v<T, float>;
  std::vector<int> n(lengths.begin(), lengths.end());
  const auto rank = static_cast<int>(n.size()), step = static_cast<int>(stride);
  const auto size = static_cast<int>(knd::detail::element_count(lengths, "bench"));
  const int batch = static_cast<int>(x.size()) / size, distance = step > 1 ? 1 : size;
#ifdef KOKKOS_ENABLE_CUDA
  const auto check = [](cufftResult status) {
    if (status != CUFFT_SUCCESS) throw std::runtime_error("cuFFT: " + std::to_string(status));
  };
  auto* const out = reinterpret_cast<cufftComplex*>(y.data());
  int* const embedding = step > 1 ? n.data() : nullptr;
  cufftHandle plan;
  check(cufftPlanMany(&plan, rank, n.data(), embedding, step, distance, embedding, step, distance,
                      is_real ? CUFFT_R2C : CUFFT_C2C, batch));
  check(cufftSetStream(plan, Kokkos::Cuda().cuda_stream()));
  measure(0, [&] {
    check(is_real
              ? cufftExecR2C(plan, reinterpret_cast<float*>(x.data()), out)
              : cufftExecC2C(plan, reinterpret_cast<cufftComplex*>(x.data()), out, CUFFT_FORWARD));
    return y;
  });
  check(cufftDestroy(plan));
#else
#ifdef KND_FFTW_THREADS
  if (fftwf_init_threads() != 0) fftwf_plan_with_nthreads(x.size() > 4096 ? host_threads() : 1);
#endif
  // FFTW_ESTIMATE, as in knd: a measured plan differs from run to run, and takes seconds to find.
  auto* const out = reinterpret_cast<fftwf_complex*>(y.data());
  auto* const plan =
      is_real ? fftwf_plan_dft_r2c(rank, n.data(), reinterpret_cast<float*>(x.data()), out,
                                   FFTW_ESTIMATE)
              : fftwf_plan_many_dft(
                    rank, n.data(), batch, reinterpret_cast<fftwf_complex*>(x.data()), nullptr,
                    step, distance, out, nullptr, step, distance, FFTW_FORWARD, FFTW_ESTIMATE);
  if (plan == nullptr) throw std::runtime_error("FFTW has no plan");
  measure(0, [&] {
    fftwf_execute(plan);
    return y;
  });
  fftwf_destroy_plan(plan);
#endif
}

std::int64_t side() { return extent(2048, 4096); }
knd::array<complex> square(std::int64_t n = side()) { return input<complex>({n, n}); }
knd::array<complex> cube(std::int64_t n = extent(128, 256)) { return input<complex>({n, n, n}); }

/// A case for knd, and the same transform as the vendor's. `z` is its input.
#define KND_FFT_BENCHMARK(name, make_input, transform, ...)           \
  KND_BENCHMARK(name) {                                               \
    const auto z = make_input;                                        \
    measure(0, [&] { return transform; });                            \
  }                                                                   \
  KND_PEER_BENCHMARK(vendor, name) {                                  \
    const auto z = make_input;                                        \
    const auto result = transform; /* for its shape and its layout */ \
    result.assign(0);                                                 \
    measure_vendor(z, result, __VA_ARGS__);                           \
  }

KND_FFT_BENCHMARK(fft2, square(), fft::fft2(z), z.shape())
KND_FFT_BENCHMARK(fft2_fortran, knd::transpose(square()), fft::fft2(z), z.shape())
KND_FFT_BENCHMARK(fft_rows, square(), fft::fft(z), side())
KND_FFT_BENCHMARK(fft_columns, square(), fft::fft(z, knd::_, 0), side(), side())
KND_FFT_BENCHMARK(fft_long, knd::ravel(square()), fft::fft(z), z.shape())
KND_FFT_BENCHMARK(fft3, cube(), fft::fftn(z), z.shape())
KND_FFT_BENCHMARK(rfft2, input({side(), side()}), fft::rfft2(z), z.shape())
KND_FFT_BENCHMARK(fft_1k, input<complex>({extent(1000)}), fft::fft(z), z.shape())
KND_FFT_BENCHMARK(fft2_64, square(extent(64)), fft::fft2(z), z.shape())

KND_BENCHMARK(fft2_shift) {
  const auto z = square();
  measure(0, [&] { return fft::fftshift(fft::fft2(z)); });
}

KND_BENCHMARK(ifft2_shift) {
  const auto z = square();
  measure(0, [&] { return fft::ifft2(fft::ifftshift(z)); });
}

}  // namespace
}  // namespace bench
