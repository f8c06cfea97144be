// The data of the five whole programs. programs.py makes the same.
#pragma once

#include <harness/bench.hpp>

namespace bench {

/// A cube whose faces keep their temperature.
struct heat_problem {
  static constexpr int steps = 20;
  static constexpr double rate = 0.1;
  knd::array<double> start = input<double>({V, V, V});
};

/// Poisson's equation on a square with zeros around it, for conjugate gradients with no matrix.
struct poisson_problem {
  static constexpr int steps = 20;
  knd::array<double> source = input<double>({S / 2, S / 2});
};

/// The clusters lie well apart, so that rounding moves no point to another.
struct kmeans_problem {
  static constexpr int steps = 10;
  std::int64_t count = extent(1 << 17, 1 << 20), k = extent(64), dimensions = extent(64);
  knd::array<float> start = 4 * input({k, dimensions}, 1);
  knd::array<float> points =
      knd::take(start, integers({count}, k, 2), 0) + (input({count, dimensions}) - 0.9);
};

/// European calls.
struct options_problem {
  static constexpr double rate = 0.02, volatility = 0.3;
  knd::array<float> spot = input({S, S}), strike = input({S, S}, 1), years = input({S, S}, 2);
};

struct call_price {
  KOKKOS_FUNCTION static float normal_cdf(float d) {
    return 0.5F + 0.5F * Kokkos::erf(d * 0.70710678F);
  }

  KOKKOS_FUNCTION float operator()(float spot, float strike, float years) const {
    constexpr auto rate = static_cast<float>(options_problem::rate);
    constexpr auto volatility = static_cast<float>(options_problem::volatility);
    const float spread = volatility * Kokkos::sqrt(years);
    const float d =
        (Kokkos::log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
    return spot * normal_cdf(d) - strike * Kokkos::exp(-rate * years) * normal_cdf(d - spread);
  }
};

/// A batch of the size of small images, for examples/two_layer_network.
struct network_problem {
  static constexpr int steps = 10;
  std::int64_t batch = extent(512, 8192), features = extent(784), hidden = extent(512),
               classes = extent(10);
  knd::array<float> points = input({batch, features}) - 1;
  knd::array<std::int64_t> labels = integers({batch}, classes, 1);
  knd::array<float> w1 = 0.1 * (input({features, hidden}, 1) - 1);
  knd::array<float> w2 = 0.1 * (input({hidden, classes}, 2) - 1);
};

}  // namespace bench
