#pragma once

#include <cstdio>
#include <cstdlib>

/// Stops the fuzzer, which then saves the input.
#define REQUIRE(...) \
  ((__VA_ARGS__) ? void() : (std::fputs("violated: " #__VA_ARGS__ "\n", stderr), std::abort()))
