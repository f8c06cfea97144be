#include <knd/record.hpp>
#include <utility>

#include "core/graph.hpp"
#include "core/recorder.hpp"

namespace knd {

using detail::graph, detail::recorder_scope;
using execution = graph::execution;

namespace {

/// Moves this thread's work to another instance, with a fence on each side.
class detour {
 public:
  explicit detour(execution instance) : instance_(std::move(instance)) {
    Kokkos::fence("knd::record");
    outer_ = std::exchange(detail::chosen_instance<execution>, &instance_);
  }
  detour(const detour&) = delete;
  detour& operator=(const detour&) = delete;
  ~detour() {
    detail::chosen_instance<execution> = outer_;
    instance_.fence("knd::record");
  }

 private:
  execution instance_;
  const execution* outer_;
};

}  // namespace

class recording::state {
 public:
  explicit state(std::function<void()> step) : step_(std::move(step)) {}
  state(const state&) = delete;
  state& operator=(const state&) = delete;

  ~state() {
    if (!graph_) return;
    if (Kokkos::is_finalized()) {
      [[maybe_unused]] const graph* const left = graph_.release();  // its instance would abort
    } else {
      Kokkos::fence("knd::record");  // a replay may still use the instance's memory
    }
  }

  void run() {
    if (detail::active_recorder != nullptr) {  // it becomes part of the outer step
      step_();
    } else if (is_graph()) {
      notes_.announce();
      graph_->launch(detail::current_instance<execution>());
    } else if (graph::is_supported && !graph_ && !Kokkos::Tools::profileLibraryLoaded()) {
      run_and_capture();  // not under a profiler, whose fences would end the capture
    } else {
      notes_.order_temporaries();
      const recorder_scope scope(&notes_);
      step_();
    }
  }

  bool is_graph() const { return graph_ && graph_->is_ready(); }

 private:
  // Nothing can be allocated or planned during a capture, so a real run comes first.
  void run_and_capture() {
    auto fresh = std::make_unique<graph>();
    detail::recorder notes;
    {
      const detour elsewhere(fresh->instance());
      const recorder_scope scope(&notes);
      notes.fenced = true;
      step_();
      notes.repeating = true;
      fresh->capture(step_);
      notes.fenced = notes.repeating = false;
    }
    notes_ = std::move(notes);
    graph_ = std::move(fresh);
  }

  std::function<void()> step_;
  detail::recorder notes_;
  std::unique_ptr<graph> graph_;
};

recording::recording(std::function<void()> step)
    : state_(std::make_unique<state>(std::move(step))) {}
recording::recording(recording&& other) noexcept = default;
recording& recording::operator=(recording&& other) noexcept = default;
recording::~recording() = default;

void recording::operator()() {
  detail::require_kokkos("record");
  if (!state_) detail::fail<usage_error>("record", "this recording was moved from");
  state_->run();
}

bool recording::is_graph() const { return state_ && state_->is_graph(); }

}  // namespace knd
