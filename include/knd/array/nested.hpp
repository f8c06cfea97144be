#pragma once

#include <initializer_list>
#include <knd/core/convert.hpp>
#include <knd/core/heap.hpp>

namespace knd::detail {

/// Whether a C++ scalar may be written to an array of To: `mask(0) = 1` is allowed.
template <class From, class To>
concept scalar_for = same_kind<From, To> || (integer<From> && std::is_same_v<To, bool>);

/// Values in braces, to any depth. One recursive type keeps {{1}, {2}} from being ambiguous.
template <class T>
class nested {
 public:
  template <scalar_for<T> U>
    requires(number<U>)
  nested(U value) : values_{{convert_scalar<T>(value, "array")}} {}

  nested(const T& value)
    requires(!number<T>)
      : values_{{value}} {}

  nested(std::initializer_list<nested> items) {
    if (items.size() > 0) extents_ = items.begin()->extents_;
    for (const nested& item : items) {
      if (item.extents_ != extents_) {
        fail<shape_error>("array", "the values in braces are ragged: shapes ", extents_, " and ",
                          item.extents_, " lie side by side");
      }
      for (const boxed& value : item.values_) values_.push_back(value);
    }
    extents_.insert(0, to_index(items.size()));
  }

  const shape& extents() const { return extents_; }
  const void* data() const { return values_.data(); }

 private:
  struct boxed {  // or a vector would pack bools
    T value;
  };

  shape extents_;
  heap_vector<boxed> values_;
};

}  // namespace knd::detail
