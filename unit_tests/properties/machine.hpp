// The state of a generated program: each of its arrays, as knd has it and as the reference does.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "properties/choices.hpp"
#include "properties/library.hpp"

namespace test {

/// Whole numbers, so that every sum is exact in any order.
using contents = tensor<double>;
/// For each element of a view, its number in the allocation.
using places = tensor<int>;

struct allocation {
  strided elements;
  contents expected;
};

struct variable {
  const knd::shape& extents() const { return at.extents; }
  int rank() const { return at.rank(); }
  contents read() const { return read(at); }
  contents read(const places& some) const;

  strided view;
  places at;
  std::shared_ptr<allocation> memory;
  bool of_windows = false;  // knd may refuse a write even if no two elements meet
};

/// What a step throws if knd and the reference differ.
struct mismatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class machine {
 public:
  /// Starts with one array of about 2^size_bits elements.
  machine(const library& calls, int size_bits, std::uint64_t seed);

  /// What the element type makes of a number.
  double rounded(double x) const;
  strided upload(const contents& values, knd::dtype type) const;
  void expect(const strided& actual, knd::dtype type, const contents& expected) const;
  /// Checks a new array, or a view, which later steps may then use.
  void keep(const strided& result, contents expected);
  void keep(variable view);

  const variable& any();
  /// New random elements, in a random layout.
  variable fresh(const knd::shape& extents);
  /// A view of these extents, which are no larger than `v`'s, with any starts and steps.
  variable part_of(const variable& v, const knd::shape& extents);
  /// Most often nearly all of `v`.
  variable part_of(const variable& v);
  /// An input of these extents, which is likely to overlap other parts of `v`.
  variable operand(const variable& v, const knd::shape& extents);

  /// Runs `call`, which writes to `target`, and `update`, which does so in the reference. Then
  /// checks all of the allocation. If elements of the target meet, the call must be refused.
  void write(const variable& target, const std::function<void()>& call,
             const std::function<void()>& update);
  /// The same, where the update stores `values` at `at` in C order.
  void write(const variable& target, const std::function<void()>& call, const places& at,
             const contents& values);
  void expect_intact(const variable& v) const;

  const library& lib;
  const int bits;
  choices choose;

 private:
  std::vector<variable> variables_;
};

/// a + b, broadcast to `extents`.
contents sum_of(const machine& m, const contents& a, const contents& b, const knd::shape& extents);

struct step {
  const char* name;
  void (*run)(machine& m);
};

extern const std::vector<step> view_steps, elementwise_steps, indexing_steps, reducing_steps;

}  // namespace test
