#pragma once

#include <cstdlib>
#include <string>

namespace test {

/// A number from the environment.
inline int setting(const char* name, int otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : otherwise;
}

/// `usual` times the environment's KND_CASES, for a long run.
inline int case_count(int usual) { return usual * setting("KND_CASES", 1); }

}  // namespace test
