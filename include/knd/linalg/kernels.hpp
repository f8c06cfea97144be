// The kernels that the compiled products call back. Those for floating and complex elements in the
// two standard spaces are in the library, so a user's file compiles only those for other cases.
#pragma once

#include <knd/linalg/device_tiles.hpp>
#include <knd/linalg/host_tiles.hpp>
#include <knd/ops/reductions.hpp>

namespace knd::detail::linalg {

template <bool Conjugate>
struct times {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& x, const T& y) const {
    if constexpr (Conjugate) {
      return scalar::multiply(T(x.real(), -x.imag()), y);
    } else {
      return scalar::multiply(x, y);
    }
  }
};

/// Unlike knd::sum, a product keeps a narrow integer or bool type.
template <array_like X>
strided sum_in_own_type(const char* operation, const X& x, std::uint32_t mask) {
  using T = value_t<X>;
  using space = typename X::space_type;
  const monoid_reducer<T, wide_t<T>, T, addition> reducer{};
  const auto node = x.node();
  return reduce(backend_of<space>(), reduce_kernel_for<space>("knd::dot", node, reducer),
                reads_of(operation, x), mask, false);
}

/// Sums a * b, or conj(a) * b, in one pass over the arrays that a and b read.
template <class T, bool Conjugate, array_like A, array_like B>
strided fused_sum(const char* operation, const A& a, const B& b, std::uint32_t mask) {
  constexpr bool conjugates = Conjugate && is_complex<T>;
  return sum_in_own_type(operation, apply_as<T, T>(operation, times<conjugates>{}, a, b), mask);
}

template <class T, class Space>
struct kernels_of {
  static_assert(number<T>, "knd: a product takes numbers; for a struct, use knd::field");
  using operand = array<T, Space>;

  static const product_kernels& products();
  static void update(const strided& values, const strided& c, const scaling& by);
  static strided sum(const strided& a, std::uint32_t mask);

 private:
  template <class X>
  static void write(const char* label, const strided& c, const X& x) {
    assign({&c, 1}, kernel_for<Space>(label, x.node()), x.reads());
  }

  static strided sum_products(const strided& a, const strided& b, std::uint32_t mask,
                              bool conjugate) {
    return conjugate ? fused_sum<T, true>("dot", operand(a), operand(b), mask)
                     : fused_sum<T, false>("dot", operand(a), operand(b), mask);
  }

  static void scale_products(const strided& a, const strided& b, const strided& c,
                             const scaling& by) {
    const operand x(a), y(b);
    if (by.alpha == nullptr && by.beta == nullptr) {
      write("knd::outer", c, map(times<false>{}, x, y));
    } else {
      write("knd::ger", c, map(factors<T>(by), by.beta != nullptr ? operand(c) : x, x, y));
    }
  }

  static void tiles(const stacked_product& product, const scaling& by) {
    if constexpr (runs_on_host<Space>) {
      multiply_on_host<T>(product, by);
    } else {
      multiply_on_device<T, execution_t<Space>>(product, by);
    }
  }
};

// Out of the class, since `extern template` does not hold back an inline function.
template <class T, class Space>
const product_kernels& kernels_of<T, Space>::products() {
  static constexpr product_kernels table{dtype_of<T>, &sum_products, &scale_products, &tiles};
  return table;
}

template <class T, class Space>
void kernels_of<T, Space>::update(const strided& values, const strided& c, const scaling& by) {
  const operand old(by.beta != nullptr ? c : values);
  write("knd::scale", c, map(factors<T>(by), old, operand(values)));
}

template <class T, class Space>
strided kernels_of<T, Space>::sum(const strided& a, std::uint32_t mask) {
  return sum_in_own_type("einsum", operand(a), mask);
}

#define KND_PRODUCT_KERNELS(prefix, Space)                 \
  prefix struct kernels_of<float, Space>;                  \
  prefix struct kernels_of<double, Space>;                 \
  prefix struct kernels_of<Kokkos::complex<float>, Space>; \
  prefix struct kernels_of<Kokkos::complex<double>, Space>;
KND_PRODUCT_KERNELS(extern template, host)
KND_PRODUCT_KERNELS(extern template, device)

/// An operand's values as an array of T: the operand's own elements, if they are that already.
template <class T, array_like X>
decltype(auto) elements_as(const X& x) {
  if constexpr (is_array<X> && std::is_same_v<value_t<X>, T>) {
    return x.untyped();
  } else {
    return strided(astype<T>(x).eval().untyped());
  }
}

/// The type and space in which some operands are multiplied.
template <array_like... X>
struct product_of {
  using value_type = promote_t<value_t<X>...>;
  using result = array<value_type, space_t<X...>>;
  using kernels = kernels_of<value_type, space_t<X...>>;
  /// Whether an operand would have to be evaluated or converted first.
  static constexpr bool has_expression =
      !((is_array<X> && std::is_same_v<value_t<X>, value_type>) && ...);
};

}  // namespace knd::detail::linalg
