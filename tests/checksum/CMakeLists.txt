add_executable(checksum EXCLUDE_FROM_ALL main.c ../support/random.c ../support/random_list.c ../support/random_scene.c)
target_include_directories(checksum PRIVATE ..)
target_link_libraries(checksum PRIVATE blitref_core)
