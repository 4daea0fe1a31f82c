# libblitref-av: the module that holds all use of libav. src/formats/av.c looks for it beside the library or
# the program, then in LIBDIR/blitref of an installation.
if(WIN32)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .dll.a) # the LGPL lets a user replace FFmpeg, so it alone stays in DLLs
endif()
pkg_check_modules(BLITREF_LIBAV REQUIRED IMPORTED_TARGET libavcodec libavfilter libavformat libavutil libswscale)

blitref_sources(libav_sources formats/libav)
set(shared_sources base/error.c base/text.c formats/picture/depth.c formats/source/color.c)
list(TRANSFORM shared_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_library(blitref_av MODULE ${libav_sources} ${shared_sources})
set_target_properties(blitref_av PROPERTIES OUTPUT_NAME blitref-av)
target_link_libraries(blitref_av PRIVATE PkgConfig::BLITREF_LIBAV m)
add_dependencies(blitref_static blitref_av)
add_dependencies(blitref_shared blitref_av)
# A program that holds the static library leaves the search to the loader.
if(NOT top_level)
  target_link_options(blitref_static INTERFACE $<BUILD_INTERFACE:LINKER:-rpath,$<TARGET_FILE_DIR:blitref_av>>)
endif()

file(RELATIVE_PATH from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/blitref)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/formats/av.c PROPERTIES COMPILE_DEFINITIONS
  "BLITREF_AV_FILE=\"libblitref-av${CMAKE_SHARED_MODULE_SUFFIX}\";BLITREF_AV_FROM_COMMAND=\"${from_command}\"")
