# The manual's blocks are fragments. manual.cpp declares what they need, and includes them.
knd_add_unit_test(docs)
target_include_directories(test_docs PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
if(NOT KND_DEVICE_COMPILER) # its arrays are tiny, so optimising would only add compile time
  set_source_files_properties(manual.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
endif()
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page IN LISTS pages)
  knd_extract_code(test_docs ${page} ${page}.inc)
endforeach()

# The blocks of the two READMEs are whole files.
add_executable(docs_readme)
knd_extract_code(docs_readme README.md readme.cpp)
target_link_libraries(docs_readme PRIVATE knd::knd)
add_test(NAME docs_readme COMMAND docs_readme)

if(KND_BUILD_BENCHMARKS)
  add_library(docs_benchmark OBJECT)
  knd_extract_code(docs_benchmark perf_tests/README.md benchmark.cpp)
  target_link_libraries(docs_benchmark PRIVATE knd_bench_harness)
endif()

add_test(NAME docs_pages COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/pages.py")
