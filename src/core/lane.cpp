#include "core/lane.hpp"

#include <algorithm>
#include <atomic>
#include <knd/core/error.hpp>
#include <knd/core/instance.hpp>
#include <knd/core/storage.hpp>
#include <knd/core/strided.hpp>
#include <knd/core/view_handle.hpp>
#include <optional>

#include "core/marker.hpp"
#include "core/recorder.hpp"

namespace knd::detail {

using execution = Kokkos::DefaultExecutionSpace;

class lane {
 public:
  explicit lane(const execution& instance) : id(id_of(instance)), open_(instance) {}

  static std::uint32_t id_of(const execution& instance) {
    return Kokkos::Tools::Experimental::device_id(instance);
  }

  /// The user may destroy the instance after this, so the marker stands for it.
  void close() noexcept {
    try {
      end_.place(*open_);
      open_.reset();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The lane stays open, so the next call that depends on it meets the error and reports it.
    }
  }

  void precede(const execution& later) {
    if (open_) end_.place(*open_);
    end_.precede(later);
  }

  bool is_open() const { return open_.has_value(); }
  bool is_done() const { return end_.is_passed(); }

  const std::uint32_t id;

 private:
  std::optional<execution> open_;
  marker end_;
};

namespace {

using lane_pointer = std::shared_ptr<lane>;

std::atomic<bool> any_lane = false;
std::mutex records_mutex;  // guards every record and lane
thread_local const lane_pointer* chosen_lane = nullptr;

lane_pointer current_lane() { return chosen_lane != nullptr ? *chosen_lane : nullptr; }

std::uint32_t id_of(const lane_pointer& l) { return l ? l->id : lane::id_of(execution()); }

void follow(const lane_pointer& earlier) {
  if (earlier == current_lane()) return;
  if (earlier) {
    earlier->precede(current_instance<execution>());
  } else {
    lane(execution()).precede(current_instance<execution>());
  }
}

lane_record* record_of(const strided& a) {
  if (active_recorder != nullptr) {
    active_recorder->note_use(a);
    if (active_recorder->fenced) return nullptr;
  }
  if (!lanes_in_use() || !a.memory || a.where->on_host() || !Kokkos::is_initialized())
    return nullptr;
  return &a.memory->view().lanes;
}

}  // namespace

bool lanes_in_use() { return any_lane.load(std::memory_order_relaxed); }

bool is_off_default_instance() {
  return chosen_lane != nullptr && id_of(*chosen_lane) != id_of(nullptr);
}

bool written_here(const lane_record& record) {
  return id_of(record.writer) == id_of(current_lane());
}

void start_here(lane_record& record) { record = {current_lane(), {}}; }

void take_over(lane_record& record) {
  const std::lock_guard lock(records_mutex);
  follow(record.writer);
  for (const lane_pointer& reader : record.readers) follow(reader);
  start_here(record);
}

void order_write(const strided& a) {
  if (lane_record* const record = record_of(a)) take_over(*record);
}

void order_read(const strided& a) {
  lane_record* const record = record_of(a);
  if (record == nullptr) return;
  const std::lock_guard lock(records_mutex);
  const lane_pointer own = current_lane();
  heap_vector<lane_pointer>& readers = record->readers;
  if (own == record->writer || std::count(readers.begin(), readers.end(), own) > 0) return;
  follow(record->writer);
  // A lane that has ended is implied by a later one on its instance, so the list stays short.
  std::erase_if(readers, [&](const lane_pointer& reader) {
    if (!reader || reader->is_open() || (reader->id != id_of(own) && !reader->is_done()))
      return false;
    follow(reader);
    return true;
  });
  readers.push_back(own);
}

void hand_out(const strided& a, bool writable) {
  refuse_in_recording("array", "hand out an address, since it holds only knd's own kernels");
  (writable ? order_write : order_read)(a);
  if (writable && a.memory) a.memory->expose();
}

lane_scope::lane_scope(const execution& instance) {
  require_kokkos("on");
  refuse_in_recording("on", "change its instance");
  marker::require_default_device(instance);
  own_ = make_heap_shared<lane>(instance);
  any_lane = true;
  outer_ = std::exchange(chosen_lane, &own_);
}

lane_scope::~lane_scope() {
  if (!own_) return;
  chosen_lane = outer_;
  const std::lock_guard lock(records_mutex);
  own_->close();
}

}  // namespace knd::detail
