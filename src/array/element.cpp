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

element_place::element_place(strided a, std::span<const index_t> indices)
    : at_(std::move(a)), of_temporary_(is_last_holder(at_)) {
  if (!scalars_allowed) {
    fail<usage_error>("array", "allow_scalar(false) forbids access to one element of shape ",
                      at_.extents, "; use to_host, item or a slice");
  }
  at_.data = element_address(at_, indices);
  at_.extents = at_.strides = shape();
  watched_.add(at_, "array");
}

const strided& element_place::to_read() const {
  require_kokkos("item");
  try {
    watched_.list("item");
  } catch (const usage_error&) {
    fail<usage_error>("item",
                      "the element is stale: it was written after a(i) named it, and auto "
                      "does not copy it; take its item() before the write");
  }
  return at_;
}

const strided& element_place::to_write() {
  if (of_temporary_) fail_lost_write();
  watched_ = operands();
  return at_;
}

std::byte* exposed_element(const strided& a, std::span<const index_t> indices) {
  std::byte* const address = element_address(a, indices);
  a.memory->expose();
  return address;
}

}  // namespace detail
}  // namespace knd
