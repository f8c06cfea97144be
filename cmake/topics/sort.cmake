knd_add_sources(sort count)

# Highway's vqsort is several times as fast as std::sort, which stands in for it.
find_package(hwy CONFIG QUIET)
set(has_vqsort OFF)
if(TARGET hwy::hwy_contrib)
  set(has_vqsort ON)
  target_link_libraries(knd PRIVATE hwy::hwy_contrib)
  knd_export_dependency(hwy CONFIG)
else()
  message(STATUS "knd: Highway was not found, so long rows on the host use std::sort")
endif()
knd_config_flag(KND_HAS_VQSORT ${has_vqsort})

if(Kokkos_ENABLE_HIP)
  find_package(rocprim CONFIG REQUIRED)
  target_link_libraries(knd PRIVATE "$<BUILD_LOCAL_INTERFACE:roc::rocprim>") # headers only
endif()
