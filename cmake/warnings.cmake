# Private, so that knd's warnings never reach a user's targets.
function(knd_enable_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion)
  # The host code that nvcc generates raises warnings of its own.
  if(KND_WERROR AND NOT Kokkos_ENABLE_CUDA)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ON)
  endif()
endfunction()
