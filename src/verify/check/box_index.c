#include "verify/check/box_index.h"

#include <stdlib.h>
#include <string.h>

enum { SIDES = 4, STRIPS = 32 };

/* For each side, the strips between it and the canvas's edge on that side. */
typedef struct margins {
    int32_t strips[SIDES];
} margins;

static margins margins_of(const blitref_box_index *index, blitref_box box) {
    if (blitref_box_empty(box))
        return (margins){{STRIPS, STRIPS, STRIPS, STRIPS}};
    const int32_t width = index->width, height = index->height;
    return (margins){{box.x * STRIPS / width, box.y * STRIPS / height,
                      STRIPS - 1 - (box.x + box.width - 1) * STRIPS / width,
                      STRIPS - 1 - (box.y + box.height - 1) * STRIPS / height}};
}

/* The boxes with at most that margin on that side. */
static uint64_t *set_of(const blitref_box_index *index, int32_t side, int32_t margin) {
    return index->sets + (size_t)(side * STRIPS + margin) * index->words;
}

blitref_status blitref_box_index_create(blitref_box_index *index, uint32_t end, int32_t width, int32_t height,
                                        blitref_error *err) {
    const size_t words = end / 64 + 1;
    *index = (blitref_box_index){calloc(end, sizeof *index->boxes), width, height, words,
                                 calloc(words * SIDES * STRIPS, sizeof *index->sets)};
    return index->boxes && index->sets ? BLITREF_OK : blitref_fail_memory(err);
}

void blitref_box_index_free(blitref_box_index *index) {
    free(index->boxes);
    free(index->sets);
}

void blitref_box_index_put(blitref_box_index *index, uint32_t id, blitref_box box) {
    if (memcmp(&index->boxes[id], &box, sizeof box) == 0)
        return;
    const margins was = margins_of(index, index->boxes[id]), is = margins_of(index, box);
    index->boxes[id] = box;
    for (int32_t side = 0; side < SIDES; side++) {
        const int32_t end = blitref_max(was.strips[side], is.strips[side]);
        for (int32_t margin = blitref_min(was.strips[side], is.strips[side]); margin < end; margin++)
            set_of(index, side, margin)[id / 64] ^= UINT64_C(1) << id % 64;
    }
}

blitref_overlaps blitref_overlaps_of(const blitref_box_index *index, blitref_box box) {
    box = blitref_box_intersect(box, (blitref_box){0, 0, index->width, index->height});
    if (blitref_box_empty(box))
        return (blitref_overlaps){index, .next_word = index->words};
    /* Two margins on opposite sides must leave a strip between them. */
    const margins own = margins_of(index, box);
    blitref_overlaps overlaps = {index, box};
    for (int32_t side = 0; side < SIDES; side++)
        overlaps.sets[side] = set_of(index, side, STRIPS - 1 - own.strips[(side + 2) % SIDES]);
    return overlaps;
}
