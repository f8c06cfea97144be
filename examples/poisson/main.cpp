// Solves Poisson's equation, laplacian(u) = f, on a periodic rectangle, by Fourier transform.
#include <iostream>
#include <knd/fft.hpp>
#include <numbers>

namespace {

using knd::_, knd::newaxis;

constexpr double tau = 2 * std::numbers::pi;

// The solution whose mean is 0, for samples of f that lie dx and dy apart.
knd::array<double> solve(const knd::array<double>& f, double dx, double dy) {
  const auto kx = knd::fft::fftfreq(f.shape(0), dx / tau)(_, newaxis);
  const auto ky = knd::fft::rfftfreq(f.shape(1), dy / tau);
  const auto k2 = kx * kx + ky * ky;
  // Lazy: the division runs inside the pass that feeds and scales the inverse transform.
  return knd::fft::irfft2(knd::fft::rfft2(f) * knd::where(k2 > 0, -1 / k2, 0), f.shape());
}

}  // namespace

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  constexpr int nx = 256, ny = 135;
  constexpr double dx = tau / nx, dy = tau / 2 / ny;
  const auto x = knd::arange(nx)(_, newaxis) * dx;
  const auto y = knd::arange(ny) * dy;

  // A known solution, and its Laplacian.
  const knd::array sx = knd::sin(x), cy = knd::cos(2 * y);
  const knd::array exact = knd::exp(sx + cy);
  const knd::array f = exact * ((1 - sx * sx - sx) + 4 * (1 - cy * cy - cy));

  const double error = knd::max(knd::abs(solve(f, dx, dy) - (exact - knd::mean(exact)))).item();
  std::cout << "largest error on a grid of " << f.shape() << ": " << error << '\n';
  return error < 1e-11 ? 0 : 1;
}
