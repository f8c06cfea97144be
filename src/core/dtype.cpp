#include <bit>
#include <knd/core/dtype.hpp>

namespace knd {

const char* name(dtype type) {
  static constexpr const char* signed_names[] = {"int8", "int16", "int32", "int64"};
  static constexpr const char* unsigned_names[] = {"uint8", "uint16", "uint32", "uint64"};
  const int log_size = std::countr_zero(static_cast<unsigned>(type.itemsize));
  switch (type.kind) {
    case kind::boolean:
      return "bool";
    case kind::integer:
      return (type.is_signed ? signed_names : unsigned_names)[log_size];
    case kind::floating:
      return type.itemsize == 2 ? "float16" : type.itemsize == 4 ? "float32" : "float64";
    case kind::complex:
      return type.itemsize == 8 ? "complex64" : "complex128";
    case kind::opaque:
      break;
  }
  return "struct";
}

}  // namespace knd
