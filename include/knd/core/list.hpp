#pragma once

#include <knd/core/heap.hpp>
#include <knd/core/shape.hpp>

namespace knd {

/// Integers on the host, as in Python's a[[0, 2]]: knd::list{0, 2}, or any container of them.
class list {
 public:
  list() = default;

  template <detail::integer... I>
  list(I... items) : items_{detail::to_index(items)...} {}

  template <detail::integer_range R>
  list(const R& items) {
    for (const auto item : items) items_.push_back(detail::to_index(item));
  }

  index_t size() const { return static_cast<index_t>(items_.size()); }
  const index_t* begin() const { return items_.data(); }
  const index_t* end() const { return items_.data() + items_.size(); }

 private:
  detail::heap_vector<index_t> items_;
};

}  // namespace knd
