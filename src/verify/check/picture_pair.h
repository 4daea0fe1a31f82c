/* Two pictures of one screen, brought to one size, and which of their pixels differ by more than two right
 * renderers and the way that they were saved can account for. */
#ifndef BLITREF_VERIFY_CHECK_PICTURE_PAIR_H
#define BLITREF_VERIFY_CHECK_PICTURE_PAIR_H

#include "verify/compare/regions.h"
#include "verify/compare/scope.h"
#include "verify/framing/pair_framing.h"

/* Levels by which two right GPUs may differ where no layers are known. docs/pictures.md has the measurement.
 */
enum { BLITREF_TWO_GPUS = 4, BLITREF_PAIR_REGIONS = 256 };

/* An encoder keeps colour less well than brightness, so a lossy pair is compared at this saturation. */
#define BLITREF_LOSSY_SATURATION 0.5F

/* From the original's colours to the port's, all over the picture. */
typedef struct blitref_tone_map {
    bool changes;
    uint8_t sources[3], levels[3][256];
    uint8_t
        slack[256]; /* levels that a steep curve or a coarse depth adds to the allowance, by mapped level */
} blitref_tone_map;

/* Both are RGBA and of one size, and may be the same. */
void blitref_tone_map_apply(const blitref_tone_map *map, const blitref_image *from, const blitref_image *to);

typedef struct blitref_picture_pair {
    blitref_pair_framing framing;
    blitref_scope scope;
    bool exact; /* nothing is allowed for */
    blitref_tone_map tones;
    /* All are packed RGBA of the screen's size. Some are views of the pictures that were set. */
    blitref_image screens[BLITREF_SIDES];
    blitref_image expected;                /* the original's screen under `tones` */
    blitref_image compared[BLITREF_SIDES]; /* that and the port's, smoothed if the pair is lossy */
    blitref_image buffers[2 * BLITREF_SIDES + 1];

    /* What the check found. The planes have a byte for each pixel, and are read only if there is a region. */
    uint8_t *errors; /* the levels between the compared pictures where that is too many, and elsewhere 0 */
    uint8_t *allowances; /* levels */
    blitref_region
        regions[BLITREF_PAIR_REGIONS]; /* the worst first; pieces that lie close together are one */
    size_t region_count;
    int64_t wrong_pixels;
    bool equal; /* the port has the expected bytes everywhere */
} blitref_picture_pair;

/* Free the pair after a failure too. */
blitref_status blitref_picture_pair_create(blitref_picture_pair *pair, const blitref_pair_framing *framing,
                                           const blitref_compare_options *compare, bool exact,
                                           blitref_error *err);
void blitref_picture_pair_free(blitref_picture_pair *pair);

/* Takes that part of a picture for one side's screen. The picture is borrowed until the next is set. */
blitref_status blitref_picture_pair_set(blitref_picture_pair *pair, blitref_side side,
                                        const blitref_image *picture, blitref_box viewport,
                                        blitref_error *err);

/* Fills all that follows `screens`, and the allowance among the terms. It may find that the pair is lossy. */
blitref_status blitref_picture_pair_check(blitref_picture_pair *pair, blitref_error *err);

/* The image of that index among `buffers`, which is made on first need. */
blitref_status blitref_picture_pair_buffer(blitref_picture_pair *pair, size_t index, blitref_image *image,
                                           blitref_error *err);

static inline size_t blitref_pair_index(const blitref_picture_pair *pair, int32_t x, int32_t y) {
    return (size_t)y * (size_t)pair->scope.width + (size_t)x;
}

/* picture_loss.c */

/* Whether the pictures differ as an encoder leaves them, though their files do not say so. For this and
 * blitref_pair_allow_loss, `errors` holds the gaps of all pixels. */
bool blitref_pair_has_hidden_loss(const blitref_picture_pair *pair);

/* Replaces the compared pictures. */
blitref_status blitref_pair_smooth(blitref_picture_pair *pair, blitref_error *err);

/* Adds the loss, as measured on the compared pictures, to `allowances`. */
blitref_status blitref_pair_allow_loss(blitref_picture_pair *pair, blitref_error *err);

/* Whether the errors in `box` are more than an encoder's strays. */
bool blitref_pair_is_beyond_loss(const blitref_picture_pair *pair, blitref_box box);

/* The part of such a box that is left without the errors that are barely beyond a wide allowance. */
blitref_box blitref_pair_trim_noise(const blitref_picture_pair *pair, blitref_box box);

#endif
