// How the device's sorts read keys from a job's elements, and write its results.
#pragma once

#include "sort/keys.hpp"
#include "sort/rows.hpp"

namespace knd::detail {

template <class Key>
struct device_keys {
  explicit device_keys(const row_sort& job)
      : code(job.type),
        elements(job.elements),
        result(job.result),
        itemsize(job.type.itemsize),
        positions(job.positions) {}

  KOKKOS_FORCEINLINE_FUNCTION Key read(index_t i) const {
    const Key bits = sizeof(Key) == 8 || itemsize == 4 ? as<Key>(i)
                     : itemsize == 2                   ? Key{as<std::uint16_t>(i)}
                                                       : Key{as<std::uint8_t>(i)};
    return positions ? code.tie(bits) : code.encode(bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_value(index_t i, Key key) const {
    if (sizeof(Key) == 8 || itemsize == 4) {
      put<Key>(i, code.decode(key));
    } else if (itemsize == 2) {
      put<std::uint16_t>(i, code.decode(key));
    } else {
      put<std::uint8_t>(i, code.decode(key));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_position(index_t i, index_t position) const {
    put<index_t>(i, position);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T as(index_t i) const {
    return reinterpret_cast<const T*>(elements)[i];
  }

  template <class T, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void put(index_t i, Value value) const {
    reinterpret_cast<T*>(result)[i] = static_cast<T>(value);
  }

  key_code<Key> code;
  const std::byte* elements;
  std::byte* result;
  int itemsize;
  bool positions;
};

/// Sorts with the vendor's library and returns true, if there is one and it suits the job.
bool sort_rows_by_vendor(const row_sort& job);

}  // namespace knd::detail
