# The language, the warnings and the flags that keep the bytes the same everywhere.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)

# A project that embeds blitref may have turned this on for itself.
if(NOT top_level)
  add_compile_options(-fno-fast-math)
endif()
# A fused multiply-add rounds once where two operations round twice, and x87 keeps extra bits.
add_compile_options(-ffp-contract=off)
if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64")
  add_compile_options(-msse2 -mfpmath=sse)
endif()

if(MINGW)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  add_link_options(-static)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Windows aligns the stack to 16 bytes, and GCC spills wider vectors there as if it were more.
    add_compile_options($<$<COMPILE_LANGUAGE:C>:-Wa,-muse-unaligned-vector-move>)
  endif()
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Wformat=2 -Wundef -Wcast-qual
  -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-missing-field-initializers)
if(MINGW)
  add_compile_options(-Wno-float-conversion) # its isfinite sets this off
endif()
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  add_compile_options(-Wno-enum-float-conversion) # an enum is how C names a whole-number constant
endif()
if(BLITREF_WERROR)
  add_compile_options(-Werror)
endif()

if(BLITREF_SANITIZE)
  add_compile_options(-fsanitize=${BLITREF_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${BLITREF_SANITIZE})
endif()
if(BLITREF_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
