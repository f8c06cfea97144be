#include "properties/runner.hpp"

#include <rapidcheck.h>

#include <sstream>

std::string test::failure_among(int count, std::uint64_t seed, const program_runner& run) {
  constexpr int most_steps = 9;
  const auto number =
      rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>()));
  const auto steps = rc::gen::resize(
      most_steps, rc::gen::nonEmpty(rc::gen::container<std::vector<std::uint32_t>>(number)));
  rc::detail::TestParams params;
  params.seed = seed;
  params.maxSuccess = count;
  const auto property = [&] {
    const std::uint32_t start = *number;
    run(start, *steps);
  };
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  std::ostringstream report;
  if (!result.is<rc::detail::SuccessResult>()) printResultMessage(result, report);
  return report.str();
}
