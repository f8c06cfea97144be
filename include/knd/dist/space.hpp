// A distributed array is an array-like in a space of its own. So every elementwise function builds
// the node that it builds on one process, and only its operands are held in another way.
#pragma once

#include <knd/array/array.hpp>
#include <knd/dist/untyped.hpp>

namespace knd::dist {

template <class T, class Space = device>
class array;

}  // namespace knd::dist

namespace knd::detail {

template <class Space>
struct over_ranks {
  using execution_space = execution_t<Space>;
  using memory_space = memory_t<Space>;
};

template <class Space>
inline constexpr bool runs_on_host<over_ranks<Space>> = runs_on_host<Space>;

// A deduced result makes the compiler read the body at once, so its error comes first.
template <class Space>
auto refuse_distributed() {
  static_assert(never<Space>,
                "knd: this operation takes no distributed array; give it local(), or gather first");
}

/// Operands among which are outlines, which the engine must never be given.
template <class Space>
struct outlined_operands {
  template <class Plain>
  void add(const Plain& more, const char* operation) {
    all.add(more, operation);
  }
  void add(const outlined_operands& more, const char* operation) { all.add(more.all, operation); }
  const shape& extents() const { return all.extents(); }

  operator const operands&() const {
    refuse_distributed<Space>();
    return all;
  }

  operands all;
};

template <class Space>
struct space_traits<over_ranks<Space>> {
  using local = Space;
  using reads = outlined_operands<Space>;
  template <class T>
  using array_type = dist::array<T, Space>;
};

template <class Space>
strided evaluate(backend& where, int itemsize, const elementwise_kernel& kernel,
                 const outlined_operands<Space>& reads) {
  return mpi::evaluate(where, itemsize, &kernel, reads.all, mpi::failure::alone, "eval");
}

/// The space in which each rank works on an array-like.
template <class X>
using local_space_t = local_t<typename X::space_type>;

template <class X>
using dist_array_of = dist::array<typename X::value_type, local_space_t<X>>;

template <class X>
inline constexpr bool is_dist_array = false;
template <class T, class Space>
inline constexpr bool is_dist_array<dist::array<T, Space>> = true;

/// What an array-like reads, whether it is distributed or not.
template <array_like X>
operands outlines_of(const char* operation, const X& x) {
  outlined_operands<local_space_t<X>> reads;
  reads.add(x.reads(), operation);
  return reads.all;
}

/// The outline of x's values, for an operation that throws on all ranks or none.
template <distributed X>
strided outline_of(const char* operation, const X& x) {
  mpi::require_same_views(outlines_of(operation, x), operation);
  if constexpr (is_dist_array<X>) {
    return x.reads();
  } else {
    using space = local_space_t<X>;
    const elementwise_kernel kernel = kernel_for<space>("knd::eval", x.node());
    return mpi::evaluate(backend_of<space>(), sizeof(value_t<X>), &kernel, x.reads().all,
                         mpi::failure::shared, operation);
  }
}

}  // namespace knd::detail
