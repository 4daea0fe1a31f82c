/* Making and passing on errors. */
#ifndef BLITREF_BASE_ERROR_H
#define BLITREF_BASE_ERROR_H

#include "blitref/base.h"

#if defined(__MINGW32__) && \
    !defined(__clang__) /* there, "printf" means Microsoft's, which is not the one in use */
#define BLITREF_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define BLITREF_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif
#define BLITREF_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the caller if `call` fails. Only for functions that hold nothing to release. */
#define BLITREF_TRY(call)                     \
    do {                                      \
        const blitref_status tried_ = (call); \
        if (tried_ != BLITREF_OK)             \
            return tried_;                    \
    } while (0)

void blitref_error_set(blitref_error *err, blitref_status status, const char *format, ...)
    BLITREF_PRINTF(3, 4);
void blitref_error_prefix(blitref_error *err, const char *format, ...) BLITREF_PRINTF(2, 3);

/* Fills `err`, if there is one, and gives `status`. A macro, so that analysers see the value. */
#define blitref_fail(err, status, ...) \
    (blitref_error_set((err), (status), __VA_ARGS__), (blitref_status)(status))
#define blitref_fail_memory(err) blitref_fail((err), BLITREF_ERR_MEMORY, "out of memory")

/* Gives the variable `status`; if that is a failure, first puts "PLACE: " before the message. */
#define blitref_locate(err, status, ...) \
    ((status) == BLITREF_OK ? BLITREF_OK : (blitref_error_prefix((err), __VA_ARGS__), (status)))

#endif
