/* Errors, limits and the small values that every other part uses. */
#ifndef BLITREF_BASE_H
#define BLITREF_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define BLITREF_LINKAGE extern "C"
#else
#define BLITREF_LINKAGE extern
#endif
#if defined(__GNUC__) && !defined(_WIN32)
#define BLITREF_API BLITREF_LINKAGE __attribute__((visibility("default")))
#else
#define BLITREF_API BLITREF_LINKAGE
#endif

#define BLITREF_VERSION "0.1.0"

/* The version of the library that is loaded, which may differ from BLITREF_VERSION. */
BLITREF_API const char *blitref_version(void);

/* Each limit is checked before anything is allocated for it, and gives BLITREF_ERR_LIMIT. */
enum {
    BLITREF_MAX_SIDE = 16384,           /* pixels along one side of a canvas or a picture */
    BLITREF_MAX_PIXELS = 1 << 26,       /* pixels in one canvas or picture: 8192 x 8192 */
    BLITREF_MAX_SCENE_TEXELS = 1 << 28, /* texels in all the sprites of one scene */
    BLITREF_MAX_ELEMENTS = 1 << 18,     /* elements, and likewise sprites, in one scene */
    BLITREF_MAX_KEYS = 1 << 22,         /* keys in one scene */
    BLITREF_MAX_NESTING = 64,           /* elements inside one another */
    BLITREF_MAX_TICK = 100000000,       /* a time, before or after 0 */
    BLITREF_MAX_COORDINATE = 1 << 21,   /* pixels from the origin to a corner of a visible quad */
    BLITREF_MAX_FILE_BYTES = 1 << 29,   /* a file that is read whole */
    BLITREF_MAX_JSON_BYTES = 1 << 26,   /* a JSON file */
    BLITREF_MAX_THREADS = 256,
};

typedef enum blitref_status {
    BLITREF_OK,
    BLITREF_ERR_ARGUMENT,  /* the caller passed a value that is not allowed */
    BLITREF_ERR_FORMAT,    /* a file's content is wrong */
    BLITREF_ERR_IO,        /* a file cannot be read or written */
    BLITREF_ERR_LIMIT,     /* past one of the limits above */
    BLITREF_ERR_MEMORY,    /* an allocation failed */
    BLITREF_ERR_CANCELLED, /* a progress callback asked to stop */
} blitref_status;

typedef struct blitref_error {
    blitref_status status;
    char message[1024]; /* one line: the file, the place, the cause */
} blitref_error;

/* The answer of a check. The values are the command's exit codes. */
typedef enum blitref_verdict {
    BLITREF_MATCH = 0,
    BLITREF_DIFFERS = 1,
    BLITREF_UNDETERMINED = 3, /* not known, or the check could not have failed */
} blitref_verdict;

/* "match", "differs" or "undetermined". */
BLITREF_API const char *blitref_verdict_name(blitref_verdict verdict);

/* Straight (not premultiplied) colour, in the order of an RGBA pixel's bytes. */
typedef struct blitref_color {
    uint8_t r, g, b, a;
} blitref_color;

/* Whole pixels. Empty when the width or the height is not positive. */
typedef struct blitref_box {
    int32_t x, y, width, height;
} blitref_box;

typedef enum blitref_cpu {
    BLITREF_CPU_AUTO,   /* the fastest that this machine runs */
    BLITREF_CPU_SCALAR, /* the plain pipeline that defines the answer */
    BLITREF_CPU_SSE2,
    BLITREF_CPU_AVX2,
    BLITREF_CPU_AVX512,
    BLITREF_CPU_NEON,
} blitref_cpu;

/* How work is run. It changes speed and never bytes. */
typedef struct blitref_engine {
    blitref_cpu cpu; /* one that this machine cannot run is BLITREF_ERR_ARGUMENT */
    int32_t threads; /* 0: one for each core, or OMP_NUM_THREADS */
} blitref_engine;

BLITREF_API bool blitref_cpu_available(blitref_cpu cpu);
BLITREF_API blitref_cpu blitref_cpu_best(void);

/* "auto", "scalar", "sse2", "avx2", "avx512" or "neon", and back. */
BLITREF_API const char *blitref_cpu_name(blitref_cpu cpu);
BLITREF_API blitref_status blitref_cpu_from_name(const char *name, blitref_cpu *cpu, blitref_error *err);

/* Long calls report through this, from one thread at a time. `total` is 0 when it is not known.
 * Returning false stops the call with BLITREF_ERR_CANCELLED. */
typedef struct blitref_progress {
    bool (*report)(void *context, int64_t done, int64_t total);
    void *context;
} blitref_progress;

#endif
