// A classifier with one hidden layer, trained by gradient descent with momentum.
#pragma once

#include <knd/linalg.hpp>
#include <knd/nn.hpp>

#include "rates.hpp"

namespace spirals {

using matrix = knd::array<float>;

struct samples {
  matrix points;
  knd::array<std::int64_t> labels;
};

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
  network(const matrix& first_weights, const matrix& second_weights)
      : w1(first_weights),
        b1(knd::zeros<float>({first_weights.shape(1)})),
        w2(second_weights),
        b2(knd::zeros<float>({second_weights.shape(1)})) {}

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

  parameter w1, b1, w2, b2;
};

}  // namespace spirals
