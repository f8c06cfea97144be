// An array from, and as, the bytes of a .npy file.
#pragma once

#include <knd/core/strided.hpp>
#include <span>

#include "io/header.hpp"

namespace knd::detail {

/// The elements that follow `header` in `in`, as `type`.
strided read_array(source& in, const npy_header& header, backend& where, dtype type);

/// Hands out a file's bytes piece by piece, with a bounded buffer whatever the strides and space.
class npy_encoder {
 public:
  npy_encoder(const strided& a, dtype type);

  /// Of the whole file.
  index_t size() const { return std::ssize(header_) + elements_.size() * elements_.itemsize; }
  /// Valid until the next call, and empty at the end.
  std::span<const std::byte> next();

 private:
  strided next_block() const;

  strided elements_;  // with the axes in the file's order
  strided buffer_;
  std::string header_;
  index_t done_ = -1;  // elements handed out; -1 before the header
};

}  // namespace knd::detail
