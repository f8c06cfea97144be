#pragma once

#include <knd/core/lanes.hpp>
#include <knd/core/space.hpp>
#include <utility>

namespace knd {
namespace detail {

/// Makes a new lane this thread's own, until it ends.
class lane_scope {
 public:
  explicit lane_scope(const Kokkos::DefaultExecutionSpace& instance);
  /// Work on any other space is done when its call returns, so it needs no lane.
  template <class Execution>
  explicit lane_scope(const Execution& /*instance*/) {}
  lane_scope(const lane_scope&) = delete;
  lane_scope& operator=(const lane_scope&) = delete;
  ~lane_scope();

 private:
  std::shared_ptr<lane> own_;
  const std::shared_ptr<lane>* outer_ = nullptr;
};

}  // namespace detail

template <class Execution>
class [[nodiscard("the instance is used only while the result lives")]] instance_scope {
 public:
  explicit instance_scope(const Execution& instance)
      : instance_(instance),
        lane_(instance),
        outer_(std::exchange(detail::chosen_instance<Execution>, &instance_)) {}
  instance_scope(const instance_scope&) = delete;
  instance_scope& operator=(const instance_scope&) = delete;
  ~instance_scope() { detail::chosen_instance<Execution> = outer_; }

 private:
  Execution instance_;
  detail::lane_scope lane_;
  const Execution* outer_;
};

/// Moves this thread's work on the instance's kind of space to that instance, while the result
/// lives.
template <class Execution>
  requires Kokkos::is_execution_space_v<Execution>
instance_scope<Execution> on(const Execution& instance) {
  return instance_scope<Execution>(instance);
}

}  // namespace knd
