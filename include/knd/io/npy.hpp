// One array in a .npy file.
#pragma once

#include <knd/array/array.hpp>
#include <knd/io/untyped.hpp>

namespace knd {

/// The file's array, in the file's axis order. Throws unless NumPy calls the cast to T safe.
template <class T = double, class Space = device>
array<T, Space> load(const std::string& path) {
  return array<T, Space>(
      detail::load_npy(path, detail::backend_of<Space>(), detail::stored_dtype<T>()));
}

/// Writes a new file and then puts it in the place of `path`, so a failure leaves the old one
/// whole.
template <array_like X>
void save(const std::string& path, const X& x) {
  detail::save_npy(path, x.eval().untyped(), detail::stored_dtype<typename X::value_type>());
}

}  // namespace knd
