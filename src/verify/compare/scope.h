/* Compare options, checked and made ready for images of one size. */
#ifndef BLITREF_VERIFY_SCOPE_H
#define BLITREF_VERIFY_SCOPE_H

#include "base/image.h"
#include "blitref/compare.h"

#include <stdlib.h>

typedef struct blitref_scope {
    int32_t width, height;
    blitref_box box; /* the crop, or everything */
    uint8_t *seen;   /* NULL without a mask; else packed rows of 255 for a compared pixel and 0 for others */
    int64_t pixels;  /* how many are compared */
    int32_t tolerance;
    int64_t outliers;
    bool alpha;
} blitref_scope;

/* `options` may be NULL, and is not needed afterwards. */
blitref_status blitref_scope_create(const blitref_compare_options *options, int32_t width, int32_t height,
                                    blitref_scope *scope, blitref_error *err);
void blitref_scope_free(blitref_scope *scope);

static inline bool blitref_scope_sees(const blitref_scope *scope, int32_t x, int32_t y) {
    return scope->seen ? scope->seen[(size_t)y * (size_t)scope->width + (size_t)x]
                       : blitref_box_contains(scope->box, (blitref_box){x, y, 1, 1});
}

/* The greatest difference of the first three bytes of two pixels. */
static inline int32_t blitref_rgb_distance(const uint8_t *a, const uint8_t *b) {
    return blitref_max(blitref_max(abs(a[0] - b[0]), abs(a[1] - b[1])), abs(a[2] - b[2]));
}

#endif
