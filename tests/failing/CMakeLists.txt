# The command and its video module, linked again so that their allocations can be made to fail.
add_executable(failing main.c allocations.c $<TARGET_OBJECTS:blitref>)
target_link_libraries(failing PRIVATE test_support)
set_target_properties(failing PROPERTIES ENABLE_EXPORTS ON)
foreach(function main omp_get_wtime json_loadb malloc calloc realloc aligned_alloc strdup strndup)
  target_link_options(failing PRIVATE LINKER:--wrap=${function})
endforeach()

if(BLITREF_VIDEO)
  pkg_check_modules(FAILING_LIBAV REQUIRED IMPORTED_TARGET libavcodec libavfilter libavformat libavutil libswscale)
  add_library(failing_av MODULE video.c $<TARGET_OBJECTS:blitref_av>)
  set_target_properties(failing_av PROPERTIES OUTPUT_NAME blitref-av)
  target_link_libraries(failing_av PRIVATE failing PkgConfig::FAILING_LIBAV m)
  target_include_directories(failing_av PRIVATE ..)
  foreach(function calloc av_malloc av_strdup av_frame_alloc av_packet_alloc avformat_alloc_context
      avfilter_graph_alloc avcodec_alloc_context3 avformat_new_stream)
    target_link_options(failing_av PRIVATE LINKER:--wrap=${function})
  endforeach()
endif()
