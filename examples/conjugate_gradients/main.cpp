// Solves A x = b by conjugate gradients, where A is the covariance matrix of a Gaussian process.
#include <iostream>
#include <knd/linalg.hpp>
#include <utility>

using knd::_, knd::newaxis;

/// Improves x until the residual is `tolerance` times b, and returns the number of steps taken.
int solve(const knd::array<double>& a, const knd::array<double>& b, const knd::array<double>& x,
          double tolerance) {
  const double goal = tolerance * tolerance * knd::dot(b, b).item();
  const knd::array<double> residual = knd::copy(b);
  knd::gemv(-1, a, x, 1, residual);
  knd::array<double> direction = knd::copy(residual);
  knd::array<double> squared = knd::dot(residual, residual);

  int steps = 0;
  // The inner products are 0-d arrays that stay on the device. Only this test waits for one.
  for (; steps < b.size() && squared.item() > goal; ++steps) {
    const auto image = knd::matmul(a, direction);
    const auto length = squared / knd::dot(direction, image);
    x.assign(x + length * direction);
    residual.assign(residual - length * image);
    const auto previous = std::exchange(squared, knd::dot(residual, residual));
    direction = residual + squared / previous * direction;
  }
  return steps;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const int n = 500;
  const knd::array<double> t = knd::arange<double>(n) / n;
  const auto distance = t(_, newaxis) - t;
  const knd::array<double> a = knd::exp(-200 * distance * distance) + 0.1 * (distance == 0);
  const knd::array<double> exact = knd::sin(20 * t) + t;

  const auto x = knd::zeros({n});
  const int steps = solve(a, knd::matmul(a, exact), x, 1e-12);
  const double error = knd::max(knd::abs(x - exact)).item();
  std::cout << steps << " steps, largest error " << error << '\n';
  return error < 1e-8 ? 0 : 1;
}
