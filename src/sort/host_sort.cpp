// sort and argsort on the host: pack elements into words, sort those, and unpack them.
#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "engine/host_tasks.hpp"
#include "sort/host_packed.hpp"
#include "sort/keys.hpp"
#include "sort/rows.hpp"

namespace knd::detail {
namespace {

template <class Key>
constexpr Key top_bit = Key{1} << (8 * sizeof(Key) - 1);

template <class Bits>
Bits bits_at(const std::byte* elements, index_t i) {
  Bits bits;
  std::memcpy(&bits, elements + i * index_t{sizeof(Bits)}, sizeof bits);
  return bits;
}

// A word is an element's key.
template <class Bits>
struct value_packing {
  using key = key_for<Bits>;
  using word = std::make_signed_t<key>;
  static constexpr int low_bits = 0;

  void pack(word* to, index_t first, index_t last) const {
    const key_code<key> code(job.type);
    const std::byte* const from = job.elements;
    for (index_t i = first; i < last; ++i) {
      to[i - first] = static_cast<word>(code.encode(bits_at<Bits>(from, i)) ^ top_bit<key>);
    }
  }

  void unpack(index_t first, index_t last) const {
    const key_code<key> code(job.type);
    const word* const from = words;
    Bits* const to = reinterpret_cast<Bits*>(job.result);
#pragma omp simd
    for (index_t i = first; i < last; ++i) {
      to[i] = static_cast<Bits>(code.decode(static_cast<key>(from[i]) ^ top_bit<key>));
    }
  }

  const row_sort& job;
  const word* words;
};

template <class Bits>
void sort_values(const row_sort& job) {
  using word = typename value_packing<Bits>::word;
  constexpr bool widens = sizeof(Bits) < sizeof(word);
  const workspace<word> wide(job, widens ? job.size() : 0);
  word* const words = widens ? wide.data() : reinterpret_cast<word*>(job.result);
  sort_packed(job, words, value_packing<Bits>{job, words});
}

// A word is a key above its position, which makes any sort stable. A key that does not fit gives
// its leading bits, and the few runs that tie on those are sorted again by the rest.
template <class Bits>
class position_packing {
 public:
  explicit position_packing(const row_sort& job)
      : low_bits(bits_below(job.length)), job_(job), code_(job.type) {
    int key_bits = job.key_bits;
    if (key_bits > room()) key_bits = measure_keys();
    left_out_ = std::max(key_bits - room(), 0);
  }

  void pack(index_t* to, index_t first, index_t last) const {
    const position_packing self = *this;  // which no store can change
    for (index_t start = first - first % job_.length; start < last; start += self.job_.length) {
      const index_t end = std::min(last, start + self.job_.length);
      for (index_t i = std::max(first, start); i < end; ++i) {
        to[i - first] = self.word(self.key(i) >> self.left_out_, i - start);
      }
    }
  }

  void unpack(index_t first, index_t last) const {
    auto* const words = reinterpret_cast<index_t*>(job_.result);
    if (left_out_ > 0) {
      for (index_t start = first - first % job_.length; start < last; start += job_.length) {
        break_ties(words + std::max(first, start), words + std::min(last, start + job_.length),
                   start, left_out_);
      }
    }
    const index_t mask = position_mask();
    for (index_t i = first; i < last; ++i) words[i] &= mask;
  }

  int low_bits;

 private:
  int room() const { return 63 - low_bits; }
  index_t position_mask() const { return (index_t{1} << low_bits) - 1; }
  std::uint64_t key(index_t i) const { return code_.tie(bits_at<Bits>(job_.elements, i)) - least_; }
  index_t word(std::uint64_t bits, index_t position) const {
    return static_cast<index_t>(bits << low_bits) | position;
  }

  // Counts keys from the least of them, and returns the bits that they then need.
  int measure_keys() {
    std::uint64_t least = ~std::uint64_t{0};
    std::uint64_t greatest = 0;
    std::mutex mutex;
    share_out(job_.where, job_.label, job_.size(), job_.size(), [&](index_t first, index_t last) {
      std::uint64_t low = key(first);
      std::uint64_t high = low;
      for (index_t i = first; i < last; ++i) {
        low = std::min(low, key(i));
        high = std::max(high, key(i));
      }
      const std::lock_guard lock(mutex);
      least = std::min(least, low);
      greatest = std::max(greatest, high);
    });
    least_ = least;
    return static_cast<int>(std::bit_width(greatest - least));
  }

  void break_ties(index_t* first, index_t* last, index_t row_start, int unsorted_bits) const {
    const auto tied = [bits = low_bits](index_t a, index_t b) { return (a ^ b) >> bits == 0; };
    const int later_bits = std::max(unsorted_bits - room(), 0);
    const std::uint64_t unsorted = (std::uint64_t{1} << unsorted_bits) - 1;
    while ((first = std::adjacent_find(first, last, tied)) != last) {
      index_t* const end = std::find_if(first, last, [&](index_t w) { return !tied(*first, w); });
      for (index_t* w = first; w != end; ++w) {
        const index_t position = *w & position_mask();
        *w = word((key(row_start + position) & unsorted) >> later_bits, position);
      }
      if (!std::is_sorted(first, end)) sort_words(first, 1, end - first);
      if (later_bits > 0) break_ties(first, end, row_start, later_bits);
      first = end;
    }
  }

  row_sort job_;
  key_code<key_for<Bits>> code_;
  std::uint64_t least_ = 0;
  int left_out_ = 0;
};

// Keys of one or two bytes are sorted faster by counting, a byte at a time.
template <class Bits>
void count_positions(const row_sort& job) {
  const key_code<key_for<Bits>> code(job.type);
  const index_t length = job.length;
  const workspace<index_t> by_low_byte(job, sizeof(Bits) == 2 ? job.size() : 0);
  const auto pass = [&](index_t start, int shift, const index_t* from, index_t* to) {
    const auto digit = [=, elements = job.elements](index_t i) {
      return code.encode(bits_at<Bits>(elements, start + i)) >> shift & 255;
    };
    index_t cursors[256] = {};
    for (index_t i = 0; i < length; ++i) ++cursors[digit(i)];
    for (index_t next = start; index_t& cursor : cursors) next += std::exchange(cursor, next);
    for (index_t i = 0; i < length; ++i) {
      const index_t position = from == nullptr ? i : from[start + i];
      to[cursors[digit(position)]++] = position;
    }
  };
  share_out(job.where, job.label, job.rows, job.size() * 4, [&](index_t first, index_t last) {
    for (index_t start = first * length; start < last * length; start += length) {
      if constexpr (sizeof(Bits) == 2) pass(start, 0, nullptr, by_low_byte.data());
      pass(start, 8 * (sizeof(Bits) - 1), by_low_byte.data(),
           reinterpret_cast<index_t*>(job.result));
    }
  });
}

}  // namespace

void sort_rows_on_host(const row_sort& job) {
  with_bits(job.type.itemsize, [&]<class Bits>(Bits /*unused*/) {
    if (!job.positions) return sort_values<Bits>(job);
    if constexpr (sizeof(Bits) <= 2) {
      const bool threads_win = job.where.concurrency() > 8 * job.rows && job.length > 1 << 18;
      if (job.length > 64 && !threads_win) return count_positions<Bits>(job);
    }
    sort_packed(job, reinterpret_cast<index_t*>(job.result), position_packing<Bits>(job));
  });
}

}  // namespace knd::detail
