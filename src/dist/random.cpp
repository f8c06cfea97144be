// A rank makes only its own block, from the bits that one process would use for those elements.
#include <algorithm>
#include <cstring>
#include <knd/dist/random.hpp>

#include "dist/field.hpp"
#include "engine/host_tasks.hpp"

namespace knd::detail::mpi {
namespace {

void draw_on_host(const strided& dense, const runs& rows, const draw_kernel& kernel,
                  const philox& bits) {
  const index_t per_run = index_t{run_length} * kernel.per_block;
  const index_t runs_in_row = ceil_div(rows.length + kernel.per_block - 1, per_run);
  const auto fill_runs = [&](index_t first, index_t last) {
    scratch memory;
    std::byte* const values = memory.bytes(per_run * kernel.itemsize);
    philox_run run;
    for (index_t item = first; item < last; ++item) {
      const index_t row = item / runs_in_row, start = rows.start(row);
      const index_t block = start / kernel.per_block + item % runs_in_row * run_length;
      const index_t at = block * kernel.per_block - start;  // of the run, in the row
      const index_t from = std::max<index_t>(at, 0), to = std::min(at + per_run, rows.length);
      if (from >= to) continue;
      fill_run(bits, block, run);
      kernel.convert_run(kernel.distribution, run, values);
      std::memcpy(dense.data + (row * rows.length + from) * kernel.itemsize,
                  values + (from - at) * kernel.itemsize,
                  static_cast<std::size_t>((to - from) * kernel.itemsize));
    }
  };
  share_out(*dense.where, kernel.label, rows.count() * runs_in_row, 4 * dense.size(), fill_runs);
}

// `target` has the axes of `rows`, and then one for a row. One kernel serves rows that start at
// the same place in a batch, so the rows are first sorted into classes of those.
void draw_on_device(const strided& target, runs rows, const draw_kernel& kernel) {
  const index_t per_block = kernel.per_block;
  for (int axis = 0; axis < rows.counts.size(); ++axis) {
    const index_t step = rows.steps[axis], count = rows.counts[axis];
    if (count == 1 || step % per_block == 0) continue;
    for (index_t k = 0; k < std::min(per_block, count); ++k) {
      runs some = rows;
      some.first += k * step;
      some.steps[axis] *= per_block;
      strided part = target;
      part.data += k * part.strides[axis];
      part.strides[axis] *= per_block;
      part.extents[axis] = some.counts[axis] = ceil_div(count - k, per_block);
      draw_on_device(part, some, kernel);
    }
    return;
  }
  const index_t skipped = rows.first % per_block;
  for (int axis = 0; axis < rows.steps.size(); ++axis) rows.steps[axis] /= per_block;
  rows.steps.push_back(1);
  rows.counts.push_back(ceil_div(skipped + rows.length, per_block));
  operands numbers;
  numbers.add_counter(rows.counts, rows.steps, rows.first / per_block, "random");
  strided values =
      allocate(*target.where, kernel.itemsize * kernel.per_block, rows.counts, "random");
  assign({&values, 1}, kernel.batches, numbers);

  values.data += skipped * kernel.itemsize;
  values.extents = target.extents;
  values.strides[values.rank() - 1] = values.itemsize = kernel.itemsize;
  copy_into(target, values, "random");
}

void draw_block(const field& result, const draw_kernel& kernel, const philox& bits) {
  const strided block = result.block();
  if (block.size() == 0) return;
  const bool in_place = is_contiguous(block, order::c);
  const strided dense =
      in_place ? block : allocate(*block.where, block.itemsize, block.extents, "random");
  const runs rows(result.blocks->extents, result.blocks->own);
  if (block.where->on_host()) {
    draw_on_host(dense, rows, kernel, bits);
  } else {
    shape extents = rows.counts;
    extents.push_back(rows.length);
    draw_on_device(reshaped(dense, extents), rows, kernel);
  }
  if (!in_place) copy_into(block, dense, "random");
}

}  // namespace

strided draw(backend& where, const draw_kernel& kernel, const shape& extents, shared_bits& bits) {
  const char* const operation = kernel.label + std::strlen("knd::");
  bits.ranks->require_same<value_error>(operation, "seed ", bits.seed, ", stream ", bits.stream,
                                        " and position ", bits.position);
  strided result = create(bits.ranks, where, kernel.itemsize, extents, bits.how, operation);
  together(*bits.ranks, operation, [&] { draw_block(*field_of(result), kernel, bits); });
  bits.position += static_cast<std::uint64_t>(ceil_div(result.size(), kernel.per_block));
  return result;
}

}  // namespace knd::detail::mpi
