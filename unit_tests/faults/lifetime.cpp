// Calls before Kokkos::initialize, after Kokkos::finalize, and while the program exits.
#include <gmock/gmock.h>

#include "faults/operations.hpp"

namespace {

using testing::ExitedWithCode, testing::HasSubstr;

template <class Call>
std::string refusal_of(Call call) {
  try {
    call();
  } catch (const knd::usage_error& error) {
    return error.what();
  }
  return "no error";
}

// These run before main.
const knd::array<float> never_used;
const std::string too_early[] = {
    refusal_of([] { knd::zeros<float>({3}); }), refusal_of([] { knd::host_array<float>{1, 2}; }),
    refusal_of([] { knd::sort(never_used); }), refusal_of([] { never_used.assign(1); }),
    refusal_of([] { knd::random::generator(1).normal<float>({3}); })};

TEST(Lifetime, ACallBeforeInitializeIsRefused) {
  EXPECT_THAT(too_early, testing::Each(HasSubstr("called before Kokkos::initialize")));
}

TEST(Lifetime, EveryCallAfterFinalizeIsRefusedAndStaticArraysEndCleanly) {
  const auto outlive = [] {
    static test::inputs x(100);
    for (const test::operation& op : test::operations_in_memory()) op.run(x);  // fills the caches
    Kokkos::finalize();
    for (const test::operation& op : test::operations_in_memory()) {
      const std::string refusal = refusal_of([&] { op.run(x); });
      if (refusal.ends_with("called after Kokkos::finalize")) continue;
      std::fprintf(stderr, "%s: %s\n", op.name, refusal.c_str());
      std::exit(1);
    }
    std::exit(0);
  };
  EXPECT_EXIT(outlive(), ExitedWithCode(0), "");
}

// It ends after the main thread's own objects have.
struct last_user {
  ~last_user() {
    std::fprintf(stderr, "total %g\n", knd::sum(a(knd::slice(knd::_, knd::_, 2))).item());
    Kokkos::finalize();
  }
  knd::array<float> a = knd::ones<float>({200000});
};

TEST(Lifetime, AStaticObjectsDestructorMayCallKndAndFinalize) {
  const auto leave = [] {
    static const last_user user;
    static_cast<void>(knd::sum(user.a).item());
    std::exit(0);
  };
  if (!knd::detail::runs_on_host<knd::device>) GTEST_SKIP() << "a GPU's runtime may end earlier";
  EXPECT_EXIT(leave(), ExitedWithCode(0), "total 100000");
}

}  // namespace
