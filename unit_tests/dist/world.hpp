// Every rank runs every test, and works out on its own what one process would give.
#pragma once

#include <knd/dist.hpp>
#include <random>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/spaces.hpp"

namespace test {

namespace dist = knd::dist;
using knd::_, knd::index_t, knd::shape, knd::slice;

int rank();
int ranks();

/// Every way to seat the ranks on this many axes.
std::vector<shape> grids(int axes);
/// Any grid and order, and halos of 0 to 3.
dist::split any_split(int axes, std::mt19937& random);
/// From 0 to `bound` - 1.
int below(index_t bound, std::mt19937& random);

/// What knd asked of MPI on this rank, as seen through MPI's profiling interface.
struct traffic {
  index_t messages = 0, bytes = 0, collectives = 0, duplicates = 0;
};
traffic watch_mpi(const std::function<void()>& work,
                  const std::function<void()>& before_each_wait = {});

template <class T, class Space>
dist::array<T, Space> spread(const knd::array<T, Space>& whole, const dist::split& how = {}) {
  return dist::full<T, Space>(MPI_COMM_WORLD, whole.shape(), whole, how);
}

testing::AssertionResult same_bits(const knd::detail::strided& actual,
                                   const knd::detail::strided& expected);
/// Compares both this rank's part, and all the parts once they are gathered.
testing::AssertionResult holds_bits(const knd::detail::strided& outline,
                                    const knd::detail::strided& expected);

template <class X, class Y>
testing::AssertionResult holds(const X& spread_out, const Y& expected) {
  static_assert(std::is_same_v<typename X::value_type, typename Y::value_type>);
  return holds_bits(spread_out.eval().reads(), expected.eval().untyped());
}

/// For results whose terms were summed in another order.
template <class X, class Y>
testing::AssertionResult is_near(const X& spread_out, const Y& expected, double tolerance = 1e-11) {
  static_assert(std::is_same_v<typename X::value_type, typename Y::value_type>);
  const auto all = knd::to_host(dist::allgather(spread_out));
  if (all.shape() == expected.shape() &&
      knd::allclose(all, knd::to_host(expected), tolerance, tolerance, true)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "rank " << rank() << ": " << all << "\nis not " << expected;
}

}  // namespace test
