// Each allocation of each operation fails in turn.
#include <gmock/gmock.h>

#include <algorithm>
#include <knd/core/pool_checks.hpp>
#include <thread>

#include "faults/heap.hpp"
#include "faults/operations.hpp"
#include "io/folder.hpp"
#include "support/errors.hpp"

namespace {

using knd::detail::strided;
using test::bytes_of, test::inputs, test::operation;

const auto gives_the_bytes = testing::ContainsRegex("^knd::.*: cannot allocate [0-9]+ bytes");

bool is_on_files(const operation& op) {
  return std::ranges::count(test::operations_on_files(), op.run, &operation::run) > 0;
}

class OutOfMemory : public test::in_folder {
 protected:
  /// All that a failed call must leave as it was.
  auto state_of(const inputs& x) const {
    return std::tuple(bytes_of(x.out.untyped()), bytes_of(x.other.untyped()),
                      x.generator.position(), read("saved"), read("archive"), file_count(),
                      test::bytes_in_use());
  }

  /// `attempt(op, k, call)` runs the call with allocation k failing, and tells whether there was
  /// one. Returns the number of calls that threw.
  template <class Attempt>
  int fail_each_allocation(knd::index_t rows, Attempt attempt) const {
    inputs first(rows);
    first.folder = d;
    int failures = 0;
    for (const operation& op : test::all_operations()) {
      const auto reset = [&] {
        inputs x = first;
        x.out = knd::copy(x.out), x.other = knd::copy(x.other), x.picks = knd::copy(x.picks);
        return x;
      };
      inputs x = reset();
      const auto expected = bytes_of(op.run(x));
      for (int k = 0, failed = true; failed; ++k) {
        SCOPED_TRACE(testing::Message() << op << ", allocation " << k);
        x = reset();
        const auto before = state_of(x);
        std::optional<strided> result;
        failed = attempt(op, k, [&] { result = op.run(x); });
        if (!result) {
          ++failures;
          EXPECT_TRUE(state_of(x) == before) << "something was written, or leaked";
          result = op.run(x);
        }
        EXPECT_TRUE(bytes_of(*result) == expected);
        EXPECT_TRUE(read("saved") == std::get<3>(before));
      }
    }
    std::printf("%d calls ran out of memory\n", failures);
    return failures;
  }
};

TEST_F(OutOfMemory, ForAnArrayOrAWorkspace) {
  const bool bypassed = knd::detail::pools_are_bypassed();
  knd::detail::bypass_pools(true);  // so that no request is met from the cache
  const int failures = fail_each_allocation(2100, [](const operation&, int k, const auto& call) {
    bool failed = false;
    knd::detail::refuse_memory_after(k);
    try {
      call();
    } catch (const knd::memory_error& error) {
      failed = true;
      EXPECT_THAT(error.what(), gives_the_bytes);
    }
    knd::detail::refuse_memory_after(-1);
    return failed;
  });
  knd::detail::bypass_pools(bypassed);
  EXPECT_GT(failures, 50);
}

TEST_F(OutOfMemory, ForAPlanOrAThreadsScratchMemory) {
  if (!knd::detail::runs_on_host<knd::device> || knd::detail::pools_are_bypassed()) {
    GTEST_SKIP() << "Kokkos itself does not survive this while it frees a View or drives a GPU";
  }
  knd::detail::poison_new_arrays(false);  // it allocates
  const int failures = fail_each_allocation(520, [](const operation& op, int k, const auto& call) {
    bool failed = false;
    std::exception_ptr thrown;
    std::thread([&] {  // a new thread has no scratch memory yet
      test::fail_heap_after(k);
      try {
        call();
      } catch (...) {
        thrown = std::current_exception();
      }
      failed = test::fail_heap_after(-1);
    })
        .join();
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const knd::memory_error& error) {
      EXPECT_THAT(error.what(), gives_the_bytes);
    } catch (const std::bad_alloc&) {
      EXPECT_TRUE(is_on_files(op)) << "only paths and other text are plain strings";
    }
    return failed;
  });
  knd::detail::poison_new_arrays(true);
  EXPECT_GT(failures, 200);
}

TEST(TooManyElements, ForAVectorAreAMemoryError) {
  const auto vast = knd::broadcast_to(knd::zeros<float>({1}), {std::int64_t{1} << 61});
  EXPECT_KND_ERROR(memory_error, "9223372036854775808 bytes", vast.to_vector());
}

TEST(TooManyViews, AreRefusedAtOnce) {
  EXPECT_THROW(knd::array_split(knd::zeros<float>({3}), INT64_MAX / 2), knd::memory_error);
}

}  // namespace
