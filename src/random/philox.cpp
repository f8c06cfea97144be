// Philox on the host. x86 multiplies the low words of 64-bit lanes in one instruction, which
// compilers do not find by themselves.
#include <cstring>
#include <knd/random/philox.hpp>

// Device compilers refuse vector types in a function that a device may call.
#if defined(__SSE2__) && !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP) && \
    !defined(KOKKOS_ENABLE_SYCL)
#define KND_X86_PHILOX
#include <immintrin.h>
#endif

namespace knd::detail {

#ifdef KND_X86_PHILOX
namespace {

#if defined(__AVX512F__)
using lanes [[gnu::vector_size(64)]] = std::uint64_t;
// With a mask, since GCC 12 warns within the plain form.
lanes multiply(lanes x, lanes y) {
  return lanes(_mm512_maskz_mul_epu32(255, __m512i(x), __m512i(y)));
}
#elif defined(__AVX2__)
using lanes [[gnu::vector_size(32)]] = std::uint64_t;
lanes multiply(lanes x, lanes y) { return lanes(_mm256_mul_epu32(__m256i(x), __m256i(y))); }
#else
using lanes [[gnu::vector_size(16)]] = std::uint64_t;
lanes multiply(lanes x, lanes y) { return lanes(_mm_mul_epu32(__m128i(x), __m128i(y))); }
#endif

lanes everywhere(std::uint64_t x) { return lanes{} + x; }

// One word of consecutive blocks, in the low half of each lane. Nothing reads the high halves.
struct words {
  static constexpr int count = sizeof(lanes) / sizeof(std::uint32_t);

  words operator^(const words& other) const { return {even ^ other.even, odd ^ other.odd}; }
  words operator^(std::uint32_t key) const {
    return {even ^ everywhere(key), odd ^ everywhere(key)};
  }
  words high_halves() const { return {even >> 32, odd >> 32}; }

  void store(std::uint32_t* to) const {
    const lanes interleaved = (even & everywhere(0xFFFFFFFF)) | odd << 32;
    std::memcpy(to, &interleaved, sizeof interleaved);
  }

  lanes even, odd;
};

halves<words> full_product(const words& x, std::uint32_t by) {
  const words product{multiply(x.even, everywhere(by)), multiply(x.odd, everywhere(by))};
  return {product.high_halves(), product};
}

}  // namespace

[[gnu::flatten]] void fill_run(const philox& bits, std::int64_t ahead, philox_run& run) {
  const std::uint64_t seed = bits.seed;
  const words stream{everywhere(bits.stream), everywhere(bits.stream)};
  constexpr std::uint64_t even_numbers[] = {0, 2, 4, 6, 8, 10, 12, 14};
  lanes even;
  std::memcpy(&even, even_numbers, sizeof even);
  even += everywhere(bits.position + static_cast<std::uint64_t>(ahead));

  // Left as a loop, GCC splits it by store and computes every block three times.
#pragma GCC unroll 16
  for (int i = 0; i < run_length; i += words::count, even += everywhere(words::count)) {
    const words at{even, even + everywhere(1)};
    const four_words<words> counter{at, at.high_halves(), stream, stream.high_halves()};
    const four_words<words> x = philox_rounds(counter, low_word(seed), high_word(seed));
    x.a.store(run.a + i);
    x.b.store(run.b + i);
    x.c.store(run.c + i);
    x.d.store(run.d + i);
  }
}
#else
void fill_run(const philox& bits, std::int64_t ahead, philox_run& run) {
  const philox local = bits;
#pragma omp simd
  for (int i = 0; i < run_length; ++i) {
    const philox_block x = local(ahead + i);
    run.a[i] = x.a;
    run.b[i] = x.b;
    run.c[i] = x.c;
    run.d[i] = x.d;
  }
}
#endif

}  // namespace knd::detail
