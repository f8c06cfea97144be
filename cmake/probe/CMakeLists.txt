# Configures only where CMake finds a Kokkos that knd accepts: scripts/dev asks this way.
cmake_minimum_required(VERSION 4.4)
project(knd_probe LANGUAGES CXX)
include(../kokkos.cmake)
