cmake_minimum_required(VERSION 3.20)

file(STRINGS include/blitref/base.h version_line REGEX "define BLITREF_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(blitref VERSION ${version} LANGUAGES C
  DESCRIPTION "The bit-exact reference renderer and verifier for legacy game UI")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(BLITREF_TESTS "Build the tests" ${top_level})
option(BLITREF_CORE_ONLY "Build only the renderer, which needs no library but OpenMP" OFF)
option(BLITREF_WERROR "Treat warnings as errors" OFF)
option(BLITREF_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(BLITREF_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)

if(top_level AND NOT BLITREF_CORE_ONLY)
  add_subdirectory(tests/port)
endif()
if(top_level)
  add_subdirectory(tests/checksum)
endif()
if(BLITREF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(top_level AND NOT BLITREF_CORE_ONLY)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
