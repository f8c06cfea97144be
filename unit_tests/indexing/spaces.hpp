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

/// `picked` reads and writes what x[parts] does in NumPy. `names` are variables that `parts` uses.
template <class Space, class Selection>
void expect_subscript(const knd::array<float, Space>& x, const std::string& parts,
                      const Selection& picked,
                      const std::vector<std::pair<std::string, std::string>>& names) {
  SCOPED_TRACE(parts);
  std::string source;
  for (const auto& [name, value] : names) source += name + " = " + value + "; ";
  source += "x[" + parts + "]";
  EXPECT_NUMPY(picked, source, x);
  const auto v = sample<float, Space>(picked.shape(), values::special, 5);
  EXPECT_NUMPY((picked.assign(v), x), source + " = v; x", x, v);
}

}  // namespace test
