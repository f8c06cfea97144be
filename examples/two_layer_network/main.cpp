// A network with one hidden layer learns to tell three interleaved spirals apart.
#include <iostream>
#include <knd/random.hpp>
#include <numbers>

#include "network.hpp"

namespace {

using knd::_;
using spirals::network, spirals::samples;

constexpr int classes = 3, hidden_units = 64, steps = 500;

samples draw_spirals(knd::random::generator& random, int count) {
  const auto labels = random.integers(0, classes, {count});
  const auto radius = random.uniform<float>(0.1, 1.0, {count});
  const auto angle = knd::astype<float>(labels) * (2 * std::numbers::pi / classes) + 5 * radius +
                     random.normal<float>(0.0, 0.2, {count});
  const auto points = knd::empty<float>({count, 2});
  points(_, 0) = radius * knd::cos(angle);
  points(_, 1) = radius * knd::sin(angle);
  return {points, labels};
}

// Prints the loss, and returns the share of the samples that get the right class.
double score(const network& net, const char* when, const samples& unseen) {
  const auto [loss, softmax, best] = net.judge(net.hidden(unseen.points), unseen.labels);
  const double accuracy = knd::mean(best == unseen.labels).item();
  std::cout << when << ": loss " << knd::mean(loss).item() << ", accuracy " << accuracy << '\n';
  return accuracy;
}

}  // namespace

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  knd::random::generator random(1);
  const samples training = draw_spirals(random, 300), unseen = draw_spirals(random, 1000);

  const auto first_weights = random.normal<float>({2, hidden_units});
  network net(first_weights, random.normal<float>(0.0, 0.1, {hidden_units, classes}));
  const double before = score(net, "untrained", unseen);
  for (int step = 0; step < steps; ++step) net.learn(training);
  const double after = score(net, "trained", unseen);
  return before < 0.6 && after > 0.97 ? 0 : 1;
}
