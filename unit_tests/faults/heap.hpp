// This program's operator new, which can be made to fail.
#pragma once

#include <cstdint>

namespace test {

/// Lets this many more allocations succeed, and fails the next. If that one is large, so fail all
/// later large ones. -1 fails none. Returns whether one had failed.
bool fail_heap_after(std::int64_t allocations);

}  // namespace test
