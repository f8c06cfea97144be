#include <algorithm>
#include <knd/core/axes.hpp>
#include <knd/core/error.hpp>
#include <knd/core/shape.hpp>
#include <ostream>

namespace knd {

void shape::insert(int axis, index_t value) {
  push_back(value);
  std::rotate(values_ + axis, values_ + rank_ - 1, values_ + rank_);
}

void shape::erase(int axis) {
  std::copy(values_ + axis + 1, values_ + rank_, values_ + axis);
  --rank_;
}

bool operator==(const shape& a, const shape& b) {
  if (a.rank_ != b.rank_) return false;
  for (int axis = 0; axis < a.rank_; ++axis) {
    if (a[axis] != b[axis]) return false;
  }
  return true;
}

std::ostream& operator<<(std::ostream& out, const shape& extents) {
  out << '(';
  for (int axis = 0; axis < extents.size(); ++axis) out << (axis > 0 ? ", " : "") << extents[axis];
  return out << (extents.size() == 1 ? ",)" : ")");
}

shape axes::resolve(int rank, const char* operation) const {
  shape resolved;
  for (int axis = 0; all_ && axis < rank; ++axis) resolved.push_back(axis);
  for (const index_t given : listed_) {
    const int axis = detail::resolve_axis(given, rank, operation);
    if (std::find(resolved.begin(), resolved.end(), axis) != resolved.end()) {
      detail::fail<index_error>(operation, "axis ", axis, " is repeated in ", listed_);
    }
    resolved.push_back(axis);
  }
  return resolved;
}

std::uint32_t axes::mask(int rank, const char* operation) const {
  if (all_) return (1U << rank) - 1;
  std::uint32_t bits = 0;
  for (const index_t axis : resolve(rank, operation)) bits |= 1U << axis;
  return bits;
}

namespace detail {

void fail_rank() {
  fail<shape_error>("shape", "the rank is over the limit of ", max_rank, " axes");
}

int resolve_axis(index_t axis, int rank, const char* operation) {
  if (axis < -rank || axis >= rank) {
    fail<index_error>(operation, "axis ", axis, " is out of bounds for an array of rank ", rank);
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

index_t element_count(const shape& extents, const char* operation) {
  // Axes of length 0 must not hide an overflow in the others, whose product becomes a stride.
  index_t product = 1;
  bool empty = false;
  for (const index_t extent : extents) {
    if (extent < 0) fail<shape_error>(operation, "shape ", extents, " has a negative extent");
    empty = empty || extent == 0;
    if (extent > 0 && __builtin_mul_overflow(product, extent, &product)) {
      fail<shape_error>(operation, "the size of shape ", extents, " overflows 64 bits");
    }
  }
  return empty ? 0 : product;
}

void require_one_element(const shape& extents, const char* operation) {
  if (element_count(extents, operation) == 1) return;
  fail<shape_error>(operation, "shape ", extents, " does not have exactly one element");
}

void require_terms(const shape& extents, const axes& over, const char* operation) {
  const std::uint32_t mask = over.mask(extents.size(), operation);
  for (int axis = 0; axis < extents.size(); ++axis) {
    if (!has_axis(mask, axis) || extents[axis] > 0) continue;
    fail<value_error>(operation, "axis ", axis, " of shape ", extents,
                      " is empty, so there is no result");
  }
}

shape broadcast_shapes(const shape& a, const shape& b, const char* operation) {
  const shape& shorter = a.size() < b.size() ? a : b;
  shape result = a.size() < b.size() ? b : a;
  const int lead = result.size() - shorter.size();
  bool grew = false;
  for (int axis = 0; axis < shorter.size(); ++axis) {
    index_t& extent = result[lead + axis];
    if (shorter[axis] == extent || shorter[axis] == 1) continue;
    if (extent != 1) {
      fail<shape_error>(operation, "shapes ", a, " and ", b, " cannot be broadcast together");
    }
    extent = shorter[axis];
    grew = true;
  }
  if (grew) element_count(result, operation);
  return result;
}

}  // namespace detail
}  // namespace knd
