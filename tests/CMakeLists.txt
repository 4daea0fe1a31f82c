# Tests are found by name:
#   AREA/test_*.c    a cmocka program
#   cli/test_*.py    runs the command as a user would
#   heavy/test_*.py  needs a large real part; only `make test-all` runs these
#   fuzz/fuzz_*.c    a libFuzzer target
find_package(PkgConfig REQUIRED)
pkg_check_modules(TEST_DEPENDENCIES REQUIRED IMPORTED_TARGET cmocka pixman-1)
# The system's own first: that is the one that sees the system's NumPy and Pillow.
find_program(BLITREF_PYTHON python3 HINTS /usr/bin REQUIRED)

# Tests run side by side, and a thread that spins while it waits would take a core from another test.
set(test_environment OMP_WAIT_POLICY=passive)
# A sanitizer exits with 1 by default, which a test would take for a difference that it expects.
list(APPEND test_environment ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
     LSAN_OPTIONS=exitcode=99:print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/foreign-leaks.txt)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(test_support PUBLIC blitref_static ${dependencies} PkgConfig::TEST_DEPENDENCIES)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source ${programs})
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name ${source})
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}")
endforeach()

add_subdirectory(failing)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/test_*.py heavy/test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE "(.*)/test_(.*)\\.py" "\\1_\\2" name ${script})
  get_filename_component(label ${script} DIRECTORY)
  add_test(NAME ${name} COMMAND ${BLITREF_PYTHON} -B -m unittest ${script} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${test_environment};BLITREF=$<TARGET_FILE:blitref>")
endforeach()

add_library(json_mutator OBJECT fuzz/json_mutator.c)
target_link_libraries(json_mutator PRIVATE test_support)
add_library(trace_mutator OBJECT fuzz/trace_mutator.c)

# Without libFuzzer each target is a test, which replays the inputs in data/fuzz/NAME.
file(GLOB fuzzers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz/fuzz_*.c)
foreach(source ${fuzzers})
  string(REGEX REPLACE "fuzz/fuzz_(.*)\\.c" "\\1" name ${source})
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE test_support)
  if(BLITREF_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    if(name MATCHES "^(scene|suite|vectors|contract|receipt|probe_receipt)$")
      target_link_libraries(fuzz_${name} PRIVATE json_mutator)
    elseif(name STREQUAL trace)
      target_link_libraries(fuzz_${name} PRIVATE trace_mutator)
    endif()
  else()
    target_sources(fuzz_${name} PRIVATE fuzz/replay.c)
    target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET="${name}")
    add_test(NAME fuzz_${name} COMMAND fuzz_${name})
    set_tests_properties(fuzz_${name} PROPERTIES ENVIRONMENT "${test_environment}")
  endif()
endforeach()
