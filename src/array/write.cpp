#include <knd/array/write.hpp>
#include <knd/core/error.hpp>
#include <knd/core/storage.hpp>

namespace knd::detail {

void require_rebindable(const strided& name) {
  if (!name.memory || !name.memory->is_foreign()) return;
  fail<usage_error>("array",
                    "this array wraps your own memory, which = would leave unwritten by "
                    "rebinding the name; write to it with assign()");
}

}  // namespace knd::detail
