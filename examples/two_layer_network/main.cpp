// A network with one hidden layer learns to tell three interleaved spirals apart.
#include <iostream>
#include <knd/linalg.hpp>
#include <knd/nn.hpp>
#include <knd/random.hpp>
#include <numbers>

namespace {

using knd::_;
using matrix = knd::array<float>;

constexpr int classes = 3, hidden_units = 64, steps = 500;
constexpr double learning_rate = 0.5, momentum = 0.9;

struct samples {
  matrix points;
  knd::array<std::int64_t> labels;
};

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

struct parameter {
  explicit parameter(const matrix& start)
      : value(start), velocity(knd::zeros<float>(start.shape())) {}

  void descend(const matrix& gradient) {
    velocity.assign(momentum * velocity - learning_rate * gradient);
    value += velocity;
  }

  matrix value, velocity;
};

struct network {
  explicit network(knd::random::generator& random)
      : w1(random.normal<float>({2, hidden_units})),
        b1(knd::zeros<float>({hidden_units})),
        w2(random.normal<float>(0.0, 0.1, {hidden_units, classes})),
        b2(knd::zeros<float>({classes})) {}

  matrix hidden(const matrix& points) const {
    return knd::maximum(knd::matmul(points, w1.value) + b1.value, 0);
  }

  // The bias is added inside the kernel that finds the loss, the softmax and the best class.
  auto judge(const matrix& h, const knd::array<std::int64_t>& labels) const {
    return knd::nn::softmax_cross_entropy(knd::matmul(h, w2.value) + b2.value, labels);
  }

  void learn(const samples& batch) {
    const matrix h = hidden(batch.points);
    const matrix softmax = judge(h, batch.labels).softmax;
    const matrix by_logits =
        knd::nn::softmax_cross_entropy_gradient(softmax, batch.labels) / batch.labels.size();
    const matrix by_hidden = knd::where(h > 0, knd::matmul(by_logits, knd::transpose(w2.value)), 0);
    w2.descend(knd::matmul(knd::transpose(h), by_logits));
    b2.descend(knd::sum(by_logits, 0));
    w1.descend(knd::matmul(knd::transpose(batch.points), by_hidden));
    b1.descend(knd::sum(by_hidden, 0));
  }

  // Prints the loss, and returns the share of the samples that get the right class.
  double score(const char* when, const samples& unseen) const {
    const auto [loss, softmax, best] = judge(hidden(unseen.points), unseen.labels);
    const double accuracy = knd::mean(best == unseen.labels).item();
    std::cout << when << ": loss " << knd::mean(loss).item() << ", accuracy " << accuracy << '\n';
    return accuracy;
  }

  parameter w1, b1, w2, b2;
};

}  // namespace

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  knd::random::generator random(1);
  const samples training = draw_spirals(random, 300), unseen = draw_spirals(random, 1000);

  network net(random);
  const double before = net.score("untrained", unseen);
  for (int step = 0; step < steps; ++step) net.learn(training);
  const double after = net.score("trained", unseen);
  return before < 0.6 && after > 0.97 ? 0 : 1;
}
