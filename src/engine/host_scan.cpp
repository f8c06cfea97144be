// Scans on the host. Blocks depend on the shape alone, and each starts from the totals of those
// before it, joined in order. So the bits are the same whether one thread takes a whole line, or
// several share it after a pass that finds the totals.
#include "engine/host_scan.hpp"

#include <algorithm>
#include <cstring>

#include "engine/host_tasks.hpp"

namespace knd::detail {
namespace {

constexpr index_t block_elements = 4096;
constexpr index_t least_block_rows = 256;
constexpr index_t widest_strip = 1024;      // its states stay in the first-level cache
constexpr index_t least_to_share = 131072;  // elements that repay a second pass

/// A line is a strip of columns, from one fresh start to the next.
class blocked_scan {
 public:
  blocked_scan(const scan_kernel& kernel, const scan_shape& matrix, const std::byte* values,
               const strided& result)
      : kernel_(kernel),
        matrix_(matrix),
        values_(values),
        result_(result),
        width_(std::min(matrix.columns, widest_strip)),
        height_(std::max(block_elements / width_, least_block_rows)),
        strips_(ceil_div(matrix.columns, width_)),
        blocks_(ceil_div(matrix.length, height_)),
        lines_(matrix.rows / matrix.length * strips_),
        state_bytes_(width_ * kernel.state_size) {}

  void run() const {
    if (blocks_ > 1 && result_.size() >= least_to_share && lines_ < result_.where->concurrency()) {
      share_blocks();
    } else {
      share(lines_, [&](index_t first, index_t last) { scan_lines(first, last); });
    }
  }

 private:
  struct part {
    index_t offset;
    scan_block block;
  };

  template <class Body>
  void share(index_t items, const Body& body) const {
    share_out(*result_.where, kernel_.values.label, items, 2 * result_.size(), body);
  }

  part locate(index_t line, index_t block) const {
    const index_t column = line % strips_ * width_;
    const index_t row = line / strips_ * matrix_.length + block * height_;
    return {(row * matrix_.columns + column) * kernel_.value_size,
            {1, std::min(height_, matrix_.length - block * height_),
             std::min(width_, matrix_.columns - column), matrix_.columns}};
  }

  void scan(const part& p, const std::byte* carries, std::byte* totals) const {
    kernel_.scan(result_.data + p.offset, values_ + p.offset, p.block, carries, totals);
  }

  void scan_lines(index_t first, index_t last) const {
    scratch memory;
    std::byte* const carries = memory.bytes(state_bytes_);
    std::byte* const totals = memory.bytes(state_bytes_);
    if (blocks_ == 1 && strips_ == 1) {  // short lines lie end to end, and one call takes them all
      part all = locate(first, 0);
      all.block.count = last - first;
      kernel_.clear(kernel_.reducer, carries, width_);
      scan(all, carries, totals);
      return;
    }
    // Where `total` rounds otherwise than `scan`, its totals are the ones that count.
    const bool total_apart = matrix_.columns == 1 || kernel_.may_contract;
    std::byte* const by_product = total_apart ? memory.bytes(state_bytes_) : totals;
    for (index_t line = first; line < last; ++line) {
      kernel_.clear(kernel_.reducer, carries, width_);
      for (index_t block = 0; block < blocks_; ++block) {
        const part p = locate(line, block);
        const bool continues = block + 1 < blocks_;
        if (continues && total_apart) kernel_.total(values_ + p.offset, p.block, totals);
        scan(p, carries, by_product);
        if (continues) kernel_.merge(kernel_.reducer, carries, totals, p.block.width);
      }
    }
  }

  void share_blocks() const {
    const index_t count = lines_ * blocks_;
    const strided all = allocate(host_backend(), 1, shape(count * state_bytes_), "scan");
    const auto states = [&](index_t i) { return all.data + i * state_bytes_; };
    // Each block's total goes to the place of the next, whose carry it then becomes.
    share(count, [&](index_t first, index_t last) {
      for (index_t i = first; i < last; ++i) {
        const part p = locate(i / blocks_, i % blocks_);
        if ((i + 1) % blocks_ != 0) kernel_.total(values_ + p.offset, p.block, states(i + 1));
      }
    });
    for (index_t line = 0; line < lines_; ++line) {
      scratch memory;
      std::byte* const carries = memory.bytes(state_bytes_);
      const index_t width = locate(line, 0).block.width;
      kernel_.clear(kernel_.reducer, carries, width_);
      for (index_t i = line * blocks_; i < (line + 1) * blocks_; ++i) {
        if (i > line * blocks_) kernel_.merge(kernel_.reducer, carries, states(i), width);
        std::memcpy(states(i), carries, static_cast<std::size_t>(state_bytes_));
      }
    }
    share(count, [&](index_t first, index_t last) {
      scratch memory;
      std::byte* const totals = memory.bytes(state_bytes_);
      for (index_t i = first; i < last; ++i) {
        scan(locate(i / blocks_, i % blocks_), states(i), totals);
      }
    });
  }

  const scan_kernel& kernel_;
  const scan_shape& matrix_;
  const std::byte* values_;
  const strided& result_;
  index_t width_, height_, strips_, blocks_, lines_, state_bytes_;
};

}  // namespace

void scan_on_host(const scan_kernel& kernel, const scan_shape& matrix, const std::byte* values,
                  const strided& result) {
  blocked_scan(kernel, matrix, values, result).run();
}

}  // namespace knd::detail
