// The part of .npy files that is compiled into the library.
#pragma once

#include <knd/core/strided.hpp>
#include <knd/io/header.hpp>
#include <string>

namespace knd {

/// Reads no elements, but checks that the file holds them all.
npy_header load_header(const std::string& path);

namespace detail {

strided load_npy(const std::string& path, backend& where, dtype type);
void save_npy(const std::string& path, const strided& a, dtype type);

template <class T>
constexpr dtype stored_dtype() {
  static_assert(number<std::remove_const_t<T>>,
                "knd: a file holds numbers or bool; save and load each knd::field of a struct");
  return dtype_of<T>;
}

}  // namespace detail
}  // namespace knd
