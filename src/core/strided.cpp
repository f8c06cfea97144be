#include <algorithm>
#include <cstdlib>
#include <knd/core/error.hpp>
#include <knd/core/storage.hpp>
#include <knd/core/strided.hpp>

#include "core/recorder.hpp"

namespace knd::detail {

strided::strided(backend& space, int item_bytes)
    : where(&space), itemsize(item_bytes), extents(0), strides(item_bytes) {}
strided::strided(const strided& other) = default;
strided& strided::operator=(const strided& other) = default;
strided::~strided() = default;

namespace {

// A moved-from array must not go on pointing at memory that it no longer holds.
void make_empty(strided& a) {
  a.data = nullptr;
  // Copied, because a shape that was built a moment ago is slow to read back.
  static const shape no_elements(0);
  a.extents = a.strides = no_elements;
  a.strides[0] = a.itemsize;
}

}  // namespace

strided::strided(strided&& other) noexcept
    : where(other.where),
      memory(std::move(other.memory)),
      data(other.data),
      itemsize(other.itemsize),
      extents(other.extents),
      strides(other.strides) {
  make_empty(other);
}

strided& strided::operator=(strided&& other) noexcept {
  if (this == &other) return *this;
  where = other.where;
  memory = std::move(other.memory);
  data = other.data;
  itemsize = other.itemsize;
  extents = other.extents;
  strides = other.strides;
  make_empty(other);
  return *this;
}

index_t strided::size() const {
  index_t product = 1;
  for (const index_t extent : extents) product *= extent;
  return product;
}

shape axis_order(int rank, order layout) {
  shape slowest_first;
  for (int i = 0; i < rank; ++i) slowest_first.push_back(layout == order::c ? i : rank - 1 - i);
  return slowest_first;
}

strided allocate(backend& where, int itemsize, const shape& extents, const char* operation,
                 order layout) {
  return allocate(where, itemsize, extents, operation, axis_order(extents.size(), layout));
}

strided allocate(backend& where, int itemsize, const shape& extents, const char* operation,
                 const shape& slowest_first) {
  require_kokkos(operation);
  const index_t count = element_count(extents, operation);
  strided result(where, itemsize);
  result.extents = result.strides = extents;
  index_t stride = itemsize;
  for (int i = extents.size() - 1; i >= 0; --i) {
    const auto axis = static_cast<int>(slowest_first[i]);
    result.strides[axis] = stride;
    if (__builtin_mul_overflow(stride, std::max<index_t>(extents[axis], 1), &stride)) {
      fail<shape_error>(operation, "the size in bytes of shape ", extents, " overflows 64 bits");
    }
  }
  if (count > 0) {
    const auto bytes = static_cast<std::size_t>(stride);
    result.memory = active_recorder != nullptr ? active_recorder->temporary(where, bytes, operation)
                                               : make_heap_shared<storage>(where, bytes, operation);
    result.data = result.memory->data();
  }
  return result;
}

strided wrap(backend& where, int itemsize, const void* data, const shape& extents,
             const shape& element_strides, view_owner owner) {
  element_count(extents, "asarray");
  strided result(where, itemsize);
  result.memory = make_heap_shared<storage>(std::move(owner));
  result.data = static_cast<std::byte*>(const_cast<void*>(data));
  result.extents = extents;
  result.strides = element_strides;
  for (int axis = 0; axis < result.rank(); ++axis) result.strides[axis] *= itemsize;
  return result;
}

bool is_contiguous(const strided& a, order layout) {
  return is_contiguous(a, axis_order(a.rank(), layout));
}

bool is_contiguous(const strided& a, const shape& slowest_first) {
  if (a.size() == 0) return true;
  index_t stride = a.itemsize;
  for (int i = a.rank() - 1; i >= 0; --i) {
    const auto axis = static_cast<int>(slowest_first[i]);
    if (a.extents[axis] != 1 && a.strides[axis] != stride) return false;
    stride *= a.extents[axis];
  }
  return true;
}

shape element_strides(const strided& a, const char* operation) {
  shape result = a.strides;
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (result[axis] % a.itemsize != 0 && a.extents[axis] > 1) {
      fail<value_error>(operation, "the strides of ", a.strides,
                        " bytes are not whole elements of ", a.itemsize,
                        " bytes; take a knd::copy");
    }
    result[axis] /= a.itemsize;
  }
  return result;
}

byte_range bounds(const strided& a) {
  byte_range range{a.data, a.data + a.itemsize};
  for (int axis = 0; axis < a.rank(); ++axis) {
    const index_t reach = (a.extents[axis] - 1) * a.strides[axis];
    (reach < 0 ? range.first : range.last) += reach;
  }
  return range;
}

}  // namespace knd::detail
