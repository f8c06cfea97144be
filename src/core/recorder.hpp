// What a recording learns while its step runs: the memory that a replay will touch.
#pragma once

#include <knd/core/heap.hpp>
#include <knd/core/strided.hpp>
#include <memory>

namespace knd::detail {

class recorder {
 public:
  /// Memory that the recorder keeps. It serves again once no array uses it.
  std::shared_ptr<storage> temporary(backend& where, std::size_t bytes, const char* operation);
  void keep(std::shared_ptr<const void> resource);

  void note_use(const strided& a);
  void note_write(const strided& a);

  /// Does for a replay what the step's operations would have done, besides their kernels.
  void announce() const;
  /// Orders the temporaries' next users behind the replays.
  void order_temporaries() const;

  /// Set for the run that is captured, which must repeat the one before it.
  bool repeating = false;
  /// Set while the step runs on an instance that fences keep in order.
  bool fenced = false;

 private:
  struct block {
    strided memory;
    std::size_t bytes;
  };

  bool is_temporary(const strided& a) const;

  heap_vector<block> temporaries_;
  heap_vector<strided> used_, written_;
  heap_vector<std::shared_ptr<const void>> resources_;
};

/// Not null while this thread runs a recording's step.
inline thread_local recorder* active_recorder = nullptr;

/// Sets active_recorder until it ends.
class recorder_scope {
 public:
  explicit recorder_scope(recorder* active) : outer_(active_recorder) { active_recorder = active; }
  recorder_scope(const recorder_scope&) = delete;
  recorder_scope& operator=(const recorder_scope&) = delete;
  ~recorder_scope() { active_recorder = outer_; }

 private:
  recorder* outer_;
};

/// Throws "a recorded step cannot <action>", inside one.
void refuse_in_recording(const char* operation, const char* action);

inline void refuse_wait(const char* operation) {
  refuse_in_recording(operation, "make the host wait, as to read a value or to move data");
}

}  // namespace knd::detail
