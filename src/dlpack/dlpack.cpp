#include <dlpack/dlpack.h>

#include <knd/array/borrow.hpp>
#include <knd/dlpack.hpp>
#include <string_view>

namespace knd::detail {
namespace {

constexpr const char* importing = "from_dlpack";

DLDataType tensor_type(dtype type) {
  const DLDataTypeCode code = type.kind == kind::boolean    ? kDLBool
                              : type.kind == kind::floating ? kDLFloat
                              : type.kind == kind::complex  ? kDLComplex
                              : type.is_signed              ? kDLInt
                                                            : kDLUInt;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * type.itemsize), 1};
}

std::string type_name(DLDataType type) {
  const std::string bits = std::to_string(type.bits);
  const std::string lanes =
      type.lanes == 1 ? "" : std::string("x").append(std::to_string(type.lanes));
  switch (type.code) {
    case kDLInt:
      return "int" + bits + lanes;
    case kDLUInt:
      return "uint" + bits + lanes;
    case kDLFloat:
      return "float" + bits + lanes;
    case kDLBfloat:
      return "bfloat" + bits + lanes;
    case kDLComplex:
      return "complex" + bits + lanes;
    case kDLBool:
      return "bool" + (type.bits == 8 ? "" : bits) + lanes;
    default:
      return "DLPack's type " + std::to_string(type.code);
  }
}

struct memory_kind {
  std::string_view name;  // of Kokkos' memory space
  DLDeviceType type;
  DLDeviceType reached_as;
};

constexpr memory_kind memory_kinds[] = {
    {"Host", kDLCPU, kDLCPU},
    {"Cuda", kDLCUDA, kDLCUDA},
    {"CudaUVM", kDLCUDAManaged, kDLCUDA},
    {"CudaHostPinned", kDLCUDAHost, kDLCPU},
    {"HIP", kDLROCM, kDLROCM},
    {"HIPManaged", kDLROCM, kDLROCM},
    {"HIPHostPinned", kDLROCMHost, kDLCPU},
};

DLDevice device_of(const backend& where, const char* operation) {
  for (const memory_kind& memory : memory_kinds) {
    if (memory.name != where.name()) continue;
    // DLPack numbers host, pinned and managed memory 0.
    const bool numbered = memory.type == kDLCUDA || memory.type == kDLROCM;
    return {memory.type, numbered ? Kokkos::device_id() : 0};
  }
  fail<value_error>(operation, "arrays in ", where.name(), " memory cannot be exchanged");
}

void require_device(DLDevice given, const backend& where) {
  const DLDevice own = device_of(where, importing);
  for (const memory_kind& memory : memory_kinds) {
    if (memory.type != given.device_type) continue;
    if (memory.type != own.device_type && memory.reached_as != own.device_type) {
      fail<value_error>(importing, "the tensor lies in ", memory.name, " memory, not in ",
                        where.name(), " memory");
    }
    if ((memory.type == kDLCUDA || memory.type == kDLROCM) && given.device_id != own.device_id) {
      fail<value_error>(importing, "the tensor lies on GPU ", given.device_id,
                        ", and Kokkos runs on GPU ", own.device_id);
    }
    return;
  }
  fail<value_error>(importing, "the tensor lies on DLPack's device type ", given.device_type,
                    ", which knd cannot reach");
}

void require_type(const DLManagedTensorVersioned& managed, exchanged_type element) {
  const DLDataType given = managed.dl_tensor.dtype;
  const DLDataType wanted = tensor_type(element.type);
  if (given.code != wanted.code || given.bits != wanted.bits || given.lanes != wanted.lanes) {
    fail<value_error>(importing, "the tensor holds ", type_name(given), ", not ",
                      type_name(wanted));
  }
  if ((managed.flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0 && !element.read_only) {
    fail<value_error>(importing, "the tensor is read-only, so it needs a const element type");
  }
}

// CuPy 14 divides a negative stride in bytes as if it were unsigned. No true stride is that large.
shape with_signs(shape strides, int itemsize) {
  for (int axis = 0; axis < strides.size(); ++axis) {
    std::uint64_t bytes = 0;
    if (!__builtin_mul_overflow(strides[axis], itemsize, &bytes)) {
      strides[axis] = static_cast<index_t>(bytes) / itemsize;
    }
  }
  return strides;
}

foreign elements_of(const DLTensor& tensor, exchanged_type element) {
  if (tensor.ndim < 0 || tensor.ndim > max_rank) {
    fail<shape_error>(importing, "the tensor has ", tensor.ndim, " axes, and the limit is 0 to ",
                      max_rank);
  }
  if (tensor.ndim > 0 && tensor.shape == nullptr) {
    fail<shape_error>(importing, "the tensor has ", tensor.ndim, " axes but no shape");
  }
  const auto rank = static_cast<std::size_t>(tensor.ndim);
  const shape extents(std::span(tensor.shape, rank));
  const auto* const base = static_cast<const std::byte*>(tensor.data);
  // Before DLPack 1.2, no strides stood for C order.
  return {base == nullptr ? nullptr : base + tensor.byte_offset, element.type.itemsize,
          element.alignment, extents,
          tensor.strides == nullptr
              ? c_strides(extents, importing)
              : with_signs(std::span(tensor.strides, rank), element.type.itemsize)};
}

/// A tensor, with all that its pointers point to.
struct exported {
  DLManagedTensorVersioned managed;
  strided elements;
  shape strides;
};

void delete_exported(DLManagedTensorVersioned* managed) {
  const std::unique_ptr<exported> whole(static_cast<exported*>(managed->manager_ctx));
  // The consumer's kernels may still be queued on a stream that the pool knows nothing of.
  if (!whole->elements.where->on_host() && Kokkos::is_initialized()) {
    Kokkos::fence("knd::release_tensor");
  }
}

bool is_broadcast(const strided& a) {
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (a.strides[axis] == 0 && a.extents[axis] > 1) return a.size() > 0;
  }
  return false;
}

}  // namespace

void delete_tensor::operator()(DLManagedTensorVersioned* tensor) const {
  if (tensor->deleter != nullptr) tensor->deleter(tensor);
}

dlpack_ptr export_tensor(strided a, exchanged_type element) {
  require_kokkos("to_dlpack");
  const DLDevice place = device_of(*a.where, "to_dlpack");
  const shape strides = element_strides(a, "to_dlpack");
  const bool read_only = element.read_only || is_broadcast(a);
  hand_out(a, !read_only);
  a.where->wait();

  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the device is set below
  auto* const whole = on_heap<exported>(1, [&] { return new exported{{}, std::move(a), strides}; });
  DLManagedTensorVersioned& managed = whole->managed;
  managed.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  managed.manager_ctx = whole;
  managed.deleter = delete_exported;
  managed.flags = read_only ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
  // The offset goes in the pointer, because some consumers ignore byte_offset.
  managed.dl_tensor.data = whole->elements.size() > 0 ? whole->elements.data : nullptr;
  managed.dl_tensor.device = place;
  managed.dl_tensor.ndim = whole->elements.rank();
  managed.dl_tensor.dtype = tensor_type(element.type);
  managed.dl_tensor.shape = &whole->elements.extents[0];
  managed.dl_tensor.strides = &whole->strides[0];
  return dlpack_ptr(&managed);
}

strided import_tensor(dlpack_ptr tensor, backend& where, exchanged_type element) {
  require_kokkos(importing);
  if (!tensor) fail<value_error>(importing, "the tensor is a null pointer");
  // In another major version, no field but the deleter may be read.
  if (tensor->version.major != DLPACK_MAJOR_VERSION) {
    fail<value_error>(importing, "the tensor is of DLPack version ", tensor->version.major,
                      ", not ", DLPACK_MAJOR_VERSION);
  }
  require_device(tensor->dl_tensor.device, where);
  require_type(*tensor, element);
  const foreign elements = elements_of(tensor->dl_tensor, element);
  return borrow(where, elements, hold_owner(std::move(tensor), importing), importing);
}

}  // namespace knd::detail
