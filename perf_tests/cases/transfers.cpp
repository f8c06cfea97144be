#include <harness/bench.hpp>

namespace bench {
namespace {

KND_BENCHMARK(to_device) {
  const auto h = knd::to_host(input({N}));
  measure(0, [&] { return knd::to_device(h); });
}

KND_BENCHMARK(to_host) {
  const auto a = input({N});
  measure(0, [&] { return knd::to_host(a); });
}

// The yardstick: the same bytes to and from pinned memory, which the bus alone bounds.
void measure_pinned(bool upload) {
  const auto a = input({N});
  const auto on_device = a.view<1, Kokkos::LayoutRight>();
  const Kokkos::View<float*, Kokkos::SharedHostPinnedSpace> pinned("pinned", on_device.size());
  Kokkos::deep_copy(pinned, on_device);
  measure(0, [&] {
    upload ? Kokkos::deep_copy(on_device, pinned) : Kokkos::deep_copy(pinned, on_device);
    return a;
  });
}

KND_PEER_BENCHMARK(pinned, to_device) { measure_pinned(true); }
KND_PEER_BENCHMARK(pinned, to_host) { measure_pinned(false); }

}  // namespace
}  // namespace bench
