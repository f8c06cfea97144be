// Exchange with NumPy, PyTorch, CuPy and others through DLPack 1.x, without a copy.
#pragma once

#include <knd/array/array.hpp>
#include <knd/config.hpp>
#include <memory>
#include <optional>

#if !KND_HAS_DLPACK
#error "knd: this build has no DLPack, because CMake found no dlpack.h of version 1"
#endif

// Only declared, so that it cannot clash with the copy of dlpack.h that a framework brings.
struct DLManagedTensorVersioned;

namespace knd {
namespace detail {

struct delete_tensor {
  void operator()(DLManagedTensorVersioned* tensor) const;
};

}  // namespace detail

/// Owns a tensor, and calls its deleter. release() hands the tensor to another library.
using dlpack_ptr = std::unique_ptr<DLManagedTensorVersioned, detail::delete_tensor>;

namespace detail {

struct exchanged_type {
  dtype type;
  int alignment;
  bool read_only;
};

template <class T>
constexpr exchanged_type exchanged() {
  static_assert(number<std::remove_const_t<T>>,
                "knd: DLPack carries only bool, integers, float, double and their complex types");
  return {dtype_of<T>, alignof(T), std::is_const_v<T>};
}

dlpack_ptr export_tensor(strided a, exchanged_type element);
strided import_tensor(dlpack_ptr tensor, backend& where, exchanged_type element);

}  // namespace detail

/// A tensor that shares an array, or holds an expression's values. It waits for the current
/// instance, so the elements are ready on any stream.
template <array_like X>
dlpack_ptr to_dlpack(const X& x) {
  using element = typename detail::evaluated_t<X>::element_type;
  return detail::export_tensor(x.eval().untyped(), detail::exchanged<element>());
}

/// Shares a tensor of exactly this type in this space's memory; a read-only one needs a const T.
/// Its deleter runs when no array, View or queued kernel needs it, or when the call throws.
template <class T, class Space = device>
array<T, Space> from_dlpack(dlpack_ptr tensor) {
  return array<T, Space>(detail::import_tensor(std::move(tensor), detail::backend_of<Space>(),
                                               detail::exchanged<T>()));
}

/// The `stream` to give a producer's __dlpack__, so that it orders its work before this thread's.
/// Nothing, which is Python's None, for a space without streams.
template <class Space = device>
std::optional<std::intptr_t> dlpack_stream() {
  detail::require_kokkos("dlpack_stream");
  [[maybe_unused]] const auto instance = detail::current_instance<detail::execution_t<Space>>();
  if constexpr (requires { instance.cuda_stream(); }) {
    const auto stream = reinterpret_cast<std::intptr_t>(instance.cuda_stream());
    return stream == 0 ? 1 : stream;  // the protocol forbids 0, and calls CUDA's default stream 1
  } else if constexpr (requires { instance.hip_stream(); }) {
    return reinterpret_cast<std::intptr_t>(instance.hip_stream());
  } else {
    return std::nullopt;
  }
}

}  // namespace knd
