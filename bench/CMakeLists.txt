# Built only on request, by the benchmark that needs it. SDL 3 is not in Debian 12: `make bench` fetches it
# and names its folder.
set(BLITREF_SDL3_PREFIX "" CACHE PATH "Where SDL 3 is, for the drawing benchmark")
pkg_check_modules(PIXMAN QUIET IMPORTED_TARGET pixman-1)

add_executable(bench-call calls.c)
target_link_libraries(bench-call PRIVATE blitref_static ${dependencies})
# Beside the module that reads video.
set_target_properties(bench-call PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(bench-libpng peers/libpng.c)
target_link_libraries(bench-libpng PRIVATE blitref_static ${dependencies})

if(PIXMAN_FOUND)
  add_library(bench_drawing OBJECT peers/main.c peers/peer.c peers/peer_pixman.c)
  target_link_libraries(bench_drawing PUBLIC blitref_static ${dependencies} PkgConfig::PIXMAN)
endif()
if(PIXMAN_FOUND AND EXISTS ${BLITREF_SDL3_PREFIX}/include/SDL3)
  add_executable(bench-drawing peers/peer_sdl.c)
  target_include_directories(bench-drawing SYSTEM PRIVATE ${BLITREF_SDL3_PREFIX}/include)
  target_link_libraries(bench-drawing PRIVATE bench_drawing ${BLITREF_SDL3_PREFIX}/lib/libSDL3.so)
endif()

add_library(bench_lists STATIC turns.c ../tests/support/random.c ../tests/support/random_scene.c)
target_include_directories(bench_lists PUBLIC ../tests)
target_link_libraries(bench_lists PUBLIC blitref_static ${dependencies})
add_executable(bench-targets targets.c)
target_link_libraries(bench-targets PRIVATE bench_lists)
pkg_check_modules(GLES QUIET IMPORTED_TARGET egl glesv2)
if(GLES_FOUND)
  add_executable(bench-triangles triangles.c ../tests/port/device.c ../tests/port/list.c)
  target_link_libraries(bench-triangles PRIVATE bench_lists PkgConfig::GLES)
endif()
