#pragma once

namespace spirals {

inline constexpr double learning_rate = 0.5, momentum = 0.9;

}  // namespace spirals
