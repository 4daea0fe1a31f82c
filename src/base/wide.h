#ifndef BLITREF_BASE_WIDE_H
#define BLITREF_BASE_WIDE_H

#include <stdint.h>

/* Before a function of plain integer loops: where the loader can choose between two builds of it, the
 * compiler makes a second for AVX2. Both come from one source, and so give one answer. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define BLITREF_WIDE __attribute__((target_clones("default", "avx2")))
#else
#define BLITREF_WIDE
#endif

#endif
