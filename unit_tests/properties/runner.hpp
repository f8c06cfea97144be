#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace test {

/// A program: one number for its first array, and one for each step.
using program_runner = std::function<void(std::uint32_t, const std::vector<std::uint32_t>&)>;

/// Has RapidCheck make `count` programs. If one throws, this gives a report of it, shrunk.
std::string failure_among(int count, std::uint64_t seed, const program_runner& run);

}  // namespace test
