// Settings of every pool, for tests.
#pragma once

#include <cstdint>

namespace knd::detail {

/// Gives each array an allocation of its own size, which ends with it and on a device is not
/// poisoned. A memory checker then sees overruns, late uses and reads of what was never written.
void bypass_pools(bool bypassed);
bool pools_are_bypassed();

/// Lets this many more requests for new memory succeed, and refuses the rest. -1 refuses none.
void refuse_memory_after(std::int64_t requests);

}  // namespace knd::detail
