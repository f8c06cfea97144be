#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace test {

/// One number for the first array, and one for each step.
struct program {
  std::uint32_t start;
  std::vector<std::uint32_t> steps;
};

using program_runner = std::function<void(const program&)>;

/// Has RapidCheck make `count` programs. If one throws, this gives a report of it, shrunk.
std::string failure_among(int count, std::uint64_t seed, const program_runner& run);

}  // namespace test
