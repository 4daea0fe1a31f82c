# libblitref-core (the renderer alone), libblitref (static and shared) and the command.

# Sets `result` to every C file under the named folders of src/.
function(blitref_sources result)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/src/[a-z]+/posix/[^/]+$")
  else()
    list(FILTER sources EXCLUDE REGEX "/src/[a-z]+/windows/[^/]+$")
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
find_package(OpenMP REQUIRED COMPONENTS C)

blitref_sources(core_sources base raster scene)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set_source_files_properties(src/raster/vector/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2")
  set_source_files_properties(src/raster/vector/avx512.c PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512bw;-mavx512vl")
else()
  list(FILTER core_sources EXCLUDE REGEX "vector/(sse2|avx2|avx512)\\.c$")
endif()
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(FILTER core_sources EXCLUDE REGEX "vector/neon\\.c$")
endif()
# The kernels are templates that only an optimiser folds: without one, they take gigabytes to compile and
# more stack than a thread has.
file(GLOB kernel_sources ${PROJECT_SOURCE_DIR}/src/raster/vector/*.c)
set_property(SOURCE ${kernel_sources} APPEND PROPERTY COMPILE_OPTIONS $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-O1>)
# They parse nothing, and with a fuzzer's counters they take minutes to compile and most of its time to run.
if(BLITREF_FUZZ)
  set_property(SOURCE ${kernel_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link,undefined -g1)
endif()

list(FILTER core_sources EXCLUDE REGEX "/src/scene/alone/")

set(core_dependencies OpenMP::OpenMP_C m)
add_library(blitref_core_objects OBJECT ${core_sources})
target_link_libraries(blitref_core_objects PRIVATE ${core_dependencies})

# Users link it as blitref::`public_name`, installed or not.
function(blitref_add_library target public_name kind file_name)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "OBJECTS;DEPENDENCIES")
  list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  add_library(${target} ${kind} ${arg_OBJECTS})
  add_library(blitref::${public_name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} EXPORT_NAME ${public_name})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE ${arg_DEPENDENCIES})
endfunction()

blitref_add_library(blitref_core core STATIC blitref-core OBJECTS blitref_core_objects DEPENDENCIES ${core_dependencies})
blitref_sources(alone_sources scene/alone)
target_sources(blitref_core PRIVATE ${alone_sources})
if(BLITREF_CORE_ONLY)
  return()
endif()

find_package(PkgConfig REQUIRED)
set(modules jansson libdeflate libmd libjpeg libpng md4c zlib)
pkg_check_modules(BLITREF_DEPENDENCIES REQUIRED IMPORTED_TARGET ${modules})
set(dependencies ${core_dependencies} PkgConfig::BLITREF_DEPENDENCIES ${CMAKE_DL_LIBS})
# iconv is part of glibc and musl, and a library of its own elsewhere. Windows has src/formats/windows/iconv.c.
if(NOT WIN32)
  find_package(Iconv REQUIRED)
endif()
if(NOT WIN32 AND NOT Iconv_IS_BUILT_IN)
  list(APPEND dependencies ${Iconv_LIBRARIES})
  list(APPEND BLITREF_DEPENDENCIES_STATIC_LIBRARIES iconv)
  include_directories(SYSTEM ${Iconv_INCLUDE_DIRS})
endif()

blitref_sources(sources formats verify evidence report commands)
list(FILTER sources EXCLUDE REGEX "/src/formats/libav/")
include(${CMAKE_CURRENT_LIST_DIR}/Page.cmake)
add_library(blitref_objects OBJECT ${sources} ${page_source})
target_link_libraries(blitref_objects PRIVATE ${dependencies})

set(objects blitref_core_objects blitref_objects)
blitref_add_library(blitref_static static STATIC blitref OBJECTS ${objects} DEPENDENCIES ${dependencies})
blitref_add_library(blitref_shared blitref SHARED blitref OBJECTS ${objects} DEPENDENCIES ${dependencies})
# The number rises whenever a public struct changes, so that an older program is refused and not corrupted.
set_target_properties(blitref_shared PROPERTIES VERSION 1.${PROJECT_VERSION} SOVERSION 1)

blitref_sources(cli_sources cli)
add_executable(blitref ${cli_sources})
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_definitions(blitref PRIVATE BLITREF_STATIC_GOMP) # see src/cli/main.c
  target_link_libraries(blitref PRIVATE -Wl,--as-needed blitref_static -l:libgomp.a)
endif()
target_link_libraries(blitref PRIVATE blitref_static ${dependencies})
add_executable(blitref::command ALIAS blitref)
set_target_properties(blitref PROPERTIES EXPORT_NAME command)

if(WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/Windows.cmake)
endif()
if(BLITREF_VIDEO)
  include(${CMAKE_CURRENT_LIST_DIR}/Video.cmake)
endif()
