// Five whole programs. programs.hpp has their data, and kokkos_programs.cpp has them by hand.
#include "programs.hpp"

#include <utility>

#include "../../examples/two_layer_network/network.hpp"

namespace bench {
namespace {

using knd::_, knd::newaxis, knd::slice;

constexpr slice in(1, -1), lo(_, -2), hi(2, _);

KND_BENCHMARK(program_heat3d) {
  const heat_problem heat;
  measure(0, [&] {
    auto u = knd::copy(heat.start), next = knd::copy(heat.start);
    for (int step = 0; step < heat.steps; ++step) {
      const auto neighbours = u(lo, in, in) + u(hi, in, in) + u(in, lo, in) + u(in, hi, in) +
                              u(in, in, lo) + u(in, in, hi);
      next(in, in, in) = (1 - 6 * heat.rate) * u(in, in, in) + heat.rate * neighbours;
      std::swap(u, next);
    }
    return u;
  });
}

KND_BENCHMARK(program_cg) {
  const poisson_problem poisson;
  measure(0, [&] {
    const auto x = knd::zeros_like(poisson.source), r = knd::copy(poisson.source);
    const auto p = knd::pad(r, 1);
    auto squared = knd::vdot(r, r);
    for (int step = 0; step < poisson.steps; ++step) {
      const auto image = 4 * p(in, in) - (p(lo, in) + p(hi, in) + p(in, lo) + p(in, hi));
      const auto length = knd::copy(squared / knd::vdot(p(in, in), image));
      r.assign(r - length * image);
      const auto previous = std::exchange(squared, knd::vdot(r, r));
      knd::fuse(knd::into(x) += length * p(in, in),
                knd::into(p(in, in)) = r + knd::copy(squared / previous) * p(in, in));
    }
    return x;
  });
}

KND_BENCHMARK(program_kmeans) {
  const kmeans_problem kmeans;
  const auto& points = kmeans.points;
  measure(0, [&] {
    auto centres = kmeans.start;
    for (int step = 0; step < kmeans.steps; ++step) {
      const auto products = knd::matmul(points, knd::transpose(centres));
      const auto nearest = knd::argmin(knd::vecdot(centres, centres) - 2 * products, 1);
      const auto sums = knd::zeros_like(centres);
      knd::add_at(sums, nearest, points, knd::mode::clip, knd::unordered);
      const auto counts = knd::astype<float>(knd::bincount(nearest, centres.shape(0))(_, newaxis));
      centres = sums / knd::maximum(counts, 1);
    }
    return centres;
  });
}

KND_BENCHMARK(program_black_scholes) {
  const options_problem options;
  const auto &spot = options.spot, &strike = options.strike, &years = options.years;
  constexpr double rate = options_problem::rate, volatility = options_problem::volatility;
  const auto normal_cdf = [](const auto& d) { return 0.5 + 0.5 * knd::erf(d * 0.70710678); };
  measure(0, [&] {
    const auto spread = volatility * knd::sqrt(years);
    const auto d =
        (knd::log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
    return spot * normal_cdf(d) - strike * knd::exp(-rate * years) * normal_cdf(d - spread);
  });
}

// A formula loads an array for each use. A functor loads it once, but a host does not vectorise it.
KND_BENCHMARK(black_scholes_map) {
  const options_problem options;
  measure(0, [&] { return knd::map(call_price(), options.spot, options.strike, options.years); });
}

KND_BENCHMARK(program_network) {
  const network_problem task;
  measure(0, [&] {
    spirals::network net(knd::copy(task.w1), knd::copy(task.w2));
    for (int step = 0; step < task.steps; ++step) net.learn({task.points, task.labels});
    return net.w2.value;
  });
}

}  // namespace
}  // namespace bench
