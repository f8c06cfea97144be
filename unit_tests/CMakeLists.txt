find_package(GTest CONFIG REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Tests instantiate many kernels, and -O3 would mostly add compile time.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
# Programs would get -fPIE, and the header that is precompiled for them -fPIC.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(knd_test_support OBJECT ${sources})
target_include_directories(knd_test_support PUBLIC .)
target_link_libraries(knd_test_support PUBLIC knd::knd GTest::gtest GTest::gmock)
knd_enable_warnings(knd_test_support)
# In a header, because nvcc_wrapper garbles a definition that holds a space.
file(CONFIGURE OUTPUT oracle_command.hpp CONTENT
     "#define KND_ORACLE \"'@Python3_EXECUTABLE@' '@CMAKE_CURRENT_SOURCE_DIR@/support/oracle.py'\"\n")
set_source_files_properties(support/numpy.cpp PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}"
                                                         SKIP_PRECOMPILE_HEADERS ON)

if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
  set(KND_DEVICE_COMPILER ON)
  # Device compilers take no precompiled header.
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
  set_target_properties(knd_test_support PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
target_precompile_headers(knd_test_support PRIVATE <Kokkos_Core.hpp> <gmock/gmock.h> <gtest/gtest.h>)

# Makes the executable `test_<folder>` from unit_tests/<folder>/*.cpp.
function(knd_add_test_program folder)
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/unit_tests/${folder}/*.cpp")
  add_executable(test_${folder} ${sources})
  set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                  "${PROJECT_BINARY_DIR}/unit_tests")
  target_link_libraries(test_${folder} PRIVATE knd_test_support)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(test_${folder} REUSE_FROM knd_test_support)
  endif()
  knd_enable_warnings(test_${folder})
endfunction()

# Makes it one test. Its cases are not listed at build time, because a GPU program may not run where
# it is built.
function(knd_add_unit_test folder)
  knd_add_test_program(${folder})
  add_test(NAME test_${folder} COMMAND test_${folder})
  set_tests_properties(test_${folder} PROPERTIES ENVIRONMENT OMP_PROC_BIND=false)
endfunction()

# Gives `target` the C++ of a Markdown page, as the file `output` in this build folder.
function(knd_extract_code target page output)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/docs/extract.py")
  set(page "${PROJECT_SOURCE_DIR}/${page}")
  add_custom_command(OUTPUT ${output} COMMAND Python3::Interpreter "${script}" "${page}" ${output}
                     DEPENDS "${script}" "${page}")
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${output}")
endfunction()

knd_add_folders(knd_add_unit_test EXCEPT support)
