// A loop of 20 small operations: replayed from a recording, and in the column `plain` called anew.
#include <harness/bench.hpp>
#include <knd/record.hpp>

namespace bench {
namespace {

constexpr auto oscillate = [](const knd::array<float>& x, const knd::array<float>& v) {
  for (int step = 0; step < 10; ++step) {
    x += 1e-3 * v;
    v -= 1e-3 * x;
  }
};

void measure_loop(bool recorded) {
  const auto x = input({extent(1000)}), v = input({extent(1000)}, 1);
  auto replay = knd::record(oscillate, x, v);
  measure(0, [&] {
    recorded ? replay() : oscillate(x, v);
    return v;
  });
}

KND_BENCHMARK(loop_of_20) { measure_loop(true); }
KND_PEER_BENCHMARK(plain, loop_of_20) { measure_loop(false); }

}  // namespace
}  // namespace bench
