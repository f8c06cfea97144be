// What a scan's compiled planners and the kernels that users instantiate know of each other.
//
// A scan sees its result as a dense matrix whose columns are scanned downwards, and start afresh
// every `length` rows: the axes faster than the scanned one make the columns.
#pragma once

#include <knd/engine/flat.hpp>
#include <optional>

namespace knd::detail {

struct scan_shape {
  index_t rows, length, columns;
};

/// Host: `count` blocks, one after another, of `rows` rows that lie `pitch` elements apart.
struct scan_block {
  index_t count, rows, width, pitch;
};

/// Device: a tile is `width` columns of `runs * run` rows. A lane takes one run of one column.
struct scan_tiles {
  index_t rows, columns, count;
  divider length, height;
  int strips;  // tiles across the columns
  int width, runs, run, lanes;
  int per_width;  // 2^16 / width, rounded up, which divides a lane's number exactly
  int tree_bits;
  // The first input, if it is dense and the tiles follow each other in it; else a size of 0.
  std::uintptr_t dense_input;
  int dense_item_size;
  std::uint64_t* board;  // a ticket counter and a state_board; null if no tile lies below another
};

struct scan_kernel {
  elementwise_kernel values;
  int value_size, state_size;

  // Host. `scan` starts each column from its carry. If the pitch is over 1, it leaves the block's
  // own states in `totals`, as `total` always does.
  void (*scan)(void* results, const void* values, const scan_block& block, const void* carries,
               void* totals);
  void (*total)(const void* values, const scan_block& block, void* totals);
  void (*clear)(const void* reducer, void* states, index_t n);
  void (*merge)(const void* reducer, void* states, const void* more, index_t n);
  const void* reducer;
  bool may_contract;  // fused multiply-adds may give `scan` and `total` different bits

  // Device.
  void (*launch)(const scan_kernel& kernel, const flat_plan& source, const scan_tiles& tiles,
                 void* results);
  int longest_run;
};

/// The running results along an axis or, with none, along all elements in C order.
strided scan(backend& where, const scan_kernel& kernel, const operands& reads,
             std::optional<index_t> axis, const char* operation);

}  // namespace knd::detail
