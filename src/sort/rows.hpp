// Sorting as the back ends see it: dense rows of one length.
#pragma once

#include <bit>
#include <knd/core/dtype.hpp>
#include <knd/core/strided.hpp>

namespace knd::detail {

/// The operation that a kernel's label names after "knd::".
inline const char* operation_of(const char* label) { return label + sizeof("knd::") - 1; }

struct row_sort {
  backend& where;
  const char* label;
  dtype type;
  const std::byte* elements;
  index_t rows, length;  // both at least 1
  bool positions;        // whether the result is an argsort
  std::byte* result;
  int key_bits = 8 * type.itemsize;  // fewer, for unsigned elements that are known to be small

  index_t size() const { return rows * length; }
  const char* operation() const { return operation_of(label); }
};

void sort_rows(const row_sort& job);

void sort_complex_rows(const row_sort& job);
void sort_rows_on_host(const row_sort& job);
void sort_rows_on_device(const row_sort& job);

/// Dense memory from the pool.
template <class T>
class workspace {
 public:
  workspace(backend& where, index_t count, const char* operation)
      : memory_(allocate(where, sizeof(T), shape(count), operation)) {}
  workspace(const row_sort& job, index_t count) : workspace(job.where, count, job.operation()) {}

  T* data() const { return reinterpret_cast<T*>(memory_.data); }
  std::byte* bytes() const { return memory_.data; }

 private:
  strided memory_;
};

/// The bits that hold any number below `count`.
inline int bits_below(index_t count) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

}  // namespace knd::detail
