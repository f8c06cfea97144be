#include "dist/inputs.hpp"

#include <algorithm>
#include <knd/engine/run.hpp>
#include <set>

namespace knd::detail::mpi {
namespace {

// Which periodic image of its axis an index lies in.
int image_of(index_t index, index_t extent) { return index < 0 ? -1 : index >= extent ? 1 : 0; }

bool is_image(const region& part, const shape& extents) {
  for (int axis = 0; axis < part.rank(); ++axis) {
    if (image_of(part.first[axis], extents[axis]) != 0) return true;
  }
  return false;
}

// The box around both, if it is no larger than the two apart.
std::optional<region> joined(const region& a, const region& b, const shape& extents) {
  region both = a;
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (a.step[axis] != 1 || b.step[axis] != 1 ||
        image_of(a.first[axis], extents[axis]) != image_of(b.first[axis], extents[axis])) {
      return std::nullopt;
    }
    both.first[axis] = std::min(a.first[axis], b.first[axis]);
    both.count[axis] = std::max(a.end(axis), b.end(axis)) - both.first[axis];
  }
  return both.size() <= a.size() + b.size() ? std::optional(both) : std::nullopt;
}

bool lies_within(const region& part, const box& room) {
  for (int axis = 0; axis < part.rank(); ++axis) {
    const index_t last = part.first[axis] + (part.count[axis] - 1) * part.step[axis];
    const auto [low, high] = std::minmax({part.first[axis], last});
    if (low < room.first[axis] || high >= room.end(axis)) return false;
  }
  return true;
}

// The fields of which `own` reads more than the block and its halo have room for.
std::set<const field*> past_their_halos(std::span<const window> views, const box& own) {
  std::set<const field*> found;
  for (const window& view : views) {
    if (view.source == nullptr) continue;
    if (!view.is_unbroken() ||
        !lies_within(view.region_of(own), view.source->room_for_stencils())) {
      found.insert(view.source);
    }
  }
  return found;
}

}  // namespace

strided narrowed_to(const strided& a, const box& whole, const box& at) {
  return cut_out(a, whole.first, {at, filled(at.rank(), 1)});
}

inputs::inputs(const window& result, const shape& extents, std::span<const operand> reads,
               backend& where, const char* operation)
    : messages(*result.blocks->ranks, where, operation), where_(where), operation_(operation) {
  heap_vector<window> views;
  views.reserve(reads.size());
  for (const operand& read : reads) {
    const window& view = views.emplace_back(read, extents.size());
    if (view.blocks != nullptr && view.blocks->ranks != result.blocks->ranks) {
      fail<usage_error>(operation, "the arrays were made on different communicators");
    }
  }
  plan_sends(result, extents, views);
  const heap_vector<piece> held = result.own_pieces(box::of(extents));
  if (held.empty()) return;
  interior = own = held.front().at;
  plan_receipts(reads, views);
}

// The shifts of a stencil ask a neighbour for nearly the same elements, which then travel once.
std::size_t inputs::pack(heap_vector<parcel>& listed, const field& source, const region& part) {
  for (std::size_t k = 0; k < listed.size(); ++k) {
    if (listed[k].source != &source) continue;
    if (const std::optional<region> both = joined(listed[k].part, part, source.blocks->extents)) {
      listed[k].part = *both;
      return k;
    }
  }
  listed.push_back({&source, part, {}});
  return listed.size() - 1;
}

void inputs::plan_sends(const window& result, const shape& extents, std::span<const window> views) {
  parcels outgoing;
  for (const window& view : views) {
    if (view.source == nullptr) continue;
    const layout& from = *view.blocks;
    for (const piece& held : view.own_pieces(box::of(extents))) {
      for (const piece& wanted : result.pieces(held.at)) {
        for (const int copy : result.blocks->copies) {
          const int peer = result.blocks->rank_at(wanted.home + copy);
          if (peer != from.ranks->rank && from.supplier(peer, held.home) == from.ranks->rank) {
            pack(outgoing[peer], *view.source, view.region_of(wanted.at));
          }
        }
      }
    }
  }
  for (const auto& [peer, listed] : outgoing) {
    for (const parcel& p : listed) {
      messages.send(peer, p.source->original_of(p.part), p.source->slowest_first);
    }
  }
}

// What arrives goes into the halo if that holds it all, and each operand is then one array.
// Otherwise the kernel reads it where it lands, and runs on more boxes.
void inputs::plan_receipts(std::span<const operand> reads, std::span<const window> views) {
  struct awaited {
    std::size_t port;
    box at;
    int peer;
    std::size_t parcel;
  };
  heap_vector<awaited> late;
  parcels incoming;
  const std::set<const field*> too_narrow = past_their_halos(views, *own);
  ports_.reserve(reads.size());
  for (std::size_t k = 0; k < reads.size(); ++k) {
    const window& view = views[k];
    const strided& array = *reads[k].array;
    heap_vector<patch>& patches = ports_.emplace_back(port{reads[k].use, {}}).patches;
    const auto add = [&](const box& at, strided elements) {
      patches.push_back({at, view.aligned(std::move(elements), at)});
    };
    if (reads[k].use == access::table) {
      patches.push_back({*own, array});
      continue;
    }
    if (view.source == nullptr) {
      for (const piece& p : view.pieces(*own)) {
        add(p.at, cut_out(array, filled(view.rank, 0), view.region_of(p.at)));
      }
      continue;
    }
    const field& source = *view.source;
    const int self = view.blocks->ranks->rank;
    const bool in_halo = !too_narrow.contains(&source);
    if (in_halo) add(*own, source.at(view.region_of(*own)));
    std::optional<box> ready;
    for (const piece& p : view.pieces(*own)) {
      const region part = view.region_of(p.at);
      const int peer = view.blocks->supplier(self, p.home);
      if (peer != self) {
        const std::size_t number = pack(incoming[peer], source, part);
        if (!in_halo) late.push_back({k, p.at, peer, number});
        continue;
      }
      if (!ready || p.at.size() > ready->size()) ready = p.at;
      if (!in_halo) {
        add(p.at, source.original_of(part));
      } else if (is_image(part, view.blocks->extents)) {
        copy_into(source.at(part), source.original_of(part), operation_);
      }
    }
    if (interior && ready) interior = intersection(*interior, *ready);
    if (interior && (!ready || interior->size() == 0)) interior.reset();
  }

  for (auto& [peer, listed] : incoming) {
    for (parcel& p : listed) {
      const field& source = *p.source;
      p.arrived = !too_narrow.contains(&source)
                      ? source.at(p.part)
                      : allocate(where_, source.padded.itemsize, p.part.count, operation_,
                                 source.slowest_first);
      messages.receive(peer, *p.arrived, source.slowest_first);
    }
  }
  for (const awaited& a : late) {
    const parcel& p = incoming[a.peer][a.parcel];
    const strided elements = narrowed_to(*p.arrived, p.part, views[a.port].region_of(a.at));
    ports_[a.port].patches.push_back({a.at, views[a.port].aligned(elements, a.at)});
  }
}

void inputs::for_each_box(const box& within, const visitor& visit) const {
  heap_vector<const patch*> chosen(ports_.size());
  cut_for(0, within, chosen, visit);
}

void inputs::cut_for(std::size_t k, const box& within, heap_vector<const patch*>& chosen,
                     const visitor& visit) const {
  if (within.size() == 0) return;
  if (k < ports_.size()) {
    for (const patch& p : ports_[k].patches) {
      chosen[k] = &p;
      cut_for(k + 1, intersection(within, p.at), chosen, visit);
    }
    return;
  }
  operands reads;
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    if (ports_[i].use == access::table) {
      reads.add_table(chosen[i]->elements);
      continue;
    }
    const strided part = narrowed_to(chosen[i]->elements, chosen[i]->at, within);
    if (ports_[i].use == access::counter) {
      reads.add_counter(part.extents, part.strides, reinterpret_cast<index_t>(part.data),
                        operation_);
    } else {
      reads.add(part, operation_);
    }
  }
  visit(within, reads);
}

}  // namespace knd::detail::mpi
