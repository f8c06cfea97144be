#include "core/recorder.hpp"

#include <algorithm>
#include <knd/core/error.hpp>
#include <knd/core/lanes.hpp>
#include <knd/core/operands.hpp>
#include <knd/core/storage.hpp>

namespace knd::detail {

void refuse_in_recording(const char* operation, const char* action) {
  if (active_recorder != nullptr) fail<usage_error>(operation, "a recorded step cannot ", action);
}

std::shared_ptr<storage> recorder::temporary(backend& where, std::size_t bytes,
                                             const char* operation) {
  for (const block& held : temporaries_) {
    const strided& a = held.memory;
    if (held.bytes == bytes && a.where == &where && a.memory.use_count() == 1) return a.memory;
  }
  if (repeating) refuse_in_recording(operation, "do other work on one call than on the next");
  const recorder_scope unrecorded(nullptr);
  strided fresh(where, 1);
  fresh.memory = make_heap_shared<storage>(where, bytes, operation);
  temporaries_.push_back({fresh, bytes});
  return fresh.memory;
}

void recorder::keep(std::shared_ptr<const void> resource) {
  if (repeating) resources_.push_back(std::move(resource));
}

bool recorder::is_temporary(const strided& a) const {
  return std::ranges::any_of(temporaries_,
                             [&](const block& held) { return held.memory.memory == a.memory; });
}

void recorder::note_use(const strided& a) {
  if (!repeating || !a.memory || is_temporary(a)) return;
  if (std::ranges::find(used_, a.memory, &strided::memory) == used_.end()) used_.push_back(a);
}

void recorder::note_write(const strided& a) {
  if (repeating && !is_temporary(a)) written_.push_back(a);
}

void recorder::order_temporaries() const {
  for (const block& held : temporaries_) order_write(held.memory);
}

void recorder::announce() const {
  order_temporaries();
  for (const strided& a : used_) order_read(a);
  for (const strided& a : written_) {
    order_write(a);
    detail::note_write(a);
  }
}

}  // namespace knd::detail
