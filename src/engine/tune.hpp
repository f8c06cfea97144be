#pragma once
#include <cstdlib>
#define TUNE(name, value)                  \
  ([] {                                    \
    const char* t = std::getenv(#name);    \
    return t ? std::atol(t) : long{value}; \
  }())
