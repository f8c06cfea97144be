// Brings each rank what its part of a result reads. Sender and receiver work the messages out
// alike, from the layouts alone.
#pragma once

#include <map>

#include "dist/exchange.hpp"
#include "dist/window.hpp"

namespace knd::detail::mpi {

class inputs {
 public:
  using visitor = std::function<void(const box& at, const operands& reads)>;

  /// Takes all the memory that the messages need, and sends none.
  inputs(const window& result, const shape& extents, std::span<const operand> reads, backend& where,
         const char* operation);

  /// Cuts a part of `own` into boxes, in each of which every operand is a plain array.
  void for_each_box(const box& within, const visitor& visit) const;

  // A box of no axes has one element, so no box can stand for none.
  std::optional<box> own;       // what this rank computes
  std::optional<box> interior;  // a part of that which needs no message
  exchange messages;

 private:
  /// Elements of one field that travel in one message.
  struct parcel {
    const field* source;
    region part;
    std::optional<strided> arrived;
  };
  using parcels = std::map<int, heap_vector<parcel>>;  // for each peer

  struct patch {
    box at;
    strided elements;
  };
  struct port {
    access use;
    heap_vector<patch> patches;
  };

  static std::size_t pack(heap_vector<parcel>& listed, const field& source, const region& part);
  void plan_sends(const window& result, const shape& extents, std::span<const window> views);
  void plan_receipts(std::span<const operand> reads, std::span<const window> views);
  void cut_for(std::size_t k, const box& within, heap_vector<const patch*>& chosen,
               const visitor& visit) const;

  backend& where_;
  const char* operation_;
  heap_vector<port> ports_;
};

/// The part `at` of an array whose indices are `whole`.
strided narrowed_to(const strided& a, const box& whole, const box& at);

}  // namespace knd::detail::mpi
