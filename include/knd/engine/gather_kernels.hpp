// The kernels behind gather.hpp. Those of knd::host and knd::device are compiled into the library.
#pragma once

#include <knd/engine/gather.hpp>
#include <knd/engine/kokkos_backend.hpp>
#include <knd/engine/reduce.hpp>
#include <knd/engine/run.hpp>
#include <knd/expr/nodes.hpp>

namespace knd::detail {

template <class T>
struct read_picked {
  KOKKOS_FORCEINLINE_FUNCTION T operator()(index_t first, index_t index) const {
    return read(reinterpret_cast<const T*>(pick(first, index)), 0);
  }
  picker pick;
};

/// Reads what reads_of_picks lists.
template <class T, class Index>
using gather_node = apply<read_picked<T>, counter, leaf<Index>>;

template <class Word>
struct write_picked {
  KOKKOS_FORCEINLINE_FUNCTION outputs<> operator()(index_t first, index_t index, const Word& value,
                                                   bool lost) const {
    if (!lost) *reinterpret_cast<Word*>(pick(first, index)) = value;
    return {};
  }
  picker pick;
};

/// Whenever two writes meet at an entry, the earlier is marked, so each loser is marked once.
struct claim_element {
  KOKKOS_FORCEINLINE_FUNCTION outputs<> operator()(index_t write, index_t first,
                                                   index_t index_address) const {
    const auto own = static_cast<std::uint64_t>(write) + 1;
    const index_t element = first + table.rule(*reinterpret_cast<const index_t*>(index_address));
    const std::uint64_t other = Kokkos::atomic_fetch_max(table.latest + entry(element), own);
    if (other != 0) table.lost[(other < own ? other : own) - 1] = true;
    return {};
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t entry(index_t element) const {
    if (table.keys == nullptr) return static_cast<std::uint64_t>(element);
    const auto key = static_cast<std::uint64_t>(element) + 1;
    const std::uint64_t last = (std::uint64_t{1} << table.bits) - 1;
    for (std::uint64_t at = key * 0x9E3779B97F4A7C15U >> (64 - table.bits);; at = (at + 1) & last) {
      const auto holder = Kokkos::atomic_compare_exchange(table.keys + at, std::uint64_t{0}, key);
      if (holder == 0 || holder == key) return at;
    }
  }

  claim_table table;
};

/// An index i lies in [-n, n) just when the larger of i and ~i is below n.
template <class Index>
struct reach_reducer {
  using input = Index;
  using state = Index;
  using result = Index;
  static constexpr bool indexed = false;

  KOKKOS_FORCEINLINE_FUNCTION Index identity() const { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(Index& s, Index i, index_t /*position*/) const {
    merge(s, i < 0 ? ~i : i);
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(Index& s, Index t) const { s = t > s ? t : s; }
  KOKKOS_FORCEINLINE_FUNCTION Index finish(Index s, index_t /*count*/) const { return s; }
};

template <class Space>
class gather_kernels_in final : public gather_kernels {
 public:
  strided reach(const strided& indices) const override {
    if constexpr (runs_on_host<Space>) {
      return for_index(indices, [&]<class Index>(Index /*unused*/) {
        const leaf<Index> node;
        const reach_reducer<Index> reducer;
        return reduce(*indices.where, reduce_kernel_for<Space>("knd::check", node, reducer),
                      with(operands(), indices), ~0U, false);
      });
    } else {
      return strided(*indices.where, indices.itemsize);
    }
  }

  elementwise_kernel check(const apply<flag_outside, leaf<std::int32_t>>& node) const override {
    return kernel_for<Space>("knd::check", node);
  }
  elementwise_kernel check(const apply<flag_outside, leaf<std::int64_t>>& node) const override {
    return kernel_for<Space>("knd::check", node);
  }

  strided add_term(const strided& sum, const strided& indices,
                   const index_term& term) const override {
    return for_index(indices, [&]<class Index>(Index /*unused*/) {
      const auto node = make_apply(term, leaf<index_t>{}, leaf<Index>{});
      return evaluate(*sum.where, sizeof(index_t), kernel_for<Space>("knd::indices", node),
                      with(operands(), sum, indices));
    });
  }

  strided unravelled(const strided& positions, const unravel& axis) const override {
    const auto node = make_apply(axis, leaf<index_t>{});
    return evaluate(*positions.where, sizeof(index_t), kernel_for<Space>("knd::indices", node),
                    with(operands(), positions));
  }

  void gather(const strided& target, const picks& from) const override {
    for_word(target, [&]<class Word>(Word /*unused*/) {
      for_index(from.indices, [&]<class Index>(Index /*unused*/) {
        const gather_node<Word, Index> node{{from.pick}, {}};
        assign({&target, 1}, kernel_for<Space>("knd::gather", node), reads_of_picks(from, "take"));
      });
    });
  }

  void claim([[maybe_unused]] const claim_table& table,
             [[maybe_unused]] const operands& counters) const override {
    if constexpr (!runs_on_host<Space>) {
      const auto node = make_apply(claim_element{table}, counter{}, counter{}, counter{});
      for_each(backend_of<Space>(), kernel_for<Space>("knd::claim", node), counters);
    }
  }

  void scatter(const picks& to, const strided& values, const strided& lost) const override {
    for_word(values, [&]<class Word>(Word /*unused*/) {
      const auto node = make_apply(write_picked<Word>{to.pick}, counter{}, leaf<index_t>{},
                                   leaf<Word>{}, leaf<bool>{});
      for_each(*values.where, kernel_for<Space>("knd::scatter", node),
               with(reads_of_picks(to, "assign"), values, lost));
    });
  }

 private:
  template <class... Array>
  static operands with(operands reads, const Array&... more) {
    (reads.add(more, "array"), ...);
    return reads;
  }

  template <class Work>
  static auto for_index(const strided& indices, const Work& work) {
    return indices.itemsize == 4 ? work(std::int32_t{}) : work(std::int64_t{});
  }

  template <class Work>
  static void for_word([[maybe_unused]] const strided& items, [[maybe_unused]] const Work& work) {
    if constexpr (!runs_on_host<Space>) {
      if (items.itemsize == 1) work(std::uint8_t{});
      if (items.itemsize == 2) work(std::uint16_t{});
      if (items.itemsize == 4) work(std::uint32_t{});
      if (items.itemsize == 8) work(std::uint64_t{});
      if (items.itemsize == 16) work(wide_word{});
    }
  }
};

template <class Space>
const gather_kernels& make_gather_kernels() {
  static const auto* const only = new gather_kernels_in<Space>;  // outlives every static array
  return *only;
}

template <class Space>
const gather_kernels& gather_kernels_of() {
  if constexpr (same_backend<Space, host>) {
    return host_gather_kernels();
  } else if constexpr (same_backend<Space, device>) {
    return device_gather_kernels();
  } else {
    return make_gather_kernels<Space>();
  }
}

}  // namespace knd::detail
