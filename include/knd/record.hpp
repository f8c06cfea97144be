// Records a step of many small operations once, and replays it as one graph on a GPU.
#pragma once

#include <functional>
#include <knd/array/array.hpp>
#include <memory>

namespace knd {
namespace detail {

/// A pointer, a std::ref, a span or an mdspan.
template <class X>
concept refers_elsewhere = std::is_pointer_v<X> || !std::is_same_v<std::unwrap_reference_t<X>, X> ||
                           requires { typename X::element_type; };

/// What cannot change, or come to mean other memory, between two calls of a recording.
template <class X>
concept recordable = (is_array<X> && std::is_same_v<typename X::space_type, device>) ||
                     (std::is_trivially_copyable_v<X> && !refers_elsewhere<X>);

}  // namespace detail

/// Each call does the step once. It holds the arrays that the step uses, and its temporaries.
class [[nodiscard("a recording runs only when it is called")]] recording {
 public:
  recording(recording&& other) noexcept;
  recording& operator=(recording&& other) noexcept;
  ~recording();

  void operator()();

  /// Whether calls now launch a graph. Otherwise they run the step's code.
  bool is_graph() const;

 private:
  template <class Step, class... Arguments>
  friend recording record(const Step& step, const Arguments&... arguments);
  explicit recording(std::function<void()> step);

  class state;
  std::unique_ptr<state> state_;
};

/// A recording of `step(arguments...)`. The step captures nothing and gets constant copies of its
/// arguments, so a replay cannot differ from running it again.
template <class Step, class... Arguments>
recording record(const Step& step, const Arguments&... arguments) {
  static_assert(std::is_empty_v<Step>,
                "knd: a recorded step captures nothing; give what it needs to knd::record");
  static_assert((detail::recordable<Arguments> && ...),
                "knd: a recorded step takes arrays on knd::device, and plain values");
  return recording([step, arguments...] { step(arguments...); });
}

}  // namespace knd
