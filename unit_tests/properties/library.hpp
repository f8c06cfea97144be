// knd's templates for one element type and space, behind one interface, so that the interpreter is
// compiled once.
#pragma once

#include <knd/array/picks.hpp>
#include <knd/core/dtype.hpp>

namespace test {

using knd::detail::strided;
using parts = std::span<const knd::detail::advanced_part>;

/// a(parts), where the mask among the parts is `tested > limit`.
struct masked {
  const strided& a;
  parts subscript;
  const strided& tested;
  double limit;
};

class library {
 public:
  library(knd::detail::backend& space, knd::dtype element, const knd::detail::gather_kernels& moves)
      : where(space), type(element), gathers(moves) {}
  library(const library&) = delete;
  virtual ~library() = default;

  virtual strided add(const strided& a, const strided& b) const = 0;
  virtual void assign_sum(const strided& to, const strided& a, const strided& b) const = 0;
  /// to = a + b and other = a, in one kernel.
  virtual void fuse(const strided& to, const strided& other, const strided& a,
                    const strided& b) const = 0;
  virtual void assign_rolled(const strided& to, const strided& a,
                             const knd::shape& shifts) const = 0;
  /// a[picked] + b, in one kernel.
  virtual strided add_picked(const knd::detail::picks& picked, const strided& b) const = 0;

  virtual strided read(const masked& x) const = 0;
  virtual void write(const masked& x, const strided& values) const = 0;

  /// Of a + b.
  virtual strided sum(const strided& a, const strided& b, const knd::axes& over) const = 0;
  virtual strided argmax(const strided& a, const knd::axes& over) const = 0;
  virtual strided cumsum(const strided& a, std::optional<knd::index_t> axis) const = 0;
  virtual strided concatenate(const std::vector<strided>& pieces, int axis) const = 0;

  knd::detail::backend& where;
  const knd::dtype type;
  const knd::detail::gather_kernels& gathers;
};

/// For elements of 1, 4 or 8 bytes.
const library& host_library(int itemsize);
const library& device_library(int itemsize);

}  // namespace test
