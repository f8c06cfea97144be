#pragma once

#include <functional>
#include <string>
#include <vector>

namespace test {

/// The labels that a Kokkos tool is told.
struct events {
  std::vector<std::string> kernels, allocations, waits, copies, regions;
};

/// What happens during `work`.
events watch(const std::function<void()>& work);

}  // namespace test
