#pragma once

#include <optional>

#include "engine/host_fold_layout.hpp"
#include "engine/host_row_runner.hpp"
#include "engine/host_rows.hpp"

namespace knd::detail {

/// One host thread's work on the states of one box of a reduction's outputs at a time.
class host_folder {
 public:
  /// The rows that are folded into one state before a pairwise join.
  static constexpr index_t longest_chain = 64;

  host_folder(const reduce_kernel& kernel, const iteration& loops, const fold_layout& plan,
              scratch& memory);
  void select(const box_grid& outputs, index_t index);
  /// The states of term boxes [first, last).
  void fold(index_t first, index_t last, std::byte* states);
  void finish(const std::byte* states, const strided& result, index_t count);

 private:
  index_t width() const { return plan_.abreast * plan_.outputs_per_box; }
  void fold_chain(index_t first, index_t last, std::byte* states);
  void fold_abreast(const std::byte* values, index_t length, index_t ahead);
  void expect_after(index_t index);
  void fold_box(index_t index, std::byte* states);
  /// A stack of rows: where they lie, or an expression's values.
  term_rows terms_at(std::byte* const* at, index_t length, index_t count);
  void evaluate(std::byte* const* at, index_t length, index_t count);
  void fold_terms(std::byte* states, const term_rows& terms);

  const reduce_kernel& kernel_;
  const iteration& loops_;
  const fold_layout& plan_;
  box_grid terms_;
  box_rows rows_;
  std::optional<row_runner> evaluate_;
  std::span<std::byte*> value_ports_;
  std::byte* values_ = nullptr;
  bool by_stacks_;
  index_t boxes_per_chain_;
  const box_grid* outputs_ = nullptr;
  index_t output_ = 0;
  box part_;
  per_axis state_stride_;
  index_t states_ = 0;
  std::byte* abreast_ = nullptr;  // the states, if terms are folded side by side
  index_t column_ = 0;            // the one of them that takes the next term
};

}  // namespace knd::detail
