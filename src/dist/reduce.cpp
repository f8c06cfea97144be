// Each rank reduces its block to states. Those along the reduced axes then merge theirs in a fixed
// tree, which MPI_Allreduce does not promise, and all come to hold the same bits.
#include <algorithm>
#include <bit>
#include <knd/engine/run.hpp>
#include <utility>

#include "dist/inputs.hpp"
#include "engine/iteration.hpp"

namespace knd::detail::mpi {
namespace {

constexpr index_t most_bytes_on_host = 4096;  // a launch for each merge would cost more

class reduction {
 public:
  reduction(backend& where, const reduce_stages& stages, const layout& blocks, std::uint32_t mask,
            const char* operation)
      : where_(where), stages_(stages), blocks_(blocks), mask_(mask), operation_(operation) {}

  // The reduced axes stay, with length 1.
  strided own_states(std::span<const operand> reads) const {
    inputs in(window(blocks_), blocks_.extents, reads, where_, operation_);
    in.messages.start();
    in.messages.finish();
    std::optional<strided> states;
    const inputs::visitor fold = [&](const box& at, const operands& plain) {
      const strided numbers = numbering(at);
      strided more = detail::reduce(where_, stages_.to_states, plain, mask_, true, &numbers);
      if (at.count == blocks_.own.count) {
        states = std::move(more);
        return;
      }
      if (!states) states = no_terms();
      const strided part = narrowed_to(*states, kept(blocks_.own), kept(at));
      merge(part, part, more);
    };
    if (in.own) in.for_each_box(*in.own, fold);
    return states ? *states : no_terms();
  }

  // Recursive doubling. Members past a power of two hand their states in, and are told the result.
  strided merged_over_ranks(strided states) const {
    const heap_vector<int> members = group();
    const auto count = static_cast<unsigned>(members.size());
    if (count == 1 || states.size() == 0) return states;
    if (!where_.on_host() && states.size() * states.itemsize <= most_bytes_on_host) {
      states = copy_of(states, host_backend());
    }
    const auto place = static_cast<unsigned>(
        std::find(members.begin(), members.end(), blocks_.ranks->rank) - members.begin());
    const shape slowest_first = axis_order(states.rank(), order::c);
    const strided theirs = allocate(*states.where, states.itemsize, states.extents, operation_);
    const auto trade = [&](unsigned partner, const strided* out, const strided* in) {
      exchange messages(*blocks_.ranks, *states.where, operation_);
      if (out != nullptr) messages.send(members[partner], *out, slowest_first);
      if (in != nullptr) messages.receive(members[partner], *in, slowest_first);
      messages.start();
      messages.finish();
    };

    const unsigned core = std::bit_floor(count);
    if (place >= core) {
      trade(place - core, &states, &theirs);
      states = theirs;
    } else {
      const bool has_extra = place + core < count;
      if (has_extra) {
        trade(place + core, nullptr, &theirs);
        merge(states, states, theirs);
      }
      for (unsigned bit = 1; bit < core; bit *= 2) {
        trade(place ^ bit, &states, &theirs);
        (place & bit) == 0 ? merge(states, states, theirs) : merge(states, theirs, states);
      }
      if (has_extra) trade(place + core, &states, nullptr);
    }
    return states.where == &where_ ? states : copy_of(states, where_);
  }

 private:
  box kept(box at) const {
    for (int axis = 0; axis < at.rank(); ++axis) {
      if (has_axis(mask_, axis)) at.first[axis] = 0, at.count[axis] = 1;
    }
    return at;
  }

  // Each term's position among all that its result has, in C order.
  strided numbering(const box& at) const {
    strided counter(host_backend(), 1);
    counter.extents = counter.strides = at.count;
    index_t step = 1, first = 0;
    for (int axis = at.rank() - 1; axis >= 0; --axis) {
      counter.strides[axis] = has_axis(mask_, axis) ? step : 0;
      first += at.first[axis] * counter.strides[axis];
      if (has_axis(mask_, axis)) step *= blocks_.extents[axis];
    }
    counter.data = address(static_cast<std::uintptr_t>(first));
    return counter;
  }

  strided no_terms() const {
    const reduce_kernel& kernel = stages_.to_states;
    const strided identity = allocate(host_backend(), kernel.state_size, shape(), operation_);
    kernel.clear(kernel.reducer, identity.data, 1);
    strided states = allocate(where_, kernel.state_size, kept(blocks_.own).count, operation_);
    detail::fill(states, identity.data);
    return states;
  }

  void merge(const strided& into, const strided& earlier, const strided& later) const {
    operands both;
    both.add(earlier, operation_);
    both.add(later, operation_);
    assign({&into, 1}, into.where == &where_ ? stages_.merge : stages_.merge_on_host, both);
  }

  // The ranks that differ from this one only along the reduced axes.
  heap_vector<int> group() const {
    heap_vector<int> members{blocks_.seat};
    for (int axis = 0; axis < blocks_.rank(); ++axis) {
      if (!has_axis(mask_, axis)) continue;
      const cut_axis& cut = blocks_.axes[axis];
      for (const int seat : std::exchange(members, {})) {
        for (int part = 0; part < cut.parts(); ++part) {
          members.push_back(seat + (part - cut.part_of(seat)) * cut.pitch);
        }
      }
    }
    for (int& member : members) member = blocks_.rank_at(member);
    return members;
  }

  backend& where_;
  const reduce_stages& stages_;
  const layout& blocks_;
  std::uint32_t mask_;
  const char* operation_;
};

}  // namespace

index_t term_count(const shape& extents, std::uint32_t mask) {
  index_t count = 1;
  for (int axis = 0; axis < extents.size(); ++axis)
    count *= has_axis(mask, axis) ? extents[axis] : 1;
  return count;
}

strided reduce(backend& where, const reduce_stages& stages, const operands& reads,
               std::uint32_t mask, bool keep_axes, const char* operation) {
  const heap_vector<operand> list = reads.list(operation);
  const layout_pointer blocks = result_form(list, reads.extents(), operation).blocks;
  const reduction work(where, stages, *blocks, mask, operation);
  strided states = work.merged_over_ranks(work.own_states(list));

  // The result is cut as the axes that remain were; along the others, ranks hold copies.
  heap_vector<cut_axis> axes = blocks->axes;
  for (int axis = blocks->rank() - 1; axis >= 0; --axis) {
    if (!has_axis(mask, axis)) continue;
    axes[axis] = cut_axis::evenly(1);
    if (keep_axes) continue;
    axes.erase(axes.begin() + axis);
    states.extents.erase(axis);
    states.strides.erase(axis);
  }
  operands merged;
  merged.add(states, operation);
  return make_field(form::plain(blocks->with(std::move(axes))),
                    detail::evaluate(where, stages.result_size, stages.finish, merged));
}

}  // namespace knd::detail::mpi
