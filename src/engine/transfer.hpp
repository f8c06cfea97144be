#pragma once

#include <knd/core/backend.hpp>

namespace knd::detail {

/// Host memory that a device reaches at the bus's speed.
backend& pinned_backend();

/// Moves dense bytes between host memory and a device, and returns when they have arrived.
void upload_bytes(const backend& device, std::byte* to, const std::byte* from, index_t bytes);
void download_bytes(const backend& device, std::byte* to, const std::byte* from, index_t bytes);

}  // namespace knd::detail
