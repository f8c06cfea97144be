# A loop that stays scalar gives right answers ten times as slowly, so GCC's own report is tested.
if(KND_DEVICE_COMPILER OR NOT KND_HAS_LIBMVEC OR NOT CMAKE_BUILD_TYPE STREQUAL "Release")
  return()
endif()

set(report "${CMAKE_CURRENT_BINARY_DIR}/loops.vect")
add_library(knd_vectorised OBJECT loops.cpp)
target_link_libraries(knd_vectorised PRIVATE knd::knd)
knd_enable_warnings(knd_vectorised)
# ccache would not keep the report. The object never runs, so its target need not be this processor.
set_target_properties(knd_vectorised PROPERTIES CXX_COMPILER_LAUNCHER "" EXPORT_COMPILE_COMMANDS OFF)
set_source_files_properties(loops.cpp PROPERTIES OBJECT_OUTPUTS "${report}" COMPILE_OPTIONS
                                                 "-O3;-march=x86-64-v3;-fdump-tree-vect-optimized=${report}")
add_test(NAME loops_are_vectorised COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check.py" "${report}")
