// From arrays of any shape and strides to rows of additions.
#include <knd/engine/run.hpp>

#include "count/additions.hpp"
#include "engine/gathers.hpp"
#include "sort/launch.hpp"
#include "sort/rows.hpp"

namespace knd::detail {
namespace {

// A complex number is added as two columns of real ones.
strided as_reals(strided a, dtype type) {
  if (type.kind != kind::complex) return a;
  a.itemsize /= 2;
  a.extents.push_back(2);
  a.strides.push_back(a.itemsize);
  return a;
}

void run(backend& where, const char* label, dtype type, unordered_t any_order,
         const additions& job) {
  if (type.kind == kind::complex) type = {kind::floating, true, type.itemsize / 2};
  const adding how{where, label, type, any_order.allowed || type.kind != kind::floating};
  if (job.count == 0) return;
  if (where.on_host()) {
    add_on_host(how, job);
  } else {
    add_on_device(how, job);
  }
}

struct write_offsets {
  KOKKOS_FUNCTION void operator()(index_t column) const {
    index_t offset = 0;
    index_t rest = column;
    for (int axis = rank - 1; axis >= 0; rest /= extents[axis--]) {
      offset += rest % extents[axis] * strides[axis];
    }
    offsets[column] = offset;
  }

  index_t* offsets;
  int rank;
  index_t extents[max_rank] = {}, strides[max_rank] = {};
};

// The offset of each element, in C order.
strided offsets_in(const strided& row) {
  strided table = allocate(*row.where, sizeof(index_t), shape(row.size()), "add_at");
  write_offsets write{reinterpret_cast<index_t*>(table.data), row.rank()};
  for (int axis = 0; axis < row.rank(); ++axis) {
    write.extents[axis] = row.extents[axis];
    write.strides[axis] = row.strides[axis];
  }
  launch(*row.where, "knd::add_at", row.size(), write);
  return table;
}

// The indices are dense, and their values lie `value_stride` bytes apart.
strided sum_by_index(const strided& indices, index_t bins, const std::byte* values,
                     index_t value_stride, dtype type, unordered_t any_order, const char* label) {
  backend& where = *indices.where;
  strided sums = allocate(where, type.itemsize, shape(bins), operation_of(label));
  constexpr std::uint64_t zero[2] = {};
  fill(sums, zero);
  additions job{indices.data, indices.itemsize, indices.size(), {bins, mode::clip},
                sums.data,    type.itemsize,    values,         value_stride};
  if (type.kind == kind::complex) {
    job.width = 2;
    job.column_stride = job.value_column_stride = type.itemsize / 2;
  }
  run(where, label, type, any_order, job);
  return sums;
}

}  // namespace

void add_to_picks(const picks& to, const strided& values, dtype type, unordered_t any_order) {
  const prepared_write write = prepare_write(to, values, "add_at");
  if (write.values.size() == 0) return;

  // The axes along which the indices change make the rows, and the others the columns.
  shape rows_first;
  strided row = to.first;
  for (int axis = to.first.rank() - 1; axis >= 0; --axis) {
    if (write.indices.extents[axis] == 1) continue;
    rows_first.insert(0, axis);
    row.extents.erase(axis);
    row.strides.erase(axis);
  }
  for (int axis = 0; axis < to.first.rank(); ++axis) {
    if (write.indices.extents[axis] == 1) rows_first.push_back(axis);
  }
  row = as_reals(std::move(row), type);

  const strided indices = contiguous(write.indices, order::c);
  const strided terms = reshaped(as_reals(permuted(write.values, rows_first), type),
                                 shape(indices.size(), row.size()));
  additions job{indices.data,  indices.itemsize, indices.size(), to.pick.rule,
                to.first.data, to.pick.stride,   terms.data,     terms.strides[0]};
  job.width = row.size();
  job.value_column_stride = terms.strides[1];
  std::optional<strided> offsets;
  if (const auto flat = reshaped_view(row, shape(job.width), order::c)) {
    job.column_stride = flat->strides[0];
  } else {
    job.column_offsets = reinterpret_cast<const index_t*>(offsets.emplace(offsets_in(row)).data);
  }
  run(*to.whole.where, "knd::add_at", type, any_order, job);
  note_write(to.whole);
}

strided count_indices(const strided& indices, index_t bins, const char* label) {
  static constexpr index_t value = 1;
  std::optional<strided> on_device;
  const auto* one = reinterpret_cast<const std::byte*>(&value);
  if (!indices.where->on_host()) {
    fill(on_device.emplace(allocate(*indices.where, sizeof value, shape(), operation_of(label))),
         &value);
    one = on_device->data;
  }
  const auto count = [&](const strided& dense) {
    return sum_by_index(dense, bins, one, 0, dtype_of<index_t>, unordered, label);
  };
  if (is_contiguous(indices, order::c)) return count(indices);
  return count(contiguous(permuted(indices, axis_order(indices)), order::c));
}

strided weigh_indices(const strided& indices, index_t bins, const strided& weights, dtype type,
                      unordered_t any_order, const char* label) {
  return sum_by_index(contiguous(indices, order::c), bins, contiguous(weights, order::c).data,
                      type.itemsize, type, any_order, label);
}

}  // namespace knd::detail
