#include <atomic>
#include <knd/core/error.hpp>
#include <knd/core/lanes.hpp>
#include <knd/core/operands.hpp>
#include <knd/core/storage.hpp>
#include <mutex>
#include <utility>

#include "core/recorder.hpp"

namespace knd::detail {

/// An array that a lazy expression reads, linked into its storage's list while it lives.
struct reader {
  explicit reader(const strided& read) : array(read) {
    if (!array.memory) return;
    reader_list& list = array.memory->readers();
    const std::lock_guard lock(list.mutex);
    next = std::exchange(list.first, this);
    link = &list.first;
    if (next != nullptr) next->link = &next;
  }

  reader(const reader&) = delete;
  reader& operator=(const reader&) = delete;

  ~reader() {
    if (!array.memory) return;
    const std::lock_guard lock(array.memory->readers().mutex);
    *link = next;
    if (next != nullptr) next->link = link;
  }

  strided array;
  std::atomic<bool> stale = false;
  reader* next = nullptr;
  reader** link = nullptr;  // the pointer that points here
};

void note_write(const strided& written) {
  if (!written.memory) return;
  written.memory->drop_stamp();
  if (active_recorder != nullptr) active_recorder->note_write(written);
  reader_list& list = written.memory->readers();
  const std::lock_guard lock(list.mutex);
  for (reader* r = list.first; r != nullptr; r = r->next) {
    if (!r->stale && may_overlap(r->array, written)) r->stale = true;
  }
}

// Operands form a tree that expressions share, so that joining two lists copies neither.
struct operands::part {
  part(const shape& broadcast_extents, std::size_t leaves)
      : extents(broadcast_extents), count(leaves) {}
  part(const part&) = delete;
  part& operator=(const part&) = delete;
  virtual ~part() = default;
  virtual void collect(heap_vector<operand>& list, const char* operation) const = 0;

  const shape& extents;
  std::size_t count;
};

namespace {
const shape& no_extents() {
  static const shape scalar;
  return scalar;
}
}  // namespace

struct operands::leaf final : reader, part {
  leaf(const strided& read, access how)
      : reader(read), part(how == access::table ? no_extents() : array.extents, 1), use(how) {}

  void collect(heap_vector<operand>& list, const char* operation) const override {
    if (stale) {
      fail<usage_error>(operation, "the expression is stale: its operand of shape ", array.extents,
                        " was written after the expression was made; call eval() before the "
                        "write, or do both writes in one knd::fuse");
    }
    order_read(array);
    list.push_back({&array, use});
  }

  access use;
};

struct operands::pair final : part {
  // Takes the two only once they are known to broadcast.
  pair(std::shared_ptr<const part>&& a, std::shared_ptr<const part>&& b, const char* operation)
      : part(joined, a->count + b->count),
        joined(broadcast_shapes(a->extents, b->extents, operation)),
        left(std::move(a)),
        right(std::move(b)) {}

  void collect(heap_vector<operand>& list, const char* operation) const override {
    left->collect(list, operation);
    right->collect(list, operation);
  }

  shape joined;
  std::shared_ptr<const part> left, right;
};

struct operands::rotated final : part {
  rotated(std::shared_ptr<const part> source, const shape& start)
      : part(source->extents, source->count), inner(std::move(source)) {
    heap_vector<operand> reads;
    inner->collect(reads, "roll");
    for (const operand& read : reads) {
      const shape& own = read.array->extents;
      shape& sum = starts.emplace_back();
      for (int axis = 0; read.use != access::table && axis < own.size(); ++axis) {
        const index_t before = read.start != nullptr ? (*read.start)[axis] : 0;
        const index_t more = start[start.size() - own.size() + axis];
        sum.push_back(own[axis] > 1 ? (before + more) % own[axis] : 0);
      }
    }
  }

  void collect(heap_vector<operand>& list, const char* operation) const override {
    inner->collect(list, operation);
    for (std::size_t k = 0; k < count; ++k) list[list.size() - count + k].start = &starts[k];
  }

  std::shared_ptr<const part> inner;
  heap_vector<shape> starts;
};

operands::operands() noexcept = default;
operands::operands(const operands& other) noexcept = default;
operands::operands(operands&& other) noexcept = default;
operands& operands::operator=(const operands& other) noexcept = default;
operands& operands::operator=(operands&& other) noexcept = default;
operands::~operands() = default;

void operands::append(std::shared_ptr<const part> more, const char* operation) {
  root_ = root_ ? make_heap_shared<const pair>(std::move(root_), std::move(more), operation)
                : std::move(more);
}

void operands::add(const strided& array, const char* operation) {
  append(make_heap_shared<leaf>(array, access::elements), operation);
}

void operands::add(const operands& more, const char* operation) {
  if (more.root_) append(more.root_, operation);
}

void operands::add_counter(const shape& extents, const shape& steps, index_t first,
                           const char* operation) {
  element_count(extents, operation);
  strided counter(host_backend(), sizeof(index_t));
  counter.data = reinterpret_cast<std::byte*>(first);
  counter.extents = extents;
  counter.strides = steps;
  append(make_heap_shared<leaf>(counter, access::counter), operation);
}

void operands::add_table(const strided& array) {
  append(make_heap_shared<leaf>(array, access::table), "take");
}

void operands::rotate(const shape& start) {
  if (root_) root_ = make_heap_shared<const rotated>(root_, start);
}

const shape& operands::extents() const { return root_ ? root_->extents : no_extents(); }

heap_vector<operand> operands::list(const char* operation) const {
  require_kokkos(operation);
  heap_vector<operand> all;
  if (root_) {
    all.reserve(root_->count);
    root_->collect(all, operation);
  }
  return all;
}

}  // namespace knd::detail
