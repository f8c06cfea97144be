# Device compilers are slow, and word their errors in their own ways.
if(KND_DEVICE_COMPILER)
  return()
endif()

# Adds a test that `statement` does not compile, and that the first error says `sentence`.
function(knd_add_mistake name statement sentence)
  set(target mistake_${name})
  configure_file(mistake.cpp.in ${name}.cpp @ONLY)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${target} PRIVATE knd_test_support ${libraries})
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM knd_test_support)
  endif()
  add_test(NAME ${target}
           COMMAND "${CMAKE_COMMAND}" "-DBUILD=${PROJECT_BINARY_DIR}" -DTARGET=${target}
                   "-DSENTENCE=knd: ${sentence}" -P "${CMAKE_CURRENT_SOURCE_DIR}/first_error.cmake")
  set_tests_properties(${target} PROPERTIES RESOURCE_LOCK build_folder)
endfunction()

knd_add_mistake(two_spaces "a = a + on_host" "the operands live in different spaces")
knd_add_mistake(scalar_to_name "a = 0.0" "= rebinds a name, so it takes no scalar")
knd_add_mistake(other_type "a = integers" "arrays of different types cannot share memory")
knd_add_mistake(long_double "knd::array<long double> wide" "an array's numbers are float, double")
knd_add_mistake(lossy_write "integers *= 0.5" "this write would lose a kind of value")
knd_add_mistake(write_to_const "read_only(knd::_) = a" "an array<const T> is read-only")
knd_add_mistake(write_to_expression "auto b = 2 * a; b += 1" "an expression cannot be written to")
knd_add_mistake(write_to_named_element "auto total = a(0); total += a(1)" "auto does not copy an element")
knd_add_mistake(subscript_of_expression "a = (2 * a)(knd::_, 0)" "an expression has no subscripts")
knd_add_mistake(mask_in_brackets "a[a < 0] = 0.0" "[] takes one integer")
knd_add_mistake(float_subscript "a(0.5) = 1.0" "a subscript takes integers, slices")
knd_add_mistake(max_of_two "a = knd::max(a, 0.0)" "max(a, axes) reduces")
knd_add_mistake(recorded_capture "knd::record([&] { a += 1; })()" "a recorded step captures nothing")
knd_add_mistake(recorded_reference "double dt = 1; knd::record([](double) {}, std::ref(dt))()"
                "a recorded step takes arrays on knd::device, and plain values")
knd_add_mistake(functor_arity "a = knd::map([](double x) { return x; }, a, a)"
                "map's functor must be const and take one element of each operand")

if(KND_HAS_DIST)
  set(prelude "#include <knd/dist.hpp>\nextern knd::dist::array<double> spread;")
  set(libraries knd::dist)
  knd_add_mistake(distributed_scan "knd::cumsum(a + spread, 0)" "this operation takes no distributed array")
  knd_add_mistake(distributed_to_name "a = knd::sum(spread)" "a distributed array is not an ordinary one")
endif()
