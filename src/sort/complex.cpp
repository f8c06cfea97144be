// Complex numbers sort as pairs of keys: by the minor one, and then stably by the major one.
#include "sort/keys.hpp"
#include "sort/launch.hpp"
#include "sort/rows.hpp"

namespace knd::detail {
namespace {

// Element order[i] of the row that holds element i.
KOKKOS_FORCEINLINE_FUNCTION index_t in_row(const index_t* order, index_t i, index_t length) {
  return i - i % length + order[i];
}

// NumPy's order: (x, y), then (x, NaN), then (NaN, y), then (NaN, NaN).
template <class Key>
struct write_keys {
  KOKKOS_FUNCTION void operator()(index_t i) const {
    const Key* const number = parts + 2 * (by_minor == nullptr ? i : in_row(by_minor, i, length));
    const Key real = code.tie(number[0]);
    const Key imag = code.tie(number[1]);
    if (by_minor == nullptr) {
      keys[i] = imag == code.nan() ? real : imag;
    } else {
      keys[i] = real == code.nan() ? real + 1 : imag == code.nan() ? imag : real;
    }
  }

  key_code<Key> code;
  const Key* parts;
  const index_t* by_minor;  // null for the minor keys; the major ones are written in this order
  index_t length;
  Key* keys;
};

template <class Key>
struct write_results {
  KOKKOS_FUNCTION void operator()(index_t i) const {
    const index_t middle = in_row(by_major, i, length);
    if (positions) {
      reinterpret_cast<index_t*>(result)[i] = by_minor[middle];
    } else {
      const index_t source = middle - by_major[i] + by_minor[middle];
      reinterpret_cast<Key*>(result)[2 * i] = parts[2 * source];
      reinterpret_cast<Key*>(result)[2 * i + 1] = parts[2 * source + 1];
    }
  }

  const Key* parts;
  const index_t *by_minor, *by_major;
  index_t length;
  bool positions;
  std::byte* result;
};

template <class Key>
void sort_pairs_of_keys(const row_sort& job) {
  const key_code<Key> code(dtype{kind::floating, true, sizeof(Key)});
  const auto* const parts = reinterpret_cast<const Key*>(job.elements);
  const workspace<Key> keys(job, job.size());
  const workspace<index_t> by_minor(job, job.size());
  const workspace<index_t> by_major(job, job.size());
  const auto pass = [&](const index_t* order, std::byte* positions) {
    launch(job.where, job.label, job.size(),
           write_keys<Key>{code, parts, order, job.length, keys.data()});
    sort_rows(
        {job.where, job.label, dtype_of<Key>, keys.bytes(), job.rows, job.length, true, positions});
  };
  pass(nullptr, by_minor.bytes());
  pass(by_minor.data(), by_major.bytes());
  launch(job.where, job.label, job.size(),
         write_results<Key>{parts, by_minor.data(), by_major.data(), job.length, job.positions,
                            job.result});
}

}  // namespace

void sort_complex_rows(const row_sort& job) {
  if (job.type.itemsize == 8) {
    sort_pairs_of_keys<std::uint32_t>(job);
  } else {
    sort_pairs_of_keys<std::uint64_t>(job);
  }
}

}  // namespace knd::detail
