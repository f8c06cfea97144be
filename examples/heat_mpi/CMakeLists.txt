# A project of its own: copy this folder and configure it with CMAKE_PREFIX_PATH naming knd and Kokkos.
cmake_minimum_required(VERSION 4.4)
project(heat_mpi LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # there are none, and the scan preprocesses each file again

if(PROJECT_IS_TOP_LEVEL)
  find_package(knd 0.1 REQUIRED COMPONENTS dist)
endif()

add_executable(heat_mpi main.cpp)
target_link_libraries(heat_mpi PRIVATE knd::dist)
