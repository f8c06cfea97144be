#pragma once

#include <gmock/gmock.h>

#include <knd/core/error.hpp>

/// The statement throws an Error whose message holds `text`.
#define EXPECT_KND_ERROR(Error, text, ...)                                  \
  do {                                                                      \
    try {                                                                   \
      static_cast<void>(__VA_ARGS__);                                       \
      ADD_FAILURE() << #__VA_ARGS__ " throws nothing";                      \
    } catch (const knd::Error& error_) {                                    \
      EXPECT_THAT(error_.what(), testing::HasSubstr(text)) << #__VA_ARGS__; \
    }                                                                       \
  } while (false)
