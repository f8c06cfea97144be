# The C++ on each of these pages becomes a program, which must compile and run.
foreach(page README docs/tutorial docs/kokkos)
  cmake_path(GET page FILENAME name)
  string(TOLOWER "docs_${name}" name)
  add_custom_command(
    OUTPUT ${name}.cpp
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/extract.py"
            "${PROJECT_SOURCE_DIR}/${page}.md" ${name}.cpp
    DEPENDS extract.py "${PROJECT_SOURCE_DIR}/${page}.md")
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE knd::knd)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_test(NAME docs_pages COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/pages.py")
