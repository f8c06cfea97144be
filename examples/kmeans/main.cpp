// Lloyd's k-means, on points scattered about centres that it must find again.
#include <iostream>
#include <knd/linalg.hpp>
#include <knd/random.hpp>

using knd::_, knd::newaxis;
using matrix = knd::array<float>;
using labels = knd::array<knd::index_t>;

/// The squared distance from each point to each centre. The differences are never stored.
matrix distances(const matrix& points, const matrix& centres) {
  const auto difference = points(_, newaxis, _) - centres;
  return knd::vecdot(difference, difference);
}

/// Each centre in turn is the point that lies farthest from those before it.
matrix spread_centres(const matrix& points, int k) {
  const matrix centres = knd::copy(points(knd::slice(0, k), _));
  for (int i = 1; i < k; ++i) {
    const matrix gaps = knd::min(distances(points, centres(knd::slice(0, i), _)), 1);
    centres[i] = points[knd::argmax(gaps).item()];
  }
  return centres;
}

/// A row for each point, with a 1 in its cluster's column.
matrix membership(const labels& cluster, int k) {
  return knd::astype<float>(cluster(_, newaxis) == knd::arange(k));
}

matrix kmeans(const matrix& points, int k) {
  matrix centres = spread_centres(points, k);
  labels cluster = knd::full<knd::index_t>({points.shape(0)}, -1);
  for (int step = 0; step < 100; ++step) {
    const labels nearest = knd::argmin(distances(points, centres), 1);
    if (knd::all(nearest == cluster)) break;
    cluster = nearest;
    const matrix members = membership(cluster, k);
    const matrix counts = knd::sum(members, 0)(_, newaxis);
    centres = knd::where(counts > 0, knd::einsum("pc,pd->cd", members, points) / counts, centres);
  }
  return centres;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const int n = 20000, k = 10, dimensions = 8;
  knd::random::generator random(1);
  const matrix truth = random.uniform<float>(-20, 20, {k, dimensions});
  const matrix points = random.normal<float>({n, dimensions});
  knd::gemm(1, membership(knd::arange(n) % k, k), truth, 1, points);

  // The mean of n / k points lies about sqrt(dimensions * k / n) = 0.06 from their centre.
  const matrix found = kmeans(points, k);
  const float miss = knd::sqrt(knd::max(knd::min(distances(truth, found), 1))).item();
  std::cout << "each true centre is within " << miss << " of one that was found\n";
  return miss < 0.15F ? 0 : 1;
}
