#pragma once

#include <gtest/gtest.h>

#include <knd/core/space.hpp>

namespace test {

/// Runs the device's planners and kernels on the CPU, so that a build without a GPU tests them.
struct emulated_device : knd::host {};

}  // namespace test

template <>
inline constexpr bool knd::detail::runs_on_host<test::emulated_device> = false;

namespace test {

/// A space that runs the device's kernels: the real one if the build has it.
using kernel_space =
    std::conditional_t<knd::detail::runs_on_host<knd::device>, emulated_device, knd::device>;

/// One space for each of the engine's two halves.
using both_engines = testing::Types<knd::host, kernel_space>;

}  // namespace test
