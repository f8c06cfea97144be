#include <knd/engine/kokkos_backend.hpp>

namespace knd::detail {

backend& host_backend() { return make_backend<execution_t<host>, memory_t<host>, true>(); }

backend& device_backend() {
  return make_backend<execution_t<device>, memory_t<device>, runs_on_host<device>>();
}

}  // namespace knd::detail
