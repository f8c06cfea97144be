# Builds TARGET in the folder BUILD, and fails unless the compiler's first error holds SENTENCE.
set(ENV{LC_ALL} C)
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${BUILD}" --target ${TARGET}
                OUTPUT_VARIABLE output ERROR_VARIABLE output)
string(REGEX MATCH "error: [^\n]*" first_error "${output}")
string(FIND "${first_error}" "${SENTENCE}" position)
if(position EQUAL -1)
  message(FATAL_ERROR "The first error should say \"${SENTENCE}\":\n${output}")
endif()
