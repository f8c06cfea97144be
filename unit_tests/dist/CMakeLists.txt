if(NOT KND_HAS_DIST)
  return()
endif()

knd_add_test_program(dist)
target_link_libraries(test_dist PRIVATE knd::dist)
target_sources(test_dist PRIVATE ../docs/dist/manual.cpp)
knd_extract_code(test_dist docs/distributed.md distributed.md.inc)
target_include_directories(test_dist PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# Ranks that share a GPU take turns on it, so few of them do.
set(rank_counts 1 2 3 4 6)
if(KND_DEVICE_COMPILER)
  set(rank_counts 1 2)
endif()
foreach(ranks IN LISTS rank_counts)
  knd_add_mpi_test(test_dist_${ranks} ${ranks} test_dist --gtest_brief=1)
endforeach()
