#include "faults/operations.hpp"

#include <knd/knd.hpp>

namespace test {
namespace {

using knd::_, knd::slice;
using knd::detail::strided;

const slice head(_, -1), tail(1, _), backwards(_, _, -1);

}  // namespace

inputs::inputs(knd::index_t rows) {
  a = generator.uniform<float>({rows, columns});
  b = generator.uniform<float>({rows, columns});
  out = a + b;
  other = knd::copy(b);
  square = generator.uniform<float>({columns, columns});
  picks = generator.integers(0, rows, {rows});
  on_host = knd::to_host(a);
}

inputs inputs::first(knd::index_t rows) const {
  inputs part = *this;
  for (auto* whole : {&part.a, &part.b, &part.out, &part.other}) *whole = (*whole)(slice(rows));
  part.on_host = on_host(slice(rows));
  part.picks = part.generator.integers(0, rows, {rows});
  return part;
}

#define OPERATION(name, ...)                                                                   \
  operation {                                                                                  \
    name, []([[maybe_unused]] inputs& x) -> strided { return (__VA_ARGS__).eval().untyped(); } \
  }

const std::vector<operation>& operations_in_memory() {
  static const std::vector<operation> all{
      OPERATION("zeros", knd::zeros<float>(x.a.shape())),
      OPERATION("add", x.a + x.b),
      OPERATION("add_in_place", x.out(backwards, backwards) += x.a, x.out),
      OPERATION("add_transposed", knd::transpose(x.out) += knd::reshape(x.a, {inputs::columns, -1}),
                x.out),
      OPERATION("stencil_over_itself", x.out(tail) = x.out(head) + x.out(backwards)(head), x.out),
      OPERATION(
          "fuse",
          knd::fuse(knd::into(x.out) = x.other(backwards), knd::into(x.other) = x.out(backwards)),
          x.other),
      OPERATION("transpose", knd::ascontiguousarray(knd::transpose(x.a))),
      OPERATION("to_host", knd::to_host(x.a(_, backwards))),
      OPERATION("from_host", x.out(_, backwards).assign(x.on_host(backwards)), x.out),
      OPERATION("concatenate", knd::concatenate({x.a, x.b}, 1)),
      OPERATION("pad", knd::pad(x.a, 1, knd::pad_mode::edge)),
      OPERATION("repeat", knd::repeat(x.a, 2, 0)),
      OPERATION("roll", x.out(_) = knd::roll(x.out, 1, 0), x.out),
      OPERATION("sum", knd::sum(x.a)),
      OPERATION("sum_axis0", knd::sum(x.a, 0)),
      OPERATION("var_axis1", knd::var(x.a, 1)),
      OPERATION("cumsum", knd::cumsum(x.a, 0)),
      OPERATION("mask_select", x.a(x.a > 0.5)),
      OPERATION("mask_fill", x.out(x.out(backwards) > 0.5) = 0, x.out),
      OPERATION("mask_assign", x.out(x.a > 0.5) = x.b(x.a > 0.5), x.out),
      OPERATION("take", x.a(x.picks)),
      OPERATION("put", x.out(x.picks) = x.out, x.out),
      OPERATION("add_at", knd::add_at(x.out, x.picks, x.out), x.out),
      OPERATION("sort", knd::sort(knd::ravel(x.a))),
      OPERATION("argsort_axis0", knd::argsort(x.a, 0)),
      OPERATION("median", knd::median(x.a, 1)),
      OPERATION("unique", knd::unique(x.a)),
      OPERATION("histogram", knd::histogram(x.a).counts),
      OPERATION("searchsorted", knd::searchsorted(knd::sort(x.square[0]), x.a)),
      OPERATION("normal", x.generator.normal<float>(x.a.shape())),
      OPERATION("shuffle", x.generator.shuffle(x.out), x.out),
      OPERATION("dot", knd::vdot(x.a, x.b)),
      OPERATION("gemv", knd::gemv(1, knd::transpose(x.a), x.b(_, 0), 1, x.out[0]), x.out),
      OPERATION("gemm", knd::gemm(1, x.a(backwards), x.square, 1, x.out), x.out),
      OPERATION("gemm_over_itself", knd::gemm(0.01, x.out, x.square, 0.5, x.out), x.out),
      OPERATION("einsum", knd::einsum("ij,jk,ik->j", x.a, x.square, x.b)),
      OPERATION("softmax", knd::nn::softmax(x.a, 0)),
      OPERATION("max_pool", knd::nn::max_pool(x.a, {2, 2})),
      OPERATION("convolve", knd::convolve(x.a, x.square(slice(2), slice(3)))),
#if KND_HAS_FFT
      OPERATION("fft", knd::fft::rfft(x.a(backwards))),
#endif
  };
  return all;
}

const std::vector<operation>& operations_on_files() {
  static const std::vector<operation> all{
      OPERATION("save", knd::save(x.folder + "saved", x.a(backwards)), x.a),
      OPERATION("load", knd::load<float>(x.folder + "saved")),
#if KND_HAS_NPZ
      OPERATION("savez", knd::savez(x.folder + "archive", {{"a", x.a(backwards)}}), x.a),
      OPERATION("load_npz", knd::npz_file(x.folder + "archive").load<float>("a")),
#endif
  };
  return all;
}

std::vector<operation> all_operations() {
  std::vector<operation> all = operations_in_memory();
  all.insert(all.end(), operations_on_files().begin(), operations_on_files().end());
  return all;
}

std::vector<std::byte> bytes_of(const strided& a) {
  std::vector<std::byte> bytes(static_cast<std::size_t>(a.size() * a.itemsize));
  read_elements(a, bytes.data());
  return bytes;
}

std::size_t bytes_in_use() {
  return knd::pool::usage().in_use + knd::pool::usage<knd::host>().in_use;
}

}  // namespace test
