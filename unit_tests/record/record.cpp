// A recording gives what running its step again gives. On a GPU its later calls launch a graph.
#include <knd/knd.hpp>
#include <support/errors.hpp>
#include <support/inputs.hpp>

namespace {

using knd::_, knd::slice;
using field = knd::array<double>;

constexpr bool on_gpu = !knd::detail::runs_on_host<knd::device>;

// It overlaps its input, and so takes temporaries, as its reduction does.
constexpr auto smooth = [](const field& u, double rate) {
  u(slice(1, _)) += rate * u(slice(_, -1));
  u(_) = u / knd::max(u);
};

field ramp(knd::index_t n) { return knd::linspace(1.0, 2.0, n); }

template <class Step, class... More>
void expect_same_as_plain_calls(const Step& step, const field& start, const More&... more) {
  const field plain = knd::copy(start), recorded = knd::copy(start);
  auto replay = knd::record(step, recorded, more...);
  EXPECT_EQ(recorded.to_vector(), start.to_vector()) << "making a recording runs nothing";
  for (int call = 0; call < 4; ++call) {
    step(plain, more...);
    replay();
    EXPECT_EQ(recorded.to_vector(), plain.to_vector()) << call;
    plain(_) += 1;
    recorded(_) += 1;
  }
  EXPECT_EQ(replay.is_graph(), on_gpu);
}

TEST(Record, EachCallDoesTheStepOnce) {
  for (const int n : {2, 1000, 300000}) expect_same_as_plain_calls(smooth, ramp(n), 0.25);
}

TEST(Record, HoldsScansSortsGathersAndProducts) {
  const auto step = [](const field& u, const field& m, const knd::array<int>& order) {
    u(_) = knd::sort(knd::cumsum(u)) / knd::dot(u, u);
    u(_) = knd::take(knd::matmul(knd::matmul(m, m), u), order, knd::mode::wrap);
  };
  const field m = knd::reshape(ramp(1600), {40, 40});
  expect_same_as_plain_calls(step, ramp(40), m, knd::arange<int>(7, 47));
}

#if KND_HAS_FFT
TEST(Record, KeepsItsPlans) {
  const auto step = [](const field& u) { u(_) = knd::fft::irfft(knd::fft::rfft(u), u.size()) + 1; };
  const field plain = ramp(1234), recorded = ramp(1234);
  auto replay = knd::record(step, recorded);
  replay();
  for (int n = 2; n < 36; ++n) step(ramp(n));  // more plans than a GPU's cache holds
  replay();
  step(plain);
  step(plain);
  EXPECT_EQ(recorded.to_vector(), plain.to_vector());
}
#endif

TEST(Record, HoldsItsMemoryUntilItEnds) {
  const std::size_t before = knd::pool::usage().in_use;
  {
    auto replay = knd::record(smooth, ramp(1000), 0.25);
    replay();
    const std::size_t held = knd::pool::usage().in_use;
    EXPECT_GE(held, before + sizeof(double) * 2 * 999);
    const field other = knd::full<double>({999}, 7.0);  // would reuse a temporary that was freed
    replay();
    EXPECT_THAT(other.to_vector(), testing::Each(7));
  }
  EXPECT_EQ(knd::pool::usage().in_use, before);
}

TEST(Record, AReplayIsAWrite) {
  const field u = ramp(100), untouched = ramp(100);
  auto replay = knd::record([](const field& x, const field& y) { x(_) += y; }, u, untouched);
  replay();
  const auto stale = u + 1, fresh = untouched + 1;
  replay();
  EXPECT_KND_ERROR(usage_error, "stale", stale.eval());
  EXPECT_EQ(fresh.eval()(0).item(), 2);
}

TEST(Record, RunsInsideAnotherAndOnAnyInstance) {
  const auto outer = [](const field& u) { knd::record(smooth, u, 0.5)(); };
  expect_same_as_plain_calls(outer, ramp(100));
  const auto scope = knd::on(
      Kokkos::Experimental::partition_space(Kokkos::DefaultExecutionSpace(), std::vector{1})[0]);
  expect_same_as_plain_calls(outer, ramp(100));
}

TEST(Record, RefusesWhatWaitsOnEveryBackEnd) {
  const field u = ramp(100);
  const auto i = knd::arange<int>(5);
  const auto refuses = [&](const char* why, const auto& step) {
    auto replay = knd::record(step, u, i);
    EXPECT_KND_ERROR(usage_error, why, replay());
    EXPECT_KND_ERROR(usage_error, why, replay());
  };
  using indices = knd::array<int>;
  refuses("wait", [](const field& x, const indices&) { x(_) *= knd::sum(x).item(); });
  refuses("wait", [](const field& x, const indices&) { x(slice(2)) = field{1.0, 2.0}; });
  refuses("wait", [](const field& x, const indices&) { x(x > 1).eval(); });
  refuses("wait",
          [](const field& x, const indices&) { knd::save(testing::TempDir() + "no/a", x); });
  refuses("wait", [](const field& x, const indices&) { std::ostringstream() << x; });
  refuses("mode::wrap", [](const field& x, const indices& at) { x(at) = 0; });
  refuses("hand out an address", [](const field& x, const indices&) { x.mdspan<1>(); });
  EXPECT_EQ(u.to_vector(), ramp(100).to_vector());
}

}  // namespace
