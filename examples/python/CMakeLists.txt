# A project of its own: copy this folder and configure it with CMAKE_PREFIX_PATH naming knd, Kokkos
# and DLPack. The build folder then holds the module `stencil`.
cmake_minimum_required(VERSION 4.4)
project(stencil LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # there are none, and the scan preprocesses each file again

if(PROJECT_IS_TOP_LEVEL)
  find_package(knd 0.1 REQUIRED)
  find_package(dlpack CONFIG REQUIRED)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)
endif()

# With the stable ABI, one build serves Python 3.11 and every later one.
Python3_add_library(_stencil MODULE USE_SABI 3.11 WITH_SOABI module.cpp)
target_link_libraries(_stencil PRIVATE knd::knd dlpack::dlpack)
configure_file(stencil.py stencil.py COPYONLY)
