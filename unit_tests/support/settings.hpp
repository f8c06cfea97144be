#pragma once

#include <cmath>
#include <cstdlib>
#include <string>

namespace test {

/// A number from the environment.
template <class Number>
Number setting(const char* name, Number otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? static_cast<Number>(std::stod(text)) : otherwise;
}

/// `usual` times the environment's KND_CASES: more for a long run, or a fraction under a slow tool.
inline int case_count(int usual) {
  return static_cast<int>(std::ceil(usual * setting("KND_CASES", 1.0)));
}

}  // namespace test
