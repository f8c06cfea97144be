// A step on the host. FFTW's untimed plans are quick on dense lines that fit the cache, and up to
// ten times slower across rows, so knd takes one axis at a time and brings the lines to it.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "engine/host_tasks.hpp"
#include "fft/fftw_plan.hpp"

namespace knd::detail {
namespace {

constexpr index_t first_level_bytes = 32768;
constexpr index_t longest_untransposed_line = 128;
constexpr index_t longest_staged_line = 65536;
constexpr index_t cost_of_an_element = 4;  // against a pass that only touches it

backend& threads_of(const fft_step& step) {
  return step.in.where->on_host() ? *step.in.where : host_backend();
}

template <class Real>
void scale_parts(std::byte* data, index_t bytes, double scale) {
  auto* const parts = reinterpret_cast<Real*>(data);
  const auto factor = static_cast<Real>(scale);
  const index_t count = bytes / index_t{sizeof(Real)};
#pragma omp simd
  for (index_t i = 0; i < count; ++i) parts[i] *= factor;
}

void apply_scale(const fft_step& step, std::byte* data, index_t bytes) {
  if (step.scale == 1) return;
  (step.is_double() ? scale_parts<double> : scale_parts<float>)(data, bytes, step.scale);
}

/// The plans for the blocks that cut `total` positions of a problem's outer axis.
class block_plans {
 public:
  block_plans(fftw_problem problem, index_t total, const char* operation)
      : block_(problem.outer.count), whole_(fftw_transform::of(problem, operation)) {
    problem.outer.count = total % block_;
    if (problem.outer.count != 0) rest_ = fftw_transform::of(problem, operation);
  }

  const fftw_transform& of(index_t count) const { return count == block_ ? *whole_ : *rest_; }

 private:
  index_t block_;
  std::shared_ptr<const fftw_transform> whole_, rest_;
};

fftw_problem where_it_lies(const fft_step& step, index_t outer) {
  const index_t inner = step.inner();
  return {step.kind,
          step.is_double(),
          step.in.data == step.out.data,
          {step.lengths[0], inner, inner},
          {outer, step.in.extents[1] * inner, step.out.extents[1] * inner},
          {inner, 1, 1}};
}

// For lines so long and few that FFTW's threads must share each one.
void run_whole(const fft_step& step) {
  backend& threads = threads_of(step);
  fftw_problem problem = where_it_lies(step, step.outer());
  problem.threads = threads.concurrency();
  (*fftw_transform::of(problem, step.operation))(step.in.data, step.out.data);
  if (step.scale == 1) return;
  const index_t itemsize = step.out.itemsize;
  share_out(threads, "knd::fft_scale", step.out.size(), step.out.size(),
            [&](index_t first, index_t last) {
              apply_scale(step, step.out.data + first * itemsize, (last - first) * itemsize);
            });
}

// Blocks of whole slabs, each of which starts aligned.
void run_in_blocks(const fft_step& step) {
  const index_t in_pitch = step.in.strides[0];
  const index_t out_pitch = step.out.strides[0];
  const index_t unit = fft_alignment / std::gcd(std::gcd(in_pitch, out_pitch), fft_alignment);
  const index_t block =
      std::min(ceil_div(2 * first_level_bytes, unit * in_pitch) * unit, step.outer());
  const block_plans plans(where_it_lies(step, block), step.outer(), step.operation);
  share_out(threads_of(step), "knd::fft", ceil_div(step.outer(), block),
            cost_of_an_element * step.in.size(), [&](index_t first, index_t last) {
              for (index_t at = first * block; at < last * block; at += block) {
                const index_t count = std::min(block, step.outer() - at);
                std::byte* const out = step.out.data + at * out_pitch;
                plans.of(count)(step.in.data + at * in_pitch, out);
                apply_scale(step, out, count * out_pitch);
              }
            });
}

// Moves `width` neighbouring columns of `a` to or from lines that lie `pitch` items apart.
template <int Size, bool ToLines>
void move_columns_of(const strided& a, std::byte* top, index_t width, std::byte* lines,
                     index_t pitch) {
  constexpr index_t lookahead = 8;  // no prefetcher follows a stride of a page or more
  const index_t rows = a.extents[1];
  const index_t stride = a.strides[1];
  for (index_t i = 0; i < rows; ++i) {
    std::byte* const row = top + i * stride;
    for (index_t j = 0; i + lookahead < rows && j < width * Size; j += cache_line) {
      __builtin_prefetch(row + lookahead * stride + j);
    }
    for (index_t j = 0; j < width; ++j) {
      std::byte* const staged = lines + (j * pitch + i) * Size;
      std::memcpy(ToLines ? staged : row + j * Size, ToLines ? row + j * Size : staged, Size);
    }
  }
}

/// Where one of a step's arrays keeps a tile of `width` columns while it is in the cache. Short
/// columns stay side by side, since FFTW's vectors then run across them; others become dense lines.
class staged_tile {
 public:
  staged_tile(const strided& a, index_t width, bool transposed)
      : a_(a),
        transposed_(transposed),
        // An odd number of cache lines, so that a staged row spreads over the cache's sets.
        pitch_(transposed
                   ? (ceil_div(a.extents[1] * a.itemsize, cache_line) | 1) * cache_line / a.itemsize
                   : width),
        bytes_((transposed ? width : a.extents[1]) * pitch_ * a.itemsize) {}

  index_t bytes() const { return bytes_; }
  index_t along() const { return transposed_ ? 1 : pitch_; }
  index_t across() const { return transposed_ ? pitch_ : 1; }

  template <bool ToTile>
  void move(index_t slab, index_t column, index_t count, std::byte* tile) const {
    std::byte* const top = a_.data + slab * a_.strides[0] + column * a_.itemsize;
    if (transposed_) {
      const auto move_columns = a_.itemsize == 4   ? move_columns_of<4, ToTile>
                                : a_.itemsize == 8 ? move_columns_of<8, ToTile>
                                                   : move_columns_of<16, ToTile>;
      return move_columns(a_, top, count, tile, pitch_);
    }
    for (index_t i = 0; i < a_.extents[1]; ++i) {
      std::byte* const row = top + i * a_.strides[1];
      std::byte* const staged = tile + i * pitch_ * a_.itemsize;
      std::memcpy(ToTile ? staged : row, ToTile ? row : staged,
                  static_cast<std::size_t>(count * a_.itemsize));
    }
  }

  void scale(const fft_step& step, index_t count, std::byte* tile) const {
    const index_t runs = transposed_ ? count : a_.extents[1];
    const index_t run = transposed_ ? a_.extents[1] : count;
    for (index_t i = 0; step.scale != 1 && i < runs; ++i) {
      apply_scale(step, tile + i * pitch_ * a_.itemsize, run * a_.itemsize);
    }
  }

 private:
  const strided& a_;
  bool transposed_;
  index_t pitch_, bytes_;
};

void run_in_tiles(const fft_step& step) {
  const bool stays_complex = step.in.itemsize == step.out.itemsize;
  const bool transposed = !stays_complex || step.lengths[0] > longest_untransposed_line;
  const index_t least_width = 2 * cache_line / std::min(step.in.itemsize, step.out.itemsize);
  const index_t fitting = first_level_bytes / (transposed ? 2 : 1) /
                          staged_tile(step.in, least_width, transposed).bytes();
  const index_t width = std::min(std::max<index_t>(fitting, 1) * least_width, step.inner());
  const index_t tiles = ceil_div(step.inner(), width);
  const staged_tile from(step.in, width, transposed);
  const staged_tile to(step.out, width, transposed);
  const block_plans plans({step.kind,
                           step.is_double(),
                           false,
                           {step.lengths[0], from.along(), to.along()},
                           {width, from.across(), to.across()},
                           {}},
                          step.inner(), step.operation);
  share_out(threads_of(step), "knd::fft", step.outer() * tiles, cost_of_an_element * step.in.size(),
            [&](index_t first, index_t last) {
              scratch memory;
              std::byte* const in = memory.bytes(from.bytes());
              std::byte* const out = memory.bytes(to.bytes());
              for (index_t tile = first; tile < last; ++tile) {
                const index_t column = tile % tiles * width;
                const index_t count = std::min(width, step.inner() - column);
                from.move<true>(tile / tiles, column, count, in);
                plans.of(count)(in, out);
                to.scale(step, count, out);
                to.move<false>(tile / tiles, column, count, out);
              }
            });
}

void run(const fft_step& step) {
  const bool is_long = step.lengths[0] >= longest_staged_line;
  if (is_long && (step.inner() > 1 || step.outer() < 4 * index_t{threads_of(step).concurrency()})) {
    run_whole(step);
  } else if (step.inner() == 1 || step.in.strides[0] <= first_level_bytes) {
    run_in_blocks(step);
  } else {
    run_in_tiles(step);
  }
}

}  // namespace

const fft_library& fftw_library() {
  static constexpr fft_library library{1, run};
  return library;
}

}  // namespace knd::detail
