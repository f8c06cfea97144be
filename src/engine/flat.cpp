// Presents an expression as one sequence: to a device by numbering, and to a host by a dense copy.
#include "engine/flat.hpp"

#include <bit>
#include <knd/engine/run.hpp>

#include "engine/iteration.hpp"

namespace knd::detail {

divider::divider(index_t by) : divisor(by) {
  const auto d = static_cast<std::uint64_t>(by);
  shift = static_cast<int>(std::bit_width(d - 1));
  multiplier = static_cast<std::uint64_t>((((__uint128_t{1} << shift) - d) << 64) / d) + 1;
}

flat_plan plan_flat(const shape& extents, std::span<const operand> reads,
                    const shape& slowest_first) {
  iteration loops(extents, reads.size());
  flat_plan plan;
  if (loops.size() == 0) return plan;
  loops.add(reads);
  std::array<int, max_axes> fastest_first{};
  const int last = loops.rank - 1;
  for (int i = 0; i <= last; ++i) {
    fastest_first[i] = last - static_cast<int>(slowest_first[last - i]);
  }
  loops.permute(fastest_first);
  loops.simplify(0, 0);  // no port has a say in the order
  for (const port& p : loops.ports) plan.base.push_back(p.base);
  for (int axis = 0; axis < loops.rank; ++axis) {
    plan.extents.emplace_back(loops.extent[axis]);
    for (const port& p : loops.ports) plan.strides.push_back(p.stride[axis]);
  }
  return plan;
}

strided dense_values(backend& where, int itemsize, const elementwise_kernel& values,
                     const operands& reads, const shape& slowest_first, const char* operation,
                     const strided* room) {
  const heap_vector<operand> list = reads.list(operation);
  const strided* const plain = values.row == nullptr ? list.front().array : nullptr;
  if (plain != nullptr && is_contiguous(*plain, slowest_first)) return *plain;
  strided dense = room != nullptr
                      ? *room
                      : allocate(where, itemsize, reads.extents(), operation, slowest_first);
  if (plain != nullptr) {
    copy_into(dense, *plain, operation);
  } else {
    assign({&dense, 1}, values, reads);
  }
  return dense;
}

}  // namespace knd::detail
