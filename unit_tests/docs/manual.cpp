// Runs the C++ of each page of the manual, between the names that it takes for granted and checks
// of what it made. The pages cover every topic, so this also checks what a profiler calls the work.
#include <gmock/gmock.h>

#include <iostream>
#include <knd/knd.hpp>

#include "io/folder.hpp"
#include "support/events.hpp"

#undef NDEBUG
#include <cassert>

// Each page is a function, since nvcc allows no device lambda in the body of a test.
namespace page {

using knd::_, knd::shape, knd::slice;
using testing::Each, testing::ElementsAre, testing::FloatNear;

/// 0, 1, 2, ... in C order.
template <class T = double>
knd::array<T> ramp(const shape& extents) {
  knd::index_t size = 1;
  for (const knd::index_t extent : extents) size *= extent;
  return knd::reshape(knd::arange<T>(0, size), extents);
}

void tutorial() {
#include "docs/tutorial.md.inc"
}

void kokkos() {
#include "docs/kokkos.md.inc"
  EXPECT_NEAR(position.to_vector()[0], std::cos(10.0), 0.01);
}

void creation() {
  const int n = 2;
  const auto a = ramp({2, 3}), b = ramp({2, 4}), r = ramp({5}), t = ramp({5});
  const auto first = ramp<float>({4}), second = ramp<float>({4});
#include "docs/reference/creation.md.inc"
  EXPECT_THAT(hilbert.to_vector(), ElementsAre(1, 0.5, 0.5, 1.0 / 3));
  EXPECT_EQ(X.shape(), (shape{128, 64}));
  EXPECT_EQ(wide.shape(), (shape{2, 7}));
  EXPECT_EQ(points.shape(), (shape{5, 2}));
  EXPECT_EQ(film.shape(), (shape{2, 4}));
}

void elementwise() {
  const knd::array<float> x{-100, 2};
  const knd::array<int> counts{3, 4};
  const auto w = ramp({2}), u = ramp({2}), v = ramp({2}), a = ramp({2, 2});
  const double dt = 0.5;
  const auto z = knd::full<Kokkos::complex<double>>({1}, -2);
#include "docs/reference/elementwise.md.inc"
  EXPECT_THAT(y.to_vector(), ElementsAre(FloatNear(-1, 1e-6F), 2));
  EXPECT_THAT(total.to_vector(), ElementsAre(0, 4));
  EXPECT_THAT(u.to_vector(), ElementsAre(0, 1.5));
  EXPECT_THAT(v.to_vector(), ElementsAre(0, 0.5));
  EXPECT_THAT(a.to_vector(), ElementsAre(2, 3, 0, 1));
  EXPECT_DOUBLE_EQ(size.item(), 2);
}

void indexing() {
  const auto a = ramp<float>({3, 3}), x = ramp<float>({3, 3}), column = ramp<float>({3, 1});
  const knd::array<int> i{2}, j{0};
#include "docs/reference/indexing.md.inc"
  EXPECT_THAT(rows.to_vector(), ElementsAre(0, 1, 2, 6, 7, 8));
  EXPECT_THAT(d.to_vector(), ElementsAre(6, 6, 6));
  EXPECT_THAT(a.to_vector(), ElementsAre(0, 1, 2, 4, 4, 5, 2, 7, 8));
  EXPECT_THAT(large.to_vector(), ElementsAre(5, 6, 7, 8));
  EXPECT_THAT(x.to_vector(), ElementsAre(0, 1, 2, 3, 4, 0, 0, 0, 0));
}

void linalg() {
  const auto a = ramp({2, 2}), b = ramp({2, 2}), x = ramp({3}), y = knd::ones({3});
  const auto q = ramp({2, 3, 4, 5}), k = ramp({2, 6, 4, 5});
  const int m = 2;
#include "docs/reference/linalg.md.inc"
  EXPECT_THAT(c.to_vector(), ElementsAre(5, 9, 15, 35));
  EXPECT_EQ(distance, 2);
  EXPECT_EQ(scores.shape(), (shape{2, 4, 3, 6}));
}

void nn() {
  const auto images = ramp({2, 3, 8, 8}), filters = ramp({4, 3, 3, 3}), picture = ramp({9, 9});
  const auto h = ramp({2, 3}), w = ramp({3, 4}), bias = ramp({4});
  const knd::array<int> labels{3, 0};
#include "docs/reference/nn.md.inc"
  EXPECT_EQ(features.shape(), (shape{2, 4, 4, 4}));
  EXPECT_THAT(best.to_vector(), ElementsAre(3, 3));
  EXPECT_NEAR(gradient.to_vector()[4], -0.5, 1e-9);
  EXPECT_NEAR(blurred.to_vector()[40], 40, 1e-9);
}

void random() {
#include "docs/reference/random.md.inc"
  EXPECT_EQ(noise.shape(), x.shape());
  EXPECT_THAT(dice.to_vector(), Each(testing::AnyOf(1, 2, 3, 4, 5, 6)));
  EXPECT_EQ(batch.shape(), (shape{32, 3}));
}

void rearranging() {
  const auto a = ramp({3, 4}), u = ramp({3, 4}), next = ramp({3, 4});
#include "docs/reference/rearranging.md.inc"
  EXPECT_DOUBLE_EQ(next.to_vector()[0], 1.6);
}

void sorting() {
  const knd::array<double> scores{{3, 1, 2}}, x = ramp({5}), speed = ramp({8}), q{1, 2, 4};
  const knd::array<int> y{7, 5, 7}, cell{1, 0, 1};
  const auto names = ramp({1, 3}), charge = ramp({2});
#include "docs/reference/sorting.md.inc"
  EXPECT_THAT(ranked.to_vector(), ElementsAre(1, 2, 0));
  EXPECT_THAT(spread.to_vector(), ElementsAre(1, 3));
  EXPECT_THAT(sizes.to_vector(), ElementsAre(1, 2));
  EXPECT_EQ(counts.to_vector()[8], 1);
  EXPECT_THAT(charge.to_vector(), ElementsAre(2, 6));
}

void statistics() {
  const knd::array<double> t{{290, 310}, {280, 270}}, a{1, 5}, b{2, 1}, x = ramp({2, 3});
#include "docs/reference/statistics.md.inc"
  EXPECT_THAT(hot.to_vector(), ElementsAre(310));
  EXPECT_THAT(at[1].to_vector(), ElementsAre(1));
  EXPECT_EQ(high.item() - low.item(), 5);
  EXPECT_THAT(sd.to_vector(), Each(testing::DoubleEq(1)));
}

#if KND_HAS_FFT
void fft() {
  const auto image = ramp({4, 5}), window = knd::ones({4, 5}), gain = knd::ones({4, 3});
  const auto z = knd::ones<Kokkos::complex<double>>({2, 2});
#include "docs/reference/fft.md.inc"
  EXPECT_NEAR(smooth.to_vector()[7], 7, 1e-12);
  EXPECT_EQ(padded.shape(), (shape{1024, 2}));
  EXPECT_THAT(power.to_vector(), ElementsAre(0, 0, 0, 4));
}
#endif

#if KND_HAS_NPZ
void files() {
  knd::save("field.npy", knd::array<double>{40, 60});
#include "docs/reference/files.md.inc"
  EXPECT_THAT(knd::load("half.npy").to_vector(), ElementsAre(20, 30));
  EXPECT_THAT(hot.to_vector(), ElementsAre(false, true));
}
#endif

#if KND_HAS_DLPACK
void interop() {
  DLManagedTensorVersioned* const in = knd::to_dlpack(ramp<float>({2})).release();
#include "docs/reference/interop.md.inc"
  EXPECT_EQ(knd::from_dlpack<double>(knd::dlpack_ptr(out)).data(), v.data());
  EXPECT_EQ(&b(0, 1), &c(1, 0));
  EXPECT_THAT(u.to_vector(), ElementsAre(0, 1));
}
#endif

}  // namespace page

namespace {

using testing::AnyOf, testing::Each, testing::MatchesRegex;

/// In a folder of its own, as some pages write files.
class Manual : public test::in_folder {
 protected:
  Manual() { std::filesystem::current_path(d); }
  ~Manual() override { std::filesystem::current_path(outside_); }

  static void run_with_labels(void (*code)()) {
    const test::events seen = test::watch(code);
    const auto is_named = MatchesRegex("(knd|KokkosBlas)::[a-z].*");
    const auto is_the_pages_view = MatchesRegex("v|Kokkos::View::initialization \\[v\\].*");
    // Kokkos keeps memory of its own for teams and reductions.
    const auto is_scratch = MatchesRegex("Kokkos::.*[sS]cratch.*");
    EXPECT_THAT(seen.kernels, testing::Contains(is_named));
    EXPECT_THAT(seen.kernels, Each(AnyOf(is_named, is_the_pages_view)));
    EXPECT_THAT(seen.allocations, Each(AnyOf(is_named, is_the_pages_view, is_scratch)));
  }

 private:
  std::filesystem::path outside_ = std::filesystem::current_path();
};

TEST_F(Manual, Tutorial) { page::tutorial(); }
TEST_F(Manual, Kokkos) { page::kokkos(); }
TEST_F(Manual, Creation) { run_with_labels(page::creation); }
TEST_F(Manual, Elementwise) { run_with_labels(page::elementwise); }
TEST_F(Manual, Indexing) { run_with_labels(page::indexing); }
TEST_F(Manual, Linalg) { run_with_labels(page::linalg); }
TEST_F(Manual, Nn) { run_with_labels(page::nn); }
TEST_F(Manual, Random) { run_with_labels(page::random); }
TEST_F(Manual, Rearranging) { run_with_labels(page::rearranging); }
TEST_F(Manual, Sorting) { run_with_labels(page::sorting); }
TEST_F(Manual, Statistics) { run_with_labels(page::statistics); }
#if KND_HAS_FFT
TEST_F(Manual, Fft) { run_with_labels(page::fft); }
#endif
#if KND_HAS_NPZ
TEST_F(Manual, Files) { run_with_labels(page::files); }
#endif
#if KND_HAS_DLPACK
TEST_F(Manual, Interop) { run_with_labels(page::interop); }
#endif

}  // namespace
