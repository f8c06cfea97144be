# A project of its own: copy this folder and configure it with CMAKE_PREFIX_PATH naming knd, Kokkos
# and DLPack. The build folder then holds the module `stencil`.
cmake_minimum_required(VERSION 3.22)
project(stencil LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(knd 0.1 REQUIRED)
  find_package(dlpack CONFIG REQUIRED)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
endif()

Python3_add_library(_stencil MODULE module.cpp)
target_link_libraries(_stencil PRIVATE knd::knd dlpack::dlpack)
# With the limited API, one build serves Python 3.11 and every later one.
target_compile_definitions(_stencil PRIVATE Py_LIMITED_API=0x030B0000)
set_target_properties(_stencil PROPERTIES SUFFIX .abi3.so)
configure_file(stencil.py stencil.py COPYONLY)
