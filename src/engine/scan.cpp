// Sets a scan up, and cuts it into tiles for a device.
#include <algorithm>
#include <bit>
#include <knd/engine/lanes.hpp>
#include <knd/engine/run.hpp>

#include "engine/flat.hpp"
#include "engine/host_scan.hpp"
#include "engine/iteration.hpp"

namespace knd::detail {
namespace {

constexpr index_t strip = 32;          // columns enough to fill the lines of the cache
constexpr index_t most_siblings = 32;  // in the tree of tiles; one lane polls each

scan_tiles cut_into_tiles(const scan_shape& matrix, const scan_kernel& kernel) {
  const index_t longest_run = kernel.longest_run;
  index_t width = matrix.columns;
  if (width >= 2 * strip) {  // as many strips as the rows leave lanes and scratch memory for
    const index_t strips =
        (kernel.state_size > 8 ? 2 : most_lanes / strip) / ceil_div(matrix.rows, longest_run);
    width = std::min(width, std::max<index_t>(strips, 1) * strip);
  }
  const index_t run = std::min(longest_run, ceil_div(matrix.rows, most_lanes / width) | 1);
  const index_t runs = std::min(most_lanes / width, ceil_div(matrix.rows, run));

  scan_tiles tiles{};
  tiles.rows = matrix.rows;
  tiles.columns = matrix.columns;
  tiles.length = divider(matrix.length);
  tiles.height = divider(runs * run);
  tiles.strips = static_cast<int>(ceil_div(matrix.columns, width));
  tiles.count = ceil_div(matrix.rows, runs * run) * tiles.strips;
  tiles.width = static_cast<int>(width);
  tiles.runs = static_cast<int>(runs);
  tiles.run = static_cast<int>(run);
  tiles.lanes = static_cast<int>(runs * width);
  tiles.per_width = static_cast<int>(ceil_div(65536, width));
  const auto children = static_cast<unsigned>(std::min<index_t>(runs, most_siblings));
  if (tiles.count > tiles.strips) tiles.tree_bits = static_cast<int>(std::bit_width(children)) - 1;
  return tiles;
}

void scan_on_device(const scan_kernel& kernel, const scan_shape& matrix, const flat_plan& source,
                    const operand& first, const strided& result, const char* operation) {
  scan_tiles tiles = cut_into_tiles(matrix, kernel);
  if (tiles.strips == 1 && first.use == access::elements && source.extents.size() == 1 &&
      source.strides[0] == first.array->itemsize) {
    tiles.dense_input = source.base[0];
    tiles.dense_item_size = first.array->itemsize;
  }
  std::optional<strided> board;
  if (tiles.count > tiles.strips) {
    constexpr std::uint64_t zero = 0;
    const index_t words = 1 + tiles.count * tiles.width * (kernel.state_size / 4);
    board = allocate(*result.where, sizeof zero, shape(words), operation);
    fill(*board, &zero);
    tiles.board = reinterpret_cast<std::uint64_t*>(board->data);
  }
  kernel.launch(kernel, source, tiles, result.data);
}

}  // namespace

strided scan(backend& where, const scan_kernel& kernel, const operands& reads,
             std::optional<index_t> axis, const char* operation) {
  const heap_vector<operand> list = reads.list(operation);
  const shape& extents = reads.extents();
  const int along = axis ? resolve_axis(*axis, std::max(extents.size(), 1), operation) : 0;
  const bool flattened = !axis || extents.empty();
  const shape axes = flattened ? axis_order(extents.size(), order::c) : result_order(extents, list);
  strided result = allocate(where, kernel.value_size, extents, operation, axes);

  if (const index_t size = result.size(); size > 0) {
    index_t columns = 1;
    for (int i = axes.size() - 1; !flattened && axes[i] != along; --i) {
      columns *= extents[static_cast<int>(axes[i])];
    }
    const scan_shape matrix{size / columns, flattened ? size : extents[along], columns};
    if (where.on_host()) {
      const strided values =
          dense_values(where, kernel.value_size, kernel.values, reads, axes, operation, &result);
      scan_on_host(kernel, matrix, values.data, result);
    } else {
      scan_on_device(kernel, matrix, plan_flat(extents, list, axes), list.front(), result,
                     operation);
    }
  }
  if (flattened) {
    result.extents = shape(result.size());
    result.strides = shape(result.itemsize);
  }
  return result;
}

}  // namespace knd::detail
