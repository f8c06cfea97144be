// Work that moves between instances. On a GPU a slow kernel holds the first one up, so that a
// missing dependency gives a wrong value.
#include <gmock/gmock.h>

#include <knd/array.hpp>
#include <support/events.hpp>
#include <support/spaces.hpp>

namespace {

using execution = Kokkos::DefaultExecutionSpace;
using space = test::kernel_space;
using array = knd::array<double, space>;
using testing::Each;
using flag = Kokkos::View<int, Kokkos::SharedHostPinnedSpace>;

constexpr bool asynchronous = !knd::detail::runs_on_host<knd::device>;

execution new_instance() {
  return Kokkos::Experimental::partition_space(execution(), std::vector{1})[0];
}

/// Keeps the instance busy until the flag is 1, and then makes it 2; or until its patience ends.
void hold_up(const execution& instance, const flag& release, int patience) {
  Kokkos::parallel_for(
      "hold_up", Kokkos::RangePolicy<execution, Kokkos::IndexType<int>>(instance, 0, 1),
      KOKKOS_LAMBDA(int) {
        volatile int& value = release();
        for (int i = 0; i < patience && value == 0; ++i) {
        }
        if (value == 1) value = 2;
      });
}

class Instances : public testing::Test {
 protected:
  void SetUp() override { knd::detail::poison_new_arrays(false); }  // it would wait
  void TearDown() override {
    Kokkos::fence();
    knd::detail::poison_new_arrays(true);
  }

  void slow_down(const execution& instance) const { hold_up(instance, never, 20000); }

  /// A first run waits for the device while it allocates and loads kernels.
  template <class Check>
  static void repeat(Check check) {
    for (int run = 0; run < 3; ++run) check(run + 1.0);
  }

  flag never{"never"};
  execution first = new_instance(), second = new_instance();
};

TEST_F(Instances, AReadFollowsAWrite) {
  const array d = knd::zeros<double, space>({4096});
  const knd::array<int, space> places{0, 4095};
  const std::function<std::vector<double>()> reads[] = {
      [&] { return d.to_vector(); },
      [&] { return knd::to_host(d).to_vector(); },
      [&] { return (d + 0).to_vector(); },
      [&] { return knd::max(d).to_vector(); },
      [&] { return knd::sort(d).to_vector(); },
      [&] { return d(places).to_vector(); },
      [&] { return d(d > 0).to_vector(); },
      [&] { return knd::hstack({d, d}).to_vector(); },
      [&] { return knd::tile(d, 2).to_vector(); },
      [&] { return std::vector<double>{d(7)}; },
  };
  double total = 0;
  for (const auto& read : reads) {
    repeat([&](double step) {
      {
        const auto scope = knd::on(first);
        slow_down(first);
        d += step;
      }
      EXPECT_THAT(read(), Each(total += step)) << "read " << &read - reads;
    });
  }
}

TEST_F(Instances, AWriteFollowsReads) {
  const array a = knd::zeros<double, space>({4096});
  repeat([&](double value) {
    a.assign(value);
    array doubled;
    {
      const auto scope = knd::on(first);
      slow_down(first);
      doubled = 2 * a;
    }
    const auto scope = knd::on(second);
    a.assign(-1);
    EXPECT_THAT(doubled.to_vector(), Each(2 * value));
  });
}

TEST_F(Instances, FreedMemoryIsNotWrittenLate) {
  repeat([&](double value) {
    {
      const auto scope = knd::on(first);
      const std::vector<array> many = [&] {
        std::vector<array> made;
        while (made.size() < 10) made.push_back(knd::empty<double, space>({4096}));
        return made;
      }();
      slow_down(first);
      for (const array& t : many) t.assign(-1);
    }
    const auto scope = knd::on(second);
    const array b = knd::full<double, space>({4096}, value);
    first.fence();
    EXPECT_EQ(knd::sum(b).item(), 4096 * value);
  });
}

TEST_F(Instances, AnArrayOutlivesTheInstanceThatMadeIt) {
  array a;
  {
    const execution brief = new_instance();
    const auto scope = knd::on(brief);
    a = knd::ones<double, space>({100});
  }
  EXPECT_EQ(knd::sum(a).item(), 100);
}

TEST_F(Instances, ScopesNest) {
  const auto current = knd::detail::current_instance<execution>;
  {
    const auto outer = knd::on(first);
    {
      const auto inner = knd::on(second);
      EXPECT_TRUE(current() == second);
    }
    EXPECT_TRUE(current() == first);
  }
  EXPECT_TRUE(current() == execution());
}

TEST_F(Instances, OneGoesOnWhileAnotherIsBusyWithTheSameInput) {
  if (!asynchronous) GTEST_SKIP() << "a host's kernels end before their calls return";
  const array shared = knd::ones<double, space>({4096});
  const flag release("release");
  for (const int patience : {0, 0, 2'000'000}) {
    {
      const auto scope = knd::on(first);
      hold_up(first, release, patience);
      knd::sum(shared);
      knd::searchsorted(shared, 1.0);
    }
    const auto scope = knd::on(second);
    EXPECT_EQ(knd::sum(shared).item(), 4096);
    release() = patience > 0 ? 1 : 0;
    first.fence();
  }
  EXPECT_EQ(release(), 2);
}

TEST_F(Instances, ALoopOverTwoAllocatesNothing) {
  const array a = knd::ones<double, space>({4096});
  const auto step = [&] {
    for (const execution& instance : {first, second}) {
      const auto scope = knd::on(instance);
      a.assign(knd::sum(a * a) / 4096);
    }
  };
  for (int i = 0; i < 20; ++i) step();
  EXPECT_THAT(test::watch(step).allocations, testing::IsEmpty());
}

TEST(Transfers, LargeOnesArriveWhole) {
  for (const knd::index_t n : {3'000'017, 13'000'017}) {  // the second bypasses the host's cache
    const auto sent = knd::arange<int, knd::host>(0, n);
    const auto there = knd::to_device<space>(sent);
    EXPECT_TRUE(knd::all(there == knd::arange<int, space>(0, n)).item());
    const auto back = knd::zeros<int, knd::host>({n + 1})(knd::slice(1, knd::_));
    back.assign(there);
    EXPECT_TRUE(knd::array_equal(back, sent));
  }
}

}  // namespace
