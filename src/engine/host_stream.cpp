#include "engine/host_stream.hpp"

#include <algorithm>
#include <cstring>

#include "engine/iteration.hpp"

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace knd::detail {
namespace {

// Arm cores notice a run of whole lines by themselves, so only x86 needs the instructions.
#ifdef __SSE2__
constexpr bool has_streaming_stores = true;

void stream_line(std::byte* to, const std::byte* from) {
#ifdef __AVX512F__
  _mm512_stream_si512(reinterpret_cast<__m512i*>(to), _mm512_loadu_si512(from));
#elif defined(__AVX__)
  for (int i = 0; i < 2; ++i) {
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to) + i,
                        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from) + i));
  }
#else
  for (int i = 0; i < 4; ++i) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to) + i,
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from) + i));
  }
#endif
}
void publish_lines() { _mm_sfence(); }
#else
constexpr bool has_streaming_stores = false;

void stream_line(std::byte* to, const std::byte* from) { std::memcpy(to, from, cache_line); }
void publish_lines() {}
#endif

}  // namespace

bool outgrows_cache(const backend& where, index_t bytes) {
  // Fixed sizes, because a virtual machine reports a cache that it shares with others.
  constexpr index_t least_cache = index_t{32} << 20;
  constexpr index_t cache_of_a_thread = index_t{3} << 20;
  return has_streaming_stores && bytes > least_cache &&
         bytes > cache_of_a_thread * where.concurrency();
}

void copy_past_cache(std::byte* to, const std::byte* from, index_t bytes) {
  index_t at = std::min(-reinterpret_cast<index_t>(to) & (cache_line - 1), bytes);
  std::copy_n(from, at, to);
  for (; at + cache_line <= bytes; at += cache_line) stream_line(to + at, from + at);
  std::copy(from + at, from + bytes, to + at);
  publish_lines();
}

line_writer::line_writer(index_t longest_piece, scratch& memory)
    : buffer_(memory.bytes(longest_piece + 2 * cache_line)) {}

line_writer::~line_writer() {
  flush();
  publish_lines();
}

std::byte* line_writer::open(std::byte* to) {
  const auto start = reinterpret_cast<std::uintptr_t>(to);
  if (start != shifted(line_, end_)) {
    flush();
    first_ = end_ = static_cast<index_t>(start % cache_line);
    line_ = shifted(start, -first_);
  }
  return buffer_ + end_;
}

void line_writer::close(index_t bytes) {
  end_ += bytes;
  const index_t whole = end_ & -cache_line;
  if (whole == 0) return;
  std::byte* const to = address(line_);
  const std::byte* const from = buffer_;
  if (first_ > 0) std::copy(from + first_, from + cache_line, to + first_);
  for (index_t at = first_ > 0 ? cache_line : 0; at < whole; at += cache_line) {
    stream_line(to + at, from + at);
  }
  if (end_ > whole) std::memcpy(buffer_, from + whole, cache_line);
  line_ = shifted(line_, whole);
  first_ = 0;
  end_ -= whole;
}

void line_writer::flush() {
  std::copy(buffer_ + first_, buffer_ + end_, address(shifted(line_, first_)));
}

}  // namespace knd::detail
