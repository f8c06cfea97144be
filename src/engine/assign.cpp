// Elementwise writes: what may be written, and how overlap is made safe.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <forward_list>
#include <knd/core/error.hpp>
#include <knd/core/lanes.hpp>
#include <knd/core/storage.hpp>
#include <knd/engine/masked_write.hpp>
#include <knd/engine/run.hpp>

#include "engine/planners.hpp"
#include "engine/writes.hpp"

namespace knd::detail {
namespace {

// Whether each copy of a formula's part reads the very elements that the first does.
bool copies_agree(const repeated_ports& copies, const iteration& loops, int outputs) {
  if (copies.count == 0 || !loops.rotations.empty()) return false;
  const auto same = [&](const port& a, const port& b) {
    return a.base == b.base &&
           std::equal(a.stride.begin(), a.stride.begin() + loops.rank, b.stride.begin());
  };
  const auto ports_at = [&](std::uint64_t starts) {
    return loops.ports.begin() + outputs + std::countr_zero(starts);
  };
  const auto first = ports_at(copies.starts);
  for (std::uint64_t rest = copies.starts; (rest &= rest - 1) != 0;) {
    if (!std::equal(first, first + copies.count, ports_at(rest), same)) return false;
  }
  return true;
}

void run(backend& where, const shape& extents, std::span<const strided> targets,
         elementwise_kernel kernel, std::span<const operand> reads, bool in_place) {
  iteration loops(extents, targets.size() + reads.size());
  if (loops.size() == 0) return;
  for (const strided& target : targets) loops.add(target);
  loops.add(reads);
  const auto outputs = static_cast<int>(targets.size());
  loops.simplify(0, outputs > 0 ? 1 : loops.port_count());
  if (copies_agree(kernel.repeated, loops, outputs)) {
    kernel.row = kernel.row_shared;
    kernel.launch = kernel.launch_shared;
  }
  if (where.on_host()) {
    elementwise_on_host(where, kernel, loops, outputs, in_place);
  } else {
    elementwise_on_device(kernel, loops);
  }
}

bool overlaps(const strided& target, const operand& read) {
  return read.use != access::counter && may_overlap(target, *read.array);
}

bool is_in_step(const strided& target, const operand& read) {
  return read.use != access::table && read.start == nullptr && same_elements(target, *read.array);
}

// Writes through whichever takes less memory: copies of the inputs that clash, or of the targets.
void run_through_copies(std::span<const strided> targets, const elementwise_kernel& kernel,
                        heap_vector<operand> reads, const heap_vector<std::size_t>& clashes) {
  const strided& first = targets.front();
  index_t spare = first.size() * std::ssize(targets);
  for (const std::size_t k : clashes) {
    // A node holds its table's address, so a table cannot move.
    spare = reads[k].use == access::table || spare < 0 ? -1 : spare - reads[k].array->size();
  }
  heap_vector<strided> copies;
  copies.reserve(std::max(clashes.size(), targets.size()));
  if (spare >= 0) {
    for (const std::size_t k : clashes) {
      reads[k].array = &copies.emplace_back(copy_of(*reads[k].array, *first.where));
    }
    run(*first.where, first.extents, targets, kernel, reads, true);
    return;
  }
  for (const strided& target : targets) {
    copies.push_back(
        allocate(*first.where, target.itemsize, first.extents, "assign", axis_order(target)));
  }
  run(*first.where, first.extents, copies, kernel, reads, false);
  for (std::size_t i = 0; i < targets.size(); ++i) copy_into(targets[i], copies[i], "assign");
}

}  // namespace

void begin_write(const strided& target, const shape& source, const char* operation) {
  const int lead = target.rank() - source.size();
  for (int axis = 0; axis < source.size(); ++axis) {
    if (source[axis] != 1 && (lead + axis < 0 || source[axis] != target.extents[lead + axis])) {
      fail<shape_error>(operation, "cannot write shape ", source, " into shape ", target.extents);
    }
  }
  // Each axis must step past all that the faster axes cover.
  for (int axis = 0; axis < target.rank(); ++axis) {
    if (target.extents[axis] < 2) continue;
    const index_t stride = std::abs(target.strides[axis]);
    index_t covered = target.itemsize;
    for (int other = 0; other < target.rank(); ++other) {
      const index_t step = std::abs(target.strides[other]);
      if (other != axis && step <= stride) covered += step * (target.extents[other] - 1);
    }
    if (stride < covered && target.size() > 0) {
      fail<usage_error>(operation,
                        "cannot write through a view whose elements share memory, "
                        "such as a broadcast one (shape ",
                        target.extents, ")");
    }
  }
  order_write(target);
}

bool same_elements(const strided& target, const strided& source) {
  if (target.data != source.data || target.itemsize != source.itemsize) return false;
  const int lead = target.rank() - source.rank();
  for (int axis = 0; axis < target.rank(); ++axis) {
    if (target.extents[axis] == 1) continue;
    if (axis < lead || source.extents[axis - lead] == 1) return false;
    if (source.strides[axis - lead] != target.strides[axis]) return false;
  }
  return true;
}

bool is_last_holder(const strided& target) {
  const storage* const memory = target.memory.get();
  return target.memory.use_count() == 1 && !memory->is_foreign() && !memory->is_exported();
}

void fail_lost_write() {
  fail<usage_error>("assign", "the target is a temporary copy, so the write would be lost");
}

void require_lasting(const strided& target) {
  if (is_last_holder(target)) fail_lost_write();
}

strided evaluate(backend& where, int itemsize, const elementwise_kernel& kernel,
                 const operands& reads) {
  const heap_vector<operand> list = reads.list("eval");
  const shape& extents = reads.extents();
  strided result = allocate(where, itemsize, extents, "eval", result_order(extents, list));
  run(where, extents, {&result, 1}, kernel, list, false);
  return result;
}

void evaluate_corner(const strided& target, const elementwise_kernel& kernel,
                     std::span<const operand> reads) {
  run(*target.where, target.extents, {&target, 1}, kernel, reads, false);
}

void for_each(backend& where, const elementwise_kernel& kernel, const operands& reads) {
  run(where, reads.extents(), {}, kernel, reads.list("for_each"), false);
}

void assign(std::span<const strided> targets, const elementwise_kernel& kernel,
            const operands& reads) {
  heap_vector<operand> list = reads.list("assign");
  const strided& first = targets.front();
  for (const strided& target : targets) {
    begin_write(target, reads.extents(), "assign");
    if (target.extents != first.extents) {
      fail<shape_error>("fuse", "the targets have shapes ", first.extents, " and ", target.extents);
    }
    for (const strided* other = &first; other != &target; ++other) {
      if (may_overlap(*other, target)) fail<usage_error>("fuse", "two targets share elements");
    }
  }

  bool in_place = false;
  heap_vector<std::size_t> clashes;
  for (std::size_t k = 0; k < list.size(); ++k) {
    const auto clashes_with = [&](const strided& target) {
      if (!overlaps(target, list[k])) return false;
      in_place = true;
      return !is_in_step(target, list[k]);
    };
    if (std::any_of(targets.begin(), targets.end(), clashes_with)) clashes.push_back(k);
  }

  if (clashes.empty()) {
    run(*first.where, first.extents, targets, kernel, list, in_place);
  } else {
    run_through_copies(targets, kernel, std::move(list), clashes);
  }
  for (const strided& target : targets) note_write(target);
}

bool would_clash(const strided& target, const operands& reads) {
  return std::ranges::any_of(reads.list("assign"), [&](const operand& read) {
    return overlaps(target, read) && !is_in_step(target, read);
  });
}

void assign_where(const strided& target, const elementwise_kernel& kernel, const operands& reads) {
  heap_vector<operand> list = reads.list("assign");
  begin_write(target, reads.extents(), "assign");
  if (target.size() == 0) return;
  std::forward_list<strided, heap_allocator<strided>> copies;
  for (operand& read : list) {
    if (!overlaps(target, read) || is_in_step(target, read)) continue;
    read.array = &copies.emplace_front(copy_of(*read.array, *target.where));
  }
  iteration loops(target.extents, list.size() + 2);
  loops.add(target);
  loops.add(list);
  loops.simplify(0, 1);
  if (target.where->on_host()) {
    masked_write_on_host(*target.where, kernel, loops);
  } else {
    elementwise_on_device(kernel, loops);
  }
  note_write(target);
}

}  // namespace knd::detail
