#pragma once

#include <knd/core/heap.hpp>
#include <knd/core/strided.hpp>
#include <memory>

namespace knd::detail {

/// How an expression uses one of its operands.
enum class access : std::uint8_t {
  elements,  // reads it in step with the result
  counter,   // has no memory: the "address" of each element is its index_t value
  table,     // reads it anywhere, through a pointer in the node
};

struct operand {
  const strided* array;
  access use;
  /// Host only, and mostly null: index i of each axis stands for (i + start) % extent.
  const shape* start = nullptr;
};

/// The arrays that an expression reads, in the order of its leaves, and their broadcast shape.
/// It owns them, copies in constant time, and learns of later writes to them.
class operands {
 public:
  operands() noexcept;
  operands(const operands& other) noexcept;
  operands(operands&& other) noexcept;
  operands& operator=(const operands& other) noexcept;
  operands& operator=(operands&& other) noexcept;
  ~operands();

  void add(const strided& array, const char* operation);
  void add(const operands& more, const char* operation);
  /// The values first + sum(index * steps), over `extents`.
  void add_counter(const shape& extents, const shape& steps, index_t first, const char* operation);
  void add_table(const strided& array);
  /// Host only: index i of each axis comes to read what (i + start) % extent did.
  void rotate(const shape& start);

  const shape& extents() const;

  /// Throws if knd has written to any of the elements since they were added.
  heap_vector<operand> list(const char* operation) const;

 private:
  struct part;
  struct leaf;
  struct pair;
  struct rotated;
  void append(std::shared_ptr<const part> more, const char* operation);

  std::shared_ptr<const part> root_;
};

/// Marks the expressions that read these elements as stale. Every write calls it.
void note_write(const strided& written);

}  // namespace knd::detail
