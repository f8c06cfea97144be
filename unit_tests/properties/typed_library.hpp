#pragma once

#include <knd/array.hpp>

#include "properties/library.hpp"

namespace test {

template <class T, class Space>
class typed_library final : public library {
  using array = knd::array<T, Space>;

 public:
  typed_library()
      : library(knd::detail::backend_of<Space>(), knd::dtype_of<T>,
                knd::detail::gather_kernels_of<Space>()) {}

  strided add(const strided& a, const strided& b) const override {
    return (array(a) + array(b)).eval().untyped();
  }
  void assign_sum(const strided& to, const strided& a, const strided& b) const override {
    array(to).assign(array(a) + array(b));
  }
  void fuse(const strided& to, const strided& other, const strided& a,
            const strided& b) const override {
    knd::fuse(knd::into(array(to)) = array(a) + array(b), knd::into(array(other)) = array(a));
  }
  void assign_rolled(const strided& to, const strided& a, const knd::shape& shifts) const override {
    const knd::shape each_axis = knd::detail::axis_order(a.rank(), knd::order::c);
    array(to).assign(knd::roll(array(a), shifts, each_axis));
  }
  strided add_picked(const knd::detail::picks& picked, const strided& b) const override {
    return (knd::gather_expression<T, Space, knd::index_t>(picked) + array(b)).eval().untyped();
  }

  strided read(const masked& x) const override { return chosen(x).eval().untyped(); }
  void write(const masked& x, const strided& values) const override {
    chosen(x).assign(array(values));
  }

  strided sum(const strided& a, const strided& b, const knd::axes& over) const override {
    return knd::sum(array(a) + array(b), over).untyped();
  }
  strided argmax(const strided& a, const knd::axes& over) const override {
    return knd::argmax(array(a), over).untyped();
  }
  strided cumsum(const strided& a, std::optional<knd::index_t> axis) const override {
    return (axis ? knd::cumsum(array(a), *axis) : knd::cumsum(array(a))).untyped();
  }
  strided concatenate(const std::vector<strided>& pieces, int axis) const override {
    return knd::concatenate(std::vector<array>(pieces.begin(), pieces.end()), axis).untyped();
  }

 private:
  static auto chosen(const masked& x) {
    auto mask = array(x.tested) > static_cast<T>(x.limit);
    return knd::masked_expression<T, Space, decltype(mask)>(x.a, x.subscript, mask, false);
  }
};

template <class Space>
const library& library_in(int itemsize) {
  static const typed_library<std::uint8_t, Space> bytes;
  static const typed_library<float, Space> floats;
  static const typed_library<double, Space> doubles;
  if (itemsize == 1) return bytes;
  if (itemsize == 4) return floats;
  return doubles;
}

}  // namespace test
