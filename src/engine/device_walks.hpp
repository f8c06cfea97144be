// Lays device threads over an iteration.
#pragma once

#include <knd/engine/kernels.hpp>

#include "engine/iteration.hpp"

namespace knd::detail {

/// The largest tile whose offsets and thread numbers fit 32 bits. Axes in `spared` are cut last.
per_axis tile_for_32_bits(const iteration& loops, std::uint32_t spared = 0);

/// A box of an iteration as one of its own.
iteration piece_of(const iteration& loops, const box& part);

/// Builds a thread's number from digits, the least significant first. Each digit, and a thread's
/// slots, takes a factor of one axis; a guard cuts off an axis that its factors overrun.
class walk_builder {
 public:
  walk_builder(const iteration& loops, std::uint32_t mask);

  /// Takes digits from `axes` (which ends with -1) until those axes span `wanted` elements.
  void take_run(const int* axes, index_t wanted);

  /// Places the slots where they waste least, behind at least `lanes` adjacent threads, trying the
  /// axes from `preferred` on first.
  void take_slots(index_t slots, index_t lanes, int preferred = 0);

  /// As take_run, but the slots then extend the run, on the first axis that is long enough for
  /// them. False if none is.
  bool take_run_and_slots(const int* axes, index_t wanted, index_t slots);

  /// Whether so many guards, and the digits that a walk holds, suffice for what has been taken.
  bool fits(int guards) const;

  /// Takes what is left, and adds this walk's steps and limits to `plan`.
  walk_plan finish(int guards, slot_plan& plan);

 private:
  struct digit {
    int axis;
    index_t radix, unit;
  };

  void take(int axis, index_t radix);
  void place_slots(int axis, index_t slots);

  const iteration& loops_;
  per_axis left_{}, unit_{};
  heap_vector<digit> digits_;
  digit slots_{-1, 1, 0};
  index_t threads_ = 1;
};

/// The ports' bases, with slots that do not move yet.
slot_plan start_slots(const iteration& loops);

}  // namespace knd::detail
