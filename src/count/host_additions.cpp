// Indexed sums on the host. No two threads write one element, so nothing is atomic.
#include <algorithm>

#include "count/additions.hpp"
#include "engine/host_tasks.hpp"
#include "sort/rows.hpp"

namespace knd::detail {
namespace {

template <class T>
void add(T& sum, T term) {
  sum = static_cast<T>(sum + term);
}

// Calls `visit` with the indices as an array of their own type.
template <class Visitor>
void with_indices(const additions& job, const Visitor& visit) {
  if (job.index_size == 8) return visit(reinterpret_cast<const std::int64_t*>(job.indices));
  if (job.index_size == 4) return visit(reinterpret_cast<const std::int32_t*>(job.indices));
  return visit(reinterpret_cast<const std::uint8_t*>(job.indices));
}

// Single elements, one after another. The job is a copy, which no store can change.
template <class T>
void add_elements(const additions job, index_t first, index_t last) {
  with_indices(job, [=](const auto* indices) {
    const auto extent = static_cast<std::uint64_t>(job.rule.extent);
    const std::byte* value = job.values + first * job.value_row_stride;
    for (index_t i = first; i < last; ++i, value += job.value_row_stride) {
      index_t place = indices[i];
      if (static_cast<std::uint64_t>(place) >= extent) [[unlikely]] {
        place = job.rule(place);
      }
      add(*reinterpret_cast<T*>(job.target + place * job.row_stride),
          *reinterpret_cast<const T*>(value));
    }
  });
}

template <class T>
void add_row(const additions& job, index_t place, index_t i) {
  if (job.column_stride == sizeof(T) && job.value_column_stride == sizeof(T)) {
    T* __restrict const to = &job.element<T>(place, 0);
    const T* __restrict const from =
        reinterpret_cast<const T*>(job.values + i * job.value_row_stride);
    for (index_t column = 0; column < job.width; ++column) add(to[column], from[column]);
    return;
  }
  for (index_t column = 0; column < job.width; ++column) {
    add(job.element<T>(place, column), job.value<T>(i, column));
  }
}

// Does, in order, the additions to the target's rows from `low` to short of `high`.
template <class T>
void add_to_own_rows(const additions job, index_t low, index_t high) {
  constexpr index_t block = 1024;
  constexpr index_t ahead = 16;
  index_t places[block];
  index_t sources[block];
  for (index_t first = 0; first < job.count; first += block) {
    // Listing them first leaves no branch to mispredict, and shows what to prefetch.
    index_t own = 0;
    with_indices(job, [&](const auto* indices) {
      for (index_t i = first; i < std::min(first + block, job.count); ++i) {
        const index_t place = job.rule(indices[i]);
        places[own] = place;
        sources[own] = i;
        own += static_cast<std::uint64_t>(place - low) < static_cast<std::uint64_t>(high - low);
      }
    });
    for (index_t k = 0; k < own; ++k) {
      __builtin_prefetch(job.target + places[std::min(k + ahead, own - 1)] * job.row_stride, 1);
      if (job.width == 1) {
        add(job.element<T>(places[k], 0), job.value<T>(sources[k], 0));
      } else {
        add_row<T>(job, places[k], sources[k]);
      }
    }
  }
}

// Each thread sums its share of the indices into a table of its own.
template <class T>
void add_through_tables(const adding& how, const additions& job, index_t shares) {
  const index_t entries = job.rule.extent * job.width;
  const index_t pitch = entries + 128;  // keeps threads off each other's cache lines
  const workspace<T> tables(how.where, shares * pitch, operation_of(how.label));
  share_out(how.where, how.label, shares, 2 * job.count * job.width, [&](index_t s, index_t end) {
    for (; s < end; ++s) {
      std::fill_n(tables.data() + s * pitch, entries, T{});
      additions own = job;
      own.target = tables.bytes() + s * pitch * index_t{sizeof(T)};
      own.column_stride = sizeof(T);
      own.row_stride = job.width * own.column_stride;
      own.column_offsets = nullptr;
      const index_t first = job.count * s / shares;
      const index_t last = job.count * (s + 1) / shares;
      if (job.width == 1) {
        add_elements<T>(own, first, last);
      } else {
        for (index_t i = first; i < last; ++i) add_row<T>(own, own.place(i), i);
      }
    }
  });
  share_out(how.where, how.label, job.rule.extent, shares * entries, [&](index_t row, index_t end) {
    for (; row < end; ++row) {
      for (index_t column = 0; column < job.width; ++column) {
        T sum{};
        for (index_t s = 0; s < shares; ++s) {
          add(sum, tables.data()[s * pitch + row * job.width + column]);
        }
        // A row that nothing picked need not be one of the array's.
        if (sum != T{}) add(job.element<T>(row, column), sum);
      }
    }
  });
}

template <class T>
void add_as(const adding& how, const additions& job) {
  constexpr index_t least_share = 16384;
  constexpr index_t cached_bytes = 8 << 20;
  const index_t terms = job.count * job.width;
  const index_t shares = std::min(terms / least_share, job.count / 8 / job.rule.extent);
  if (how.any_order && shares > 1 && how.where.concurrency() > 1) {
    add_through_tables<T>(how, job, std::min<index_t>(shares, how.where.concurrency()));
  } else if (job.width == 1 && job.rule.extent * index_t{sizeof(T)} <= cached_bytes) {
    share_out(how.where, how.label, 1, terms,
              [&](index_t /*first*/, index_t /*last*/) { add_elements<T>(job, 0, job.count); });
  } else {
    share_out(how.where, how.label, job.rule.extent, terms,
              [&](index_t low, index_t high) { add_to_own_rows<T>(job, low, high); });
  }
}

}  // namespace

void add_on_host(const adding& how, const additions& job) {
  with_sum_type(how.type, [&]<class T>(T /*unused*/) { add_as<T>(how, job); });
}

}  // namespace knd::detail
