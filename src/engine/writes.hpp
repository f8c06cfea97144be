#pragma once

#include <knd/core/strided.hpp>

namespace knd::detail {

/// Throws unless values of shape `source` broadcast into `target`, each to an element of its own.
void require_writable(const strided& target, const shape& source, const char* operation);

/// Whether `source`, broadcast to `target`, is the same element at every index.
bool same_elements(const strided& target, const strided& source);

}  // namespace knd::detail
