#include "properties/typed_library.hpp"

const test::library& test::host_library(int itemsize) { return library_in<knd::host>(itemsize); }
