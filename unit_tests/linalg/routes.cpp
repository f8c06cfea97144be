// The table of routes in docs/reference/linalg.md, as a Kokkos tool sees them.
#include <KokkosKernels_config.h>
#include <sys/mman.h>

#include <linalg/cases.hpp>
#include <support/events.hpp>

namespace test {
namespace {

using knd::_, knd::slice;
using testing::Contains, testing::Each, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

constexpr bool on_gpu = !knd::detail::runs_on_host<knd::device>;

// Whether Kokkos Kernels reaches a vendor's BLAS in the default space.
#if !defined(KND_PORTABLE_DEVICE) && \
    (defined(KOKKOSKERNELS_ENABLE_TPL_CUBLAS) || defined(KOKKOSKERNELS_ENABLE_TPL_ROCBLAS))
constexpr bool passes_on = true;
#elif defined(KOKKOSKERNELS_ENABLE_TPL_BLAS)
constexpr bool passes_on = !on_gpu;
#else
constexpr bool passes_on = false;
#endif

#if !defined(KND_PORTABLE_DEVICE) && (defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP))
constexpr bool calls_vendor = true;
#else
constexpr bool calls_vendor = KND_HAS_CBLAS && !on_gpu;
#endif

const std::string tiles = "knd::matmul", reduction = "knd::dot";
const std::string direct = calls_vendor ? "knd::gemm[" : passes_on ? "KokkosBlas::gemm[TPL" : tiles;
const std::string gemm = passes_on ? "KokkosBlas::gemm[TPL" : direct;
const std::string gemv = passes_on ? "KokkosBlas::gemv[TPL" : on_gpu ? reduction : "knd::gemv";
const std::string ger = passes_on ? "KokkosBlas::ger[TPL" : on_gpu ? "knd::ger" : "KokkosBlas::ger";

/// The regions and kernels of some work, which must not make the host wait for a GPU.
std::vector<std::string> labels_of(const std::function<void()>& work) {
  work();  // fills the pool, and makes the vendors' handles
  events seen = watch(work);
  if (on_gpu) {
    EXPECT_THAT(seen.waits, IsEmpty());
  }
  seen.regions.insert(seen.regions.end(), seen.kernels.begin(), seen.kernels.end());
  return seen.regions;
}

/// Nothing else runs, so nothing is copied.
auto only(const std::string& label) {
  return testing::AllOf(Contains(HasSubstr(label)), Each(HasSubstr(label)));
}

template <class T>
std::vector<std::string> route(const knd::array<T>& a, const knd::array<T>& b) {
  return labels_of([&] { knd::matmul(a, b); });
}

/// A square matrix in C order and in Fortran order, each dense and padded.
template <class T>
std::vector<knd::array<T>> orders(int n) {
  const auto dense = whole<T>({n, n}), padded = whole<T>({n, n + 3})(_, slice(1, -2));
  return {dense, knd::transpose(dense), padded, knd::transpose(padded)};
}

template <class T>
void check_no_copy() {
  const auto x = whole<T>({48}), y = whole<T>({48}, 2);
  for (const auto& a : orders<T>(48)) {
    const bool streams = passes_on || !knd::detail::is_complex<T>;
    EXPECT_THAT(route(a, x), only(streams ? gemv : reduction));
    EXPECT_THAT(route(x, a), only(streams ? gemv : reduction));
    EXPECT_THAT(labels_of([&] { knd::ger(2, x, y, a); }), only(ger));
    for (const auto& b : orders<T>(48)) {
      EXPECT_THAT(route(a, b), only(gemm));
      for (const auto& c : orders<T>(48)) {
        EXPECT_THAT(labels_of([&] { knd::gemm(2, a, b, 3, c); }), only(gemm));
      }
    }
  }
}

TEST(Routes, EveryOrderReachesTheBlasWithoutACopy) {
  check_no_copy<float>();
  check_no_copy<complex128>();
}

TEST(Routes, Vectors) {
  const auto x = whole({100});
  EXPECT_THAT(route(x, x), only(on_gpu ? "KokkosBlas::dot" : reduction));
  EXPECT_THAT(route(x, knd::flip(x)), only(reduction));
  EXPECT_THAT(labels_of([&] { knd::outer(x, x); }), only("knd::outer"));
  EXPECT_THAT(route(knd::flip(whole({100, 100})), x), only(reduction));
}

TEST(Routes, SmallMatricesAndIntegersTakeTheTiles) {
  EXPECT_THAT(route(whole({4, 4}), whole({4, 4})), ElementsAre(tiles));
  EXPECT_THAT(route(whole({50, 16, 16}), whole({50, 16, 16})), ElementsAre(tiles));
  EXPECT_THAT(route(whole({500, 3}), whole({3, 3})), ElementsAre(tiles));
  EXPECT_THAT(route(whole<std::int8_t>({70, 70}), whole<std::int8_t>({70, 70})),
              ElementsAre(tiles));
}

TEST(Routes, AGpuRunsALargeGerOnTheEngine) {
  const auto a = knd::ones<float>({2048, 2048}), x = knd::ones<float>({2048});
  EXPECT_THAT(route(a, x), only(gemv));
  EXPECT_THAT(labels_of([&] { knd::ger(2, x, x, a); }), only(on_gpu ? "knd::ger" : ger));
  const auto y = knd::copy(x);
  knd::gemv(2, a, x, 3, y);
  EXPECT_THAT(y.to_vector(), Each(2 * 5 * 2048 + 3));
}

TEST(Routes, Stacks) {
  const auto stack = whole({3, 70, 70});
  EXPECT_THAT(route(stack, stack), only(direct));
  EXPECT_THAT(route(stack, stack[0]), ElementsAre(HasSubstr(gemm)));
  EXPECT_THAT(route(stack, stack(_, _, slice(0, 1))), only(reduction));
  EXPECT_THAT(labels_of([&] { knd::einsum("bij,bkj->bki", stack, stack); }), only(direct));
}

TEST(Routes, OtherStridesAreCopiedFirst) {
  const auto a = whole({48, 48});
  const auto labels = route(knd::flip(a), a);
  if (gemm == tiles) {  // which take any strides
    EXPECT_THAT(labels, ElementsAre(tiles));
  } else {
    EXPECT_THAT(labels, testing::UnorderedElementsAre("knd::copy", HasSubstr(gemm)));
  }
}

TEST(Routes, ASmallResultOfLongSumsUsesNoAtomics) {
  const auto a = sample<float>({5, 3000});
  if (calls_vendor) {
    EXPECT_THAT(route(a, knd::transpose(a)), only(on_gpu ? direct : gemm));
  }
  const auto first = knd::matmul(a, knd::transpose(a)).to_vector();
  for (int i = 0; i < 5; ++i) EXPECT_EQ(knd::matmul(a, knd::transpose(a)).to_vector(), first);
}

TEST(Routes, ALengthPastIntTakesTheEngine) {
  const knd::index_t k = (knd::index_t{1} << 31) + 256;
  const auto row = knd::broadcast_to(knd::ones<float>({}), {1, k});
  EXPECT_EQ(knd::matmul(row, knd::transpose(row)).item(), static_cast<float>(k));
}

TEST(Routes, ARowStridePastIntDoesNotReachTheBlas) {
  const knd::index_t pitch = (knd::index_t{1} << 32) + 64;  // as an int, a plausible 64
  const std::size_t bytes = (pitch + 64) * sizeof(float);   // of which two pages are touched
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) GTEST_SKIP() << "the address space is limited";
  const std::shared_ptr<void> owner(memory, [=](void* start) { munmap(start, bytes); });
  const auto wide =
      knd::asarray<knd::host>(static_cast<float*>(memory), {2, 20}, {pitch, 1}, owner);
  const auto a = whole<float, knd::host>({2, 20}), b = whole<float, knd::host>({20, 20}, 2);
  const auto expected = knd::matmul(a, b).to_vector();
  wide.assign(a);
  EXPECT_EQ(knd::matmul(wide, b).to_vector(), expected);
  knd::gemm(1, a, b, 0, wide);
  EXPECT_EQ(wide.to_vector(), expected);
}

}  // namespace
}  // namespace test
