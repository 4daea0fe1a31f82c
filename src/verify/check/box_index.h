/* Which of many boxes overlap a given one? The canvas is cut into strips each way, and for each side of a box
 * and each strip a bit set holds the boxes that reach so far. Four of those sets leave few to test. */
#ifndef BLITREF_VERIFY_CHECK_BOX_INDEX_H
#define BLITREF_VERIFY_CHECK_BOX_INDEX_H

#include "base/box.h"
#include "base/error.h"

typedef struct blitref_box_index {
    blitref_box *boxes; /* by id; to be read only */
    int32_t width, height;
    size_t words; /* in a set */
    uint64_t *sets;
} blitref_box_index;

/* The boxes start empty. Release the index after a failure too. */
blitref_status blitref_box_index_create(blitref_box_index *index, uint32_t end, int32_t width, int32_t height,
                                        blitref_error *err);
void blitref_box_index_free(blitref_box_index *index);

/* The box is empty or lies in the canvas. */
void blitref_box_index_put(blitref_box_index *index, uint32_t id, blitref_box box);

typedef struct blitref_overlaps {
    const blitref_box_index *index;
    blitref_box box;
    const uint64_t *sets[4];
    size_t next_word;
    uint64_t bits; /* left of the word before that */
} blitref_overlaps;

blitref_overlaps blitref_overlaps_of(const blitref_box_index *index, blitref_box box);

/* Gives the ids in rising order, and then false. */
static inline bool blitref_overlaps_next(blitref_overlaps *o, uint32_t *id) {
    for (;;) {
        for (; !o->bits; o->next_word++) {
            const size_t i = o->next_word;
            if (i == o->index->words)
                return false;
            o->bits = o->sets[0][i] & o->sets[1][i] & o->sets[2][i] & o->sets[3][i];
        }
        *id = (uint32_t)(64 * (o->next_word - 1)) + (uint32_t)__builtin_ctzll(o->bits);
        o->bits &= o->bits - 1;
        if (blitref_boxes_overlap(o->index->boxes[*id], o->box))
            return true;
    }
}

#endif
