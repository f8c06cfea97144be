# Holds the example `name` to the project's warnings, and runs it without arguments as a test.
function(knd_check_example name)
  knd_enable_warnings(${name})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

function(knd_add_example name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${name})
  target_link_libraries(${name} PRIVATE knd::knd)
  knd_check_example(${name})
endfunction()

knd_add_folders(knd_add_example EXCEPT heat_mpi poisson python)

if(KND_HAS_FFT)
  knd_add_example(poisson)
endif()

if(KND_HAS_DIST)
  add_subdirectory(heat_mpi)
  knd_enable_warnings(heat_mpi)
  knd_add_mpi_test(heat_mpi 2 heat_mpi)
endif()

# Here, so that heat's own CMakeLists.txt stays a plain user's.
knd_check_example(heat)
if(KND_BUILD_TESTS)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME heat_against_numpy
           COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_heat.py" $<TARGET_FILE:heat>)
  set_tests_properties(heat_against_numpy PROPERTIES ENVIRONMENT OMP_PROC_BIND=false)
endif()

find_package(Python3 3.11 QUIET COMPONENTS Interpreter Development.SABIModule)
if(NOT KND_HAS_DLPACK OR NOT Python3_FOUND)
  message(STATUS "knd: examples/python is left out: it needs DLPack, and Python 3.11 with its headers")
  return()
endif()
add_subdirectory(python)
knd_enable_warnings(_stencil)
if(KND_BUILD_TESTS)
  # A Kokkos that brings its own C library comes with a program that starts others on it.
  find_program(runner run-with-kokkos PATH_SUFFIXES lib/runtime NO_CACHE)
  if(NOT runner)
    set(runner "")
  endif()
  add_test(NAME python_module COMMAND ${runner} "${Python3_EXECUTABLE}"
                                      "${CMAKE_CURRENT_SOURCE_DIR}/check_python.py")
  set_tests_properties(python_module PROPERTIES ENVIRONMENT
                                                "OMP_PROC_BIND=false;PYTHONPATH=$<TARGET_FILE_DIR:_stencil>")
endif()
