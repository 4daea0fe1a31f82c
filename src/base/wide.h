#ifndef BLITREF_BASE_WIDE_H
#define BLITREF_BASE_WIDE_H

#include <stdint.h>

/* Before a function of plain loops: where the loader can choose between two builds of it, the compiler makes
 * a second for AVX2, with all that it calls in its file. Both come from one source, and give one answer.
 * It makes the function static, since GCC would export any other. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define BLITREF_WIDE __attribute__((target_clones("default", "avx2"), flatten)) static
#else
#define BLITREF_WIDE static
#endif

#endif
