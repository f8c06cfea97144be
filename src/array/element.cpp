#include <atomic>
#include <knd/array/element.hpp>
#include <knd/core/error.hpp>
#include <knd/core/storage.hpp>

namespace knd {
namespace {
std::atomic<bool> scalars_allowed = true;
}

bool allow_scalar(bool allowed) { return scalars_allowed.exchange(allowed); }

namespace detail {

strided scalar_at(strided a, std::span<const index_t> indices) {
  if (!scalars_allowed) {
    fail<usage_error>("array", "allow_scalar(false) forbids access to one element of shape ",
                      a.extents, "; use to_host, item or a slice");
  }
  a.data = element_address(a, indices);
  a.extents = a.strides = shape();
  return a;
}

std::byte* exposed_element(const strided& a, std::span<const index_t> indices) {
  std::byte* const address = element_address(a, indices);
  a.memory->expose();
  return address;
}

void require_rebindable(const strided& name) {
  if (!name.memory || !name.memory->is_foreign()) return;
  fail<usage_error>("array",
                    "this array wraps your own memory, which = would leave unwritten by "
                    "rebinding the name; write to it with assign()");
}

}  // namespace detail
}  // namespace knd
