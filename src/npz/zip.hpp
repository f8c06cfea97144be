// Owners for libzip's objects.
#pragma once

#include <zip.h>

#include <memory>
#include <string>

namespace knd::detail {

inline constexpr char member_suffix[] = ".npy";

struct release_zip {
  void operator()(zip_t* archive) const { zip_discard(archive); }
  void operator()(zip_file_t* member) const { zip_fclose(member); }
  void operator()(zip_source_t* bytes) const { zip_source_free(bytes); }
};

template <class Object>
using zip_owner = std::unique_ptr<Object, release_zip>;

inline std::string zip_reason(int code) {
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  std::string text = zip_error_strerror(&error);
  zip_error_fini(&error);
  return text;
}

}  // namespace knd::detail
