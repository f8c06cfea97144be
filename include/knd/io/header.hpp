#pragma once

#include <knd/core/dtype.hpp>
#include <knd/core/shape.hpp>

namespace knd {

/// What a .npy file says of its array.
struct npy_header {
  knd::dtype dtype;
  knd::shape shape;
  knd::order order = knd::order::c;
  bool big_endian = false;
  index_t offset = 0;  // of the first element, in bytes from the start of the file
};

}  // namespace knd
