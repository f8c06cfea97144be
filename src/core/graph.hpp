// Work that was captured from an instance of its own, to be launched on any.
#pragma once

#include <algorithm>
#include <functional>
#include <knd/core/error.hpp>
#include <knd/core/heap.hpp>
#include <knd/core/space.hpp>
#include <memory>

#include "core/gpu_runtime.hpp"

namespace knd::detail {

#ifdef KND_RUNTIME

class graph {
 public:
  using execution = Kokkos::DefaultExecutionSpace;
  static constexpr bool is_supported = true;

  /// The kernels may use this instance's scratch memory, so it lasts as long as they do.
  const execution& instance() const { return instance_; }

  /// Captures what `work` queues on instance(), and runs none of it.
  void capture(const std::function<void()>& work) {
    check(KND_RUNTIME(StreamBeginCapture)(stream_.get(), KND_RUNTIME(StreamCaptureModeRelaxed)));
    KND_RUNTIME(Graph_t) captured = nullptr;
    try {
      work();
    } catch (...) {
      static_cast<void>(KND_RUNTIME(StreamEndCapture)(stream_.get(), &captured));
      const owner<KND_RUNTIME(Graph_t)> unwanted(captured, KND_RUNTIME(GraphDestroy));
      throw;
    }
    check(KND_RUNTIME(StreamEndCapture)(stream_.get(), &captured));
    const owner<KND_RUNTIME(Graph_t)> nodes(captured, KND_RUNTIME(GraphDestroy));
    if (copies_memory(captured)) return;
    KND_RUNTIME(GraphExec_t) made = nullptr;
    check(KND_RUNTIME(GraphInstantiateWithFlags)(&made, captured, 0));
    launchable_.reset(made);
  }

  bool is_ready() const { return launchable_ != nullptr; }
  void launch(const execution& on) const {
    check(KND_RUNTIME(GraphLaunch)(launchable_.get(), on.KND_OF_INSTANCE(stream)()));
  }

 private:
  template <class Handle>
  using owner = std::unique_ptr<std::remove_pointer_t<Handle>, KND_RUNTIME(Error_t) (*)(Handle)>;

  static void check(KND_RUNTIME(Error_t) status) { check_runtime(status, "record"); }

  static KND_RUNTIME(Stream_t) new_stream() {
    KND_RUNTIME(Stream_t) stream = nullptr;
    check(KND_RUNTIME(StreamCreateWithFlags)(&stream, KND_RUNTIME(StreamNonBlocking)));
    return stream;
  }

  // Kokkos copies a very large functor from the caller's stack, which a replay would not find.
  static bool copies_memory(KND_RUNTIME(Graph_t) captured) {
    std::size_t count = 0;
    check(KND_RUNTIME(GraphGetNodes)(captured, nullptr, &count));
    heap_vector<KND_RUNTIME(GraphNode_t)> nodes(count);
    if (count > 0) check(KND_RUNTIME(GraphGetNodes)(captured, nodes.data(), &count));
    return std::any_of(nodes.begin(), nodes.end(), [](KND_RUNTIME(GraphNode_t) node) {
      KND_RUNTIME(GraphNodeType) type{};
      check(KND_RUNTIME(GraphNodeGetType)(node, &type));
      return type == KND_RUNTIME(GraphNodeTypeMemcpy);
    });
  }

  owner<KND_RUNTIME(Stream_t)> stream_{new_stream(), KND_RUNTIME(StreamDestroy)};
  execution instance_{stream_.get()};
  owner<KND_RUNTIME(GraphExec_t)> launchable_{nullptr, KND_RUNTIME(GraphExecDestroy)};
};

#else

struct graph {
  using execution = Kokkos::DefaultExecutionSpace;
  static constexpr bool is_supported = false;

  static execution instance() { return {}; }
  static void capture(const std::function<void()>& /*work*/) {}
  static bool is_ready() { return false; }
  static void launch(const execution& /*on*/) {}
};

#endif

}  // namespace knd::detail
