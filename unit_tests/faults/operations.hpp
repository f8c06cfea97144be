// One call of every family, for the tests that must hold for them all.
#pragma once

#include <knd/array.hpp>
#include <knd/random.hpp>
#include <ostream>

namespace test {

/// Arrays of `rows` rows, with the same values whenever they are made.
struct inputs {
  static constexpr knd::index_t columns = 64;

  explicit inputs(knd::index_t rows);
  /// Views of the first rows.
  inputs first(knd::index_t rows) const;

  knd::array<float> a, b;
  knd::array<float> out, other;    // all that an operation may write, besides the generator
  knd::array<float> square;        // columns by columns
  knd::array<knd::index_t> picks;  // a row's number for each row
  knd::host_array<float> on_host;
  knd::random::generator generator{1};
  std::string folder;  // with its last slash
};

struct operation {
  const char* name;
  /// Gives its result, or the array that it wrote.
  knd::detail::strided (*run)(inputs& x);

  friend std::ostream& operator<<(std::ostream& out, const operation& op) { return out << op.name; }
};

/// Those that use no file, and those that do.
const std::vector<operation>& operations_in_memory();
const std::vector<operation>& operations_on_files();
std::vector<operation> all_operations();

std::vector<std::byte> bytes_of(const knd::detail::strided& a);

/// The bytes that arrays hold, in both spaces.
std::size_t bytes_in_use();

}  // namespace test
