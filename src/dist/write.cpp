// Elementwise work. A rank computes the elements that it holds: first those whose inputs it has,
// while the others' are on their way.
#include <algorithm>
#include <knd/engine/run.hpp>

#include "dist/creation.hpp"
#include "dist/inputs.hpp"
#include "engine/writes.hpp"

namespace knd::detail::mpi {
namespace {

void prepare(const team& ranks, failure mode, const char* operation,
             const std::function<void()>& work) {
  mode == failure::shared ? together(ranks, operation, work) : work();
}

// The engine sees one box at a time, so it cannot tell that a later box, or a message that is still
// leaving, reads what this one writes.
bool clashes(const strided& target, const strided& own, const operand& read) {
  if (read.use == access::counter) return false;
  const field* const source = field_of(*read.array);
  if (source != field_of(target)) {
    return may_overlap(own, source != nullptr ? source->padded : *read.array);
  }
  return may_overlap(target, *read.array) &&
         (!same_elements(target, *read.array) || window(read, target.rank()).is_rolled());
}

}  // namespace

void write(const strided& outline, const elementwise_kernel* kernel, const operands& reads,
           failure mode, const char* operation) {
  const field& target = require_field(outline, operation);
  backend& where = *target.padded.where;
  std::optional<inputs> in;
  std::optional<strided> own, aside;
  prepare(*target.blocks->ranks, mode, operation, [&] {
    const heap_vector<operand> list = reads.list(operation);
    begin_write(outline, reads.extents(), operation);
    const window view(outline);
    in.emplace(view, outline.extents, list, where, operation);
    if (!in->own) return;
    own = view.aligned(target.at(view.region_of(*in->own)), *in->own);
    const auto clash = [&](const operand& read) { return clashes(outline, *own, read); };
    if (std::any_of(list.begin(), list.end(), clash)) {
      aside = allocate(where, own->itemsize, own->extents, operation, axis_order(*own));
    }
  });

  const inputs::visitor run = [&](const box& at, const operands& plain) {
    const strided part = narrowed_to(aside ? *aside : *own, *in->own, at);
    if (kernel != nullptr) {
      assign({&part, 1}, *kernel, plain);
    } else {
      copy_into(part, *plain.list(operation).front().array, operation);
    }
  };
  in->messages.start();
  if (in->interior) in->for_each_box(*in->interior, run);
  in->messages.finish();
  if (in->own) {
    for (const box& slab :
         in->interior ? rim(*in->own, *in->interior) : heap_vector<box>{*in->own}) {
      in->for_each_box(slab, run);
    }
  }
  if (aside) copy_into(*own, *aside, operation);
  note_write(outline);
}

strided evaluate(backend& where, int itemsize, const elementwise_kernel* kernel,
                 const operands& reads, failure mode, const char* operation) {
  const form agreed = result_form(reads.list(operation), reads.extents(), operation);
  strided result = mode == failure::shared ? allocate_together(agreed, where, itemsize, operation)
                                           : allocate_field(agreed, where, itemsize, operation);
  write(result, kernel, reads, mode, operation);
  return result;
}

}  // namespace knd::detail::mpi
