# The settings ride on the launcher, so that they hold however the build is started.
find_program(KND_CCACHE ccache REQUIRED)
set(settings
    "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" # worktrees share results
    CCACHE_NOHASHDIR=1
    CCACHE_DEPEND=1 # nvcc's preprocessed output leaves out host-only code
    CCACHE_SLOPPINESS=pch_defines,time_macros)

# Kokkos' launcher calls nvcc_wrapper only when no other launcher follows it, so ccache takes over.
if(Kokkos_NVCC_WRAPPER)
  set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "")
  list(APPEND settings "CCACHE_COMPILER=${Kokkos_NVCC_WRAPPER}"
       "NVCC_WRAPPER_DEFAULT_COMPILER=${CMAKE_CXX_COMPILER}")
endif()

set(CMAKE_CXX_COMPILER_LAUNCHER env ${settings} "${KND_CCACHE}")
