// Named arrays in a .npz archive. A knd built without libzip has none of this.
#pragma once

#include <knd/array/array.hpp>
#include <knd/config.hpp>
#include <knd/io/untyped.hpp>
#include <vector>

#if KND_HAS_NPZ

namespace knd {

/// An array or an expression, of any type and space, and the name to save it under.
struct named_array {
  template <array_like X>
  named_array(std::string key, const X& x)
      : name(std::move(key)),
        elements(x.eval().untyped()),
        type(detail::stored_dtype<typename X::value_type>()) {}

  std::string name;
  detail::strided elements;
  dtype type;
};

/// Like save, both leave the old file whole if they fail.
void savez(const std::string& path, const std::vector<named_array>& arrays);
void savez_compressed(const std::string& path, const std::vector<named_array>& arrays);

/// An archive that is open for reading. Copies share it, and threads may take turns with it.
class npz_file {
 public:
  explicit npz_file(const std::string& path);

  /// In the archive's order.
  std::vector<std::string> names() const;
  bool contains(const std::string& name) const;
  npy_header header(const std::string& name) const;

  /// As knd::load.
  template <class T = double, class Space = device>
  array<T, Space> load(const std::string& name) const {
    return array<T, Space>(read(name, detail::backend_of<Space>(), detail::stored_dtype<T>()));
  }

 private:
  struct archive;
  detail::strided read(const std::string& name, detail::backend& where, dtype type) const;

  std::shared_ptr<archive> archive_;
};

}  // namespace knd

#endif
