/* Arithmetic on boxes of pixels. */
#ifndef BLITREF_BASE_BOX_H
#define BLITREF_BASE_BOX_H

#include "blitref/base.h"

static inline int32_t blitref_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t blitref_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t blitref_clamp(int64_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : (int32_t)value;
}

static inline bool blitref_box_empty(blitref_box box) {
    return box.width <= 0 || box.height <= 0;
}

/* In options, a box of all zeros means that none was given. */
static inline bool blitref_box_given(blitref_box box) {
    return box.x || box.y || box.width || box.height;
}

static inline int64_t blitref_box_area(blitref_box box) {
    return blitref_box_empty(box) ? 0 : (int64_t)box.width * box.height;
}

static inline blitref_box blitref_box_between(int32_t left, int32_t top, int32_t right, int32_t bottom) {
    if (right <= left || bottom <= top)
        return (blitref_box){0};
    return (blitref_box){left, top, right - left, bottom - top};
}

/* Neither is empty. */
static inline bool blitref_boxes_overlap(blitref_box a, blitref_box b) {
    return (a.x < b.x + b.width) & (b.x < a.x + a.width) & (a.y < b.y + b.height) & (b.y < a.y + a.height);
}

static inline blitref_box blitref_box_intersect(blitref_box a, blitref_box b) {
    return blitref_box_between(blitref_max(a.x, b.x), blitref_max(a.y, b.y),
                               blitref_min(a.x + a.width, b.x + b.width),
                               blitref_min(a.y + a.height, b.y + b.height));
}

static inline blitref_box blitref_box_union(blitref_box a, blitref_box b) {
    if (blitref_box_empty(a) || blitref_box_empty(b))
        return blitref_box_empty(a) ? b : a;
    return blitref_box_between(blitref_min(a.x, b.x), blitref_min(a.y, b.y),
                               blitref_max(a.x + a.width, b.x + b.width),
                               blitref_max(a.y + a.height, b.y + b.height));
}

/* Safe for any values, so it can vet a box that a user gave. */
static inline bool blitref_box_contains(blitref_box outer, blitref_box inner) {
    return inner.x >= outer.x && inner.y >= outer.y &&
           (int64_t)inner.x + inner.width <= (int64_t)outer.x + outer.width &&
           (int64_t)inner.y + inner.height <= (int64_t)outer.y + outer.height;
}

#endif
