#include "properties/typed_library.hpp"
#include "support/spaces.hpp"

const test::library& test::device_library(int itemsize) {
  return library_in<kernel_space>(itemsize);
}
