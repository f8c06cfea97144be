#pragma once

#include <iterator>
#include <knd/core/shape.hpp>

namespace knd::detail {

/// Steps over axis 0, giving sub-arrays.
template <class Array>
class row_iterator {
 public:
  using value_type = Array;
  using difference_type = index_t;
  using reference = Array;
  using pointer = void;
  using iterator_category = std::input_iterator_tag;
  using iterator_concept = std::forward_iterator_tag;

  row_iterator() = default;
  row_iterator(const Array& whole, index_t row) : whole_(whole), row_(row) {}

  Array operator*() const { return whole_[row_]; }
  row_iterator& operator++() {
    ++row_;
    return *this;
  }
  row_iterator operator++(int) { return {whole_, row_++}; }
  bool operator==(const row_iterator& other) const { return row_ == other.row_; }

 private:
  Array whole_;
  index_t row_ = 0;
};

}  // namespace knd::detail
