cmake_minimum_required(VERSION 3.20)
project(emulator C)

find_package(blitref 0.1 REQUIRED)
add_executable(emulator main.c)
target_link_libraries(emulator PRIVATE blitref::blitref)
