// Reads and writes of the elements that indices pick. Every advanced subscript is brought to one
// form, a single array of indices into a single axis, so that a few compiled kernels serve all.
#pragma once

#include <knd/core/mode.hpp>
#include <knd/core/operands.hpp>
#include <knd/expr/nodes.hpp>

namespace knd::detail {

class gather_kernels;

/// The address that an index picks, given the one that index 0 would.
struct picker {
  KOKKOS_FORCEINLINE_FUNCTION std::byte* operator()(index_t first, index_t index) const {
    return reinterpret_cast<std::byte*>(first + rule(index) * stride);
  }

  index_rule rule;
  index_t stride;
};

struct picks {
  strided whole;    // every element that might be picked
  strided first;    // what index 0 picks, in the shape of the result
  strided indices;  // int32 or int64; they have the result's rank, and broadcast to its shape
  picker pick;
  bool distinct;  // no element is picked twice
  const gather_kernels* kernels;
};

/// Adds to a sum what an index that has been checked stands for.
struct index_term {
  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t sum, index_t index) const {
    // Unsigned, so that an index which changed after its check merely wraps.
    const auto position = static_cast<std::uint64_t>(index + (index < 0 ? extent : 0));
    return static_cast<index_t>(static_cast<std::uint64_t>(sum) +
                                position * static_cast<std::uint64_t>(step));
  }

  index_t extent, step;
};

/// One axis's index, given a position in C order.
struct unravel {
  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t position) const {
    return position / divisor % extent;
  }

  index_t divisor, extent;
};

/// Where a device's threads agree on the last write to each element. Entries start at 0.
struct claim_table {
  index_rule rule;
  std::uint64_t* latest;  // for each entry, the number of its last write so far, from 1
  std::uint64_t* keys;    // the element that holds each entry, from 1; null if all have their own
  int bits;               // of an entry's number, if there are keys
  bool* lost;             // for each write, whether a later one replaces it
};

/// Sets a flag if an index lies outside [-extent, extent).
struct flag_outside {
  KOKKOS_FORCEINLINE_FUNCTION outputs<> operator()(index_t index) const {
    if (index < -extent || index >= extent) *flag = 1;
    return {};
  }

  index_t extent;
  volatile int* flag;
};

/// The kernels of one space. gather_kernels.hpp has them, and says what each reads.
class gather_kernels {
 public:
  gather_kernels() = default;
  gather_kernels(const gather_kernels&) = delete;
  gather_kernels& operator=(const gather_kernels&) = delete;
  virtual ~gather_kernels() = default;

  /// Host only: the least n - 1 such that all indices lie in [-n, n), as an array of their type and
  /// rank 0.
  virtual strided reach(const strided& indices) const = 0;
  virtual strided add_term(const strided& sum, const strided& indices,
                           const index_term& term) const = 0;
  virtual strided unravelled(const strided& positions, const unravel& axis) const = 0;

  // Device only.
  virtual elementwise_kernel check(const apply<flag_outside, leaf<std::int32_t>>& node) const = 0;
  virtual elementwise_kernel check(const apply<flag_outside, leaf<std::int64_t>>& node) const = 0;
  // The items are words of 1, 2, 4, 8 or 16 bytes.
  virtual void gather(const strided& target, const picks& from) const = 0;
  virtual void claim(const claim_table& table, const operands& counters) const = 0;
  virtual void scatter(const picks& to, const strided& values, const strided& lost) const = 0;
};

const gather_kernels& host_gather_kernels();
const gather_kernels& device_gather_kernels();

/// Throws an index_error that names the first index out of range for an axis of `extents`, if
/// there is one. The indices are int32 or int64. The host waits, unless they passed before.
void check_indices(const gather_kernels& kernels, const strided& indices, const shape& extents,
                   int axis, const char* operation);

/// The operands of a node that gathers: a counter of `first`, the indices, and a table.
operands reads_of_picks(const picks& from, const char* operation);

/// The picked elements in a new array, which keeps the source's axis order.
strided gathered(const picks& from);

/// The same, written to an array that they broadcast to.
void gather_into(const strided& target, const picks& from);

/// Writes values of the same type and space, as if they and the indices were read first. Of two
/// writes to one element, the later in C order stays.
void scatter(const picks& to, strided values, const char* operation);

}  // namespace knd::detail
