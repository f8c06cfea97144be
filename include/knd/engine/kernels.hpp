// What the compiled planners and the kernels that users instantiate know of each other. A kernel
// sees its outputs and then its inputs as numbered "ports".
#pragma once

#include <cstddef>
#include <cstdint>
#include <knd/core/heap.hpp>
#include <knd/core/shape.hpp>

namespace knd::detail {

/// The most digits that a device thread's number is split into.
inline constexpr int max_digits = 16;

/// How a thread's number becomes an offset for each port: see `walk`.
struct walk_plan {
  std::uint32_t size = 1;
  heap_vector<std::uint32_t> digits;
};

/// Where the ports start, and how far apart one thread's elements (its "slots") lie. Guards follow
/// the ports in `step`: they count positions along axes that the threads overrun.
struct slot_plan {
  static constexpr int guards = 3;
  heap_vector<std::uintptr_t> base;
  heap_vector<std::uint32_t> step;
  std::uint32_t limit[guards] = {1, 1, 1};
};

/// The inputs of the copies of a formula's part: `count` for each, from each bit of `starts` on.
struct repeated_ports {
  std::uint64_t starts = 0;
  int count = 0;
};

inline constexpr int packed_per_word = 4;

struct elementwise_kernel {
  const char* label;
  const void* node;

  /// Host: evaluates `count` dense elements, at least `granule`. If that is no multiple of it, the
  /// last granule overlaps the one before it, so the outputs must not be among the inputs.
  using row_function = void (*)(const void* node, std::byte* const* ports, index_t count);
  row_function row;
  int granule;

  /// Device: one parallel_for, whose threads take `slots` elements each.
  using launcher = void (*)(const elementwise_kernel& kernel, const walk_plan& walk,
                            const slot_plan& slots);
  launcher launch;
  int slots;

  /// The same for a formula of bytes, over words of `packed_per_word` elements; or null.
  launcher launch_packed = nullptr;
  int packed_slots = 0;

  /// What stands in for `row` or `launch` if the copies' ports prove the same.
  repeated_ports repeated = {};
  row_function row_shared = nullptr;
  launcher launch_shared = nullptr;
};

/// How a team of device threads shares out outputs and the terms of each.
struct team_shape {
  std::uint32_t outputs = 1;  // threads across outputs
  std::uint32_t terms = 1;    // threads across the terms of one output
  std::uint32_t groups = 1;   // teams across outputs
  std::uint32_t splits = 1;   // teams across the terms of one output

  bool outputs_adjacent = false;  // neighbouring threads differ in output, not in term
};

/// Where teams that split their outputs' terms leave their states.
struct split_plan {
  std::byte* states;        // null if they write results
  index_t stride;           // outputs from one split's states to the next's
  std::uint32_t* arrivals;  // a zero for each group, if its last team is to join the states
};

struct reduce_plan {
  walk_plan kept, reduced;
  slot_plan slots;
  team_shape team;
  std::size_t scratch_bytes;
  index_t count;  // terms in each output
  split_plan splits;
};

/// Host: `count` dense rows of `size` terms. Distances are in bytes.
struct term_rows {
  const std::byte* values;
  index_t size;
  index_t first = 0, step = 0;  // the first term's position, and from one term's to the next's
  index_t ahead = 0;            // from a term to the memory that is prefetched when it is read
  index_t count = 1;
  index_t pitch = 0, state_pitch = 0, position_pitch = 0;  // from row to row
};

/// Host: as much of a row as a search for extremes follows down the columns at a time.
inline constexpr index_t sought_row_bytes = 2048;

template <class Reducer>
concept absorbs_batches = Reducer::has_absorb_batch;

struct reduce_kernel {
  struct device_pass {
    void (*launch)(const reduce_kernel& kernel, const reduce_plan& plan);
    int slots;
  };

  const void* reducer;
  int value_size, state_size, result_size;
  bool indexed;               // absorb needs each term's position
  elementwise_kernel values;  // the terms; it has no row if they are a plain array

  void (*clear)(const void* reducer, void* states, index_t n);
  void (*finish)(const void* reducer, void* results, const void* states, index_t n, index_t count);

  // Host: each row into one state; each term of a row into a state of its own; n states into n.
  void (*fold_rows)(const void* reducer, std::byte* states, const term_rows& rows);
  void (*fold_columns)(const void* reducer, std::byte* states, const term_rows& rows);
  void (*merge)(const void* reducer, void* states, const void* more, index_t n);

  // Device: a thread to an output; teams over terms; teams over an earlier pass's states.
  device_pass fold_alone, fold_terms, fold_states;
};

}  // namespace knd::detail
