#include <knd/engine/gather_kernels.hpp>

namespace knd::detail {

const gather_kernels& host_gather_kernels() { return make_gather_kernels<host>(); }

const gather_kernels& device_gather_kernels() {
  return make_gather_kernels<std::conditional_t<same_backend<device, host>, host, device>>();
}

}  // namespace knd::detail
