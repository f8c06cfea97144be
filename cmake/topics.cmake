# A topic with dependencies of its own is one file, cmake/topics/<topic>.cmake. For example:
#
#   find_package(libzip CONFIG)
#   knd_config_flag(KND_HAS_NPZ "${libzip_FOUND}")
#   if(libzip_FOUND)
#     knd_add_sources(npz)
#     target_link_libraries(knd PRIVATE libzip::zip)
#     knd_export_dependency(libzip CONFIG)
#   endif()

# Defines `name` as 1 or 0 in <knd/config.hpp>.
function(knd_config_flag name value)
  set(bit 0)
  if(value)
    set(bit 1)
  endif()
  set_property(TARGET knd APPEND_STRING PROPERTY KND_CONFIG_FLAGS "#define ${name} ${bit}\n")
endfunction()

# Makes the installed package call find_dependency with these arguments. A static knd needs this
# for private links too.
function(knd_export_dependency)
  list(JOIN ARGN " " arguments)
  set_property(TARGET knd APPEND_STRING PROPERTY KND_DEPENDENCIES "find_dependency(${arguments})\n")
endfunction()

file(GLOB topics CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/topics/*.cmake")
foreach(topic IN LISTS topics)
  include("${topic}")
endforeach()

get_property(KND_CONFIG_FLAGS TARGET knd PROPERTY KND_CONFIG_FLAGS)
get_property(KND_DEPENDENCIES TARGET knd PROPERTY KND_DEPENDENCIES)
