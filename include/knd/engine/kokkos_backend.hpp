#pragma once

#include <knd/core/space.hpp>
#include <knd/core/view_handle.hpp>
#include <knd/engine/elementwise.hpp>

namespace knd::detail {

struct alignas(16) wide_word {
  std::uint64_t low, high;
};

/// Calls `function` with a word of 1, 2, 4, 8 or 16 bytes.
template <class Function>
auto with_word(int size, Function function) {
  if (size == 1) return function(std::uint8_t{});
  if (size == 2) return function(std::uint16_t{});
  if (size == 4) return function(std::uint32_t{});
  if (size == 8) return function(std::uint64_t{});
  return function(wide_word{});
}

template <class Execution, class Memory, bool OnHost>
class kokkos_backend final : public backend {
 public:
  kokkos_backend() : backend(OnHost) {}

  const char* name() const override { return Memory::name(); }
  int concurrency() const override { return instance().concurrency(); }
  void wait() const override { instance().fence("knd::wait"); }

  view_owner allocate(std::size_t bytes) const override {
    const Kokkos::View<std::byte*, Memory> block(
        Kokkos::view_alloc("knd::pool", Kokkos::WithoutInitializing), bytes);
    return view_owner(new view_handle{block});
  }

  void start_upload(void* to, const void* from_host, std::size_t bytes) const override {
    transfer<Memory, Kokkos::HostSpace>(to, from_host, bytes);
  }

  void start_download(void* to_host, const void* from, std::size_t bytes) const override {
    transfer<Kokkos::HostSpace, Memory>(to_host, from, bytes);
  }

  void run_tasks(const char* label, int tasks, task_function run, const void* work) const override {
    if constexpr (OnHost) {
      using policy = Kokkos::RangePolicy<Execution, Kokkos::IndexType<int>>;
      Kokkos::parallel_for(label, policy(instance(), 0, tasks), [=](int task) { run(work, task); });
      // Threads and HPX may return early, and the work lives on the caller's stack.
      if constexpr (!is_synchronous) wait();
    }
  }

  elementwise_kernel copy_kernel(int word_size) const override {
    return for_word(word_size, [](auto word) {
      static constexpr leaf<decltype(word)> node;
      return describe_elementwise<Execution, false>("knd::copy", node);
    });
  }

  elementwise_kernel fill_kernel(int word_size, const void* value) const override {
    return for_word(word_size, [value](auto word) {
      const auto& node = *static_cast<const constant<decltype(word)>*>(value);
      return describe_elementwise<Execution, false>("knd::fill", node);
    });
  }

 private:
  static constexpr bool is_synchronous =
#ifdef KOKKOS_ENABLE_OPENMP
      std::is_same_v<Execution, Kokkos::OpenMP> ||
#endif
#ifdef KOKKOS_ENABLE_SERIAL
      std::is_same_v<Execution, Kokkos::Serial> ||
#endif
      false;

  static Execution instance() { return current_instance<Execution>(); }

  template <class To, class From>
  void transfer(void* to, const void* from, std::size_t bytes) const {
    if constexpr (OnHost) {
      std::memcpy(to, from, bytes);
    } else {
      using unmanaged = Kokkos::MemoryUnmanaged;
      Kokkos::deep_copy(
          instance(), Kokkos::View<char*, To, unmanaged>(static_cast<char*>(to), bytes),
          Kokkos::View<const char*, From, unmanaged>(static_cast<const char*>(from), bytes));
    }
  }

  template <class Describe>
  static elementwise_kernel for_word([[maybe_unused]] int size,
                                     [[maybe_unused]] Describe describe) {
    if constexpr (OnHost) {
      return {};
    } else {
      return with_word(size, describe);
    }
  }
};

/// Never destroyed, because a static array may outlive any other static.
template <class Execution, class Memory, bool OnHost>
backend& make_backend() {
  static auto* const only = new kokkos_backend<Execution, Memory, OnHost>;
  return *only;
}

/// The back end of knd::device. This one and the host's are compiled into the library.
backend& device_backend();

template <class A, class B>
inline constexpr bool same_backend =
    std::is_same_v<kokkos_backend<execution_t<A>, memory_t<A>, runs_on_host<A>>,
                   kokkos_backend<execution_t<B>, memory_t<B>, runs_on_host<B>>>;

template <class Space>
backend& backend_of() {
  if constexpr (same_backend<Space, host>) {
    return host_backend();
  } else if constexpr (same_backend<Space, device>) {
    return device_backend();
  } else {
    return make_backend<execution_t<Space>, memory_t<Space>, runs_on_host<Space>>();
  }
}

}  // namespace knd::detail
