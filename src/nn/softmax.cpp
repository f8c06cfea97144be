// Sets a softmax up: its results, and the loops that keep its axis apart.
#include <knd/core/error.hpp>
#include <knd/engine/run.hpp>

#include "nn/softmax_lines.hpp"

namespace knd::detail {
namespace {

// Simplifies the loops, and returns where `axis` went.
int simplify_around(iteration& loops, int axis) {
  // A port that moves along no other axis keeps this one from merging.
  port& marker = loops.ports.emplace_back(port{0, {}, 1, port::role::position});
  marker.stride[loops.rank - 1 - axis] = 1;
  loops.simplify(0, 1);
  int found = 0;
  while (found < loops.rank && loops.ports.back().stride[found] == 0) ++found;
  loops.ports.pop_back();
  if (found == loops.rank) {  // it had length 1, and was dropped
    loops.extent[loops.rank++] = 1;
    for (port& p : loops.ports) p.stride[found] = 0;
  }
  return found;
}

void run(const softmax_kernel& kernel, const heap_vector<operand>& reads, int axis,
         const strided& result, const softmax_labels& labels) {
  if (result.size() == 0) return;
  softmax_lines lines{*result.where, kernel, {result.extents, reads.size() + 2}, 0, 1, labels};
  lines.loops.add(result);
  lines.loops.add(reads);
  lines.axis = simplify_around(lines.loops, axis);
  for (int faster = 0; faster < lines.axis; ++faster) lines.inner *= lines.loops.extent[faster];
  (lines.where.on_host() ? softmax_on_host : softmax_on_device)(lines);
}

}  // namespace

strided softmax_of(backend& where, const softmax_kernel& kernel, const operands& reads, int axis) {
  const heap_vector<operand> list = reads.list(kernel.operation);
  strided result = allocate(where, kernel.itemsize, reads.extents(), kernel.operation,
                            result_order(reads.extents(), list));
  run(kernel, list, axis, result, {});
  return result;
}

classification classify(const softmax_kernel& kernel, const operands& reads, int axis,
                        const strided& labels) {
  const heap_vector<operand> list = reads.list(kernel.operation);
  const shape layout = result_order(reads.extents(), list);
  shape line_layout;
  for (const index_t other : layout) {
    if (other != axis) line_layout.push_back(other > axis ? other - 1 : other);
  }
  const auto one_a_line = [&](int itemsize) {
    return allocate(*labels.where, itemsize, labels.extents, kernel.operation, line_layout);
  };
  strided dense_labels = labels;
  if (!is_contiguous(labels, line_layout)) {
    dense_labels = one_a_line(labels.itemsize);
    copy_into(dense_labels, labels, kernel.operation);
  }
  classification result{
      one_a_line(kernel.itemsize),
      allocate(*labels.where, kernel.itemsize, reads.extents(), kernel.operation, layout),
      one_a_line(sizeof(index_t))};
  const index_t length = reads.extents()[axis];
  fill(result.argmax, &length);
  run(kernel, list, axis, result.softmax,
      {reinterpret_cast<const index_t*>(dense_labels.data), result.loss.data,
       reinterpret_cast<index_t*>(result.argmax.data)});
  return result;
}

void require_label_shape(const char* operation, const shape& extents, int axis,
                         const shape& labels) {
  shape wanted = extents;
  wanted.erase(axis);
  if (labels != wanted) {
    fail<shape_error>(operation, "values of shape ", extents, " need labels of shape ", wanted,
                      ", not ", labels);
  }
}

}  // namespace knd::detail
