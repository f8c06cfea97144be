#pragma once

#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

// Compiled once, in take.cpp.
extern template const knd::detail::gather_kernels&
knd::detail::make_gather_kernels<test::emulated_device>();

namespace test {

/// Names, and their values as Python source.
using variables = std::vector<std::pair<std::string, std::string>>;

inline std::string define(const variables& names) {
  std::string source;
  for (const auto& [name, value] : names) source.append(name).append("=").append(value).append(";");
  return source;
}

template <class Space>
void expect_read_and_write(const knd::array<float, Space>& x, const std::string& source,
                           const knd::array<float, Space>& read,
                           const std::function<void(const knd::array<float, Space>&)>& write) {
  EXPECT_NUMPY(read, source, x);
  const auto v = sample<float, Space>(read.shape(), values::special, 5);
  EXPECT_NUMPY((write(v), x), source + " = v; x", x, v);
}

/// `picked` reads and writes what x[parts] does in NumPy.
template <class Space, class Picked>
void expect_subscript(const knd::array<float, Space>& x, const std::string& parts,
                      const Picked& picked, const variables& names) {
  expect_read_and_write<Space>(x, define(names) + "x[" + parts + "]", picked,
                               [&](const knd::array<float, Space>& v) { picked.assign(v); });
}

}  // namespace test
