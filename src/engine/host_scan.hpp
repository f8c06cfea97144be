#pragma once

#include <knd/engine/scan_kernel.hpp>

namespace knd::detail {

/// Scans dense values into `result`, where they may already lie.
void scan_on_host(const scan_kernel& kernel, const scan_shape& matrix, const std::byte* values,
                  const strided& result);

}  // namespace knd::detail
