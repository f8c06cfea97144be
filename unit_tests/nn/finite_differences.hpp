#pragma once

#include <gtest/gtest.h>

#include <knd/array.hpp>

namespace test {

/// Compares `gradient` with central differences of `f`, which maps an array to a number.
template <class Space, class Function>
void expect_gradient(const knd::array<double, Space>& x, const Function& f,
                     const std::vector<double>& gradient) {
  constexpr double h = 1e-6;
  const auto moved = knd::copy(x, knd::order::c);
  const auto flat = knd::ravel(moved);
  const std::vector<double> values = x.to_vector();
  ASSERT_EQ(gradient.size(), values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    flat(i) = values[i] + h;
    const double above = f(moved);
    flat(i) = values[i] - h;
    const double below = f(moved);
    flat(i) = values[i];
    EXPECT_NEAR(gradient[i], (above - below) / (2 * h), 1e-7) << "at element " << i;
  }
}

}  // namespace test
