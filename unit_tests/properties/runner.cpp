#include "properties/runner.hpp"

#include <rapidcheck.h>

#include <mutex>
#include <sstream>

namespace test {
namespace {

std::string check(int count, std::uint64_t seed, const program_runner& run) {
  static std::mutex mutex;  // RapidCheck's state is global
  const std::lock_guard lock(mutex);
  constexpr int most_steps = 9;
  namespace gen = rc::gen;
  const auto number = gen::noShrink(gen::resize(rc::kNominalSize, gen::arbitrary<std::uint32_t>()));
  const auto steps =
      gen::resize(most_steps, gen::nonEmpty(gen::container<std::vector<std::uint32_t>>(number)));
  rc::detail::TestParams params;
  params.seed = seed;
  params.maxSuccess = count;
  const auto result = rc::detail::checkTestable([&] { run({*number, *steps}); },
                                                rc::detail::TestMetadata(), params);
  std::ostringstream report;
  if (!result.is<rc::detail::SuccessResult>()) printResultMessage(result, report);
  return report.str();
}

}  // namespace

// The programs run outside RapidCheck, so that threads need not take turns, unless one fails.
std::string failure_among(int count, std::uint64_t seed, const program_runner& run) {
  std::vector<program> programs;
  std::string report = check(count, seed, [&](const program& p) { programs.push_back(p); });
  try {
    for (const program& p : programs) run(p);
  } catch (const std::exception& failure) {
    report = std::string(failure.what()) + "\n" + check(count, seed, run);
  }
  return report;
}

}  // namespace test
