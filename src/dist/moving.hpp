// Copies from one layout into another.
#pragma once

#include "dist/field.hpp"

namespace knd::detail::mpi {

/// Copies between outlines or ordinary arrays, with an outline as the target.
void copy_between(const strided& target, const strided& source, failure mode,
                  const char* operation);

/// A copy in another form.
strided moved_to(const form& agreed, const strided& outline, const char* operation);

}  // namespace knd::detail::mpi
