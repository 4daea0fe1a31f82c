/* Where a sprite's gradients point the same way as the screenshot's. Directions alone are compared, so tint,
 * alpha and what covers a part of the sprite hardly matter. A match is only a place that is worth drawing. */
#ifndef BLITREF_VERIFY_LOCATE_MATCH_H
#define BLITREF_VERIFY_LOCATE_MATCH_H

#include "verify/locate/gradients.h"

/* The sign of the gradient at every `step` pixels, and 0 where the scene is already right. */
typedef struct blitref_sign_map {
    int8_t *signs; /* x and y, one after the other; each row is padded on both sides */
    int32_t across, down, step;
} blitref_sign_map;

enum { BLITREF_SCAN_CELL = 8 };

/* The part of a screenshot that the scene so far does not reproduce. */
typedef struct blitref_remainder {
    blitref_summed_area wrong;       /* 1 for each such pixel */
    blitref_summed_area wrong_cells; /* their number in each square of BLITREF_SCAN_CELL pixels */
    blitref_summed_area signals[BLITREF_SIGNALS];
    blitref_sign_map maps[BLITREF_SIGNALS][BLITREF_POINT_LEVELS];
    int32_t levels;
} blitref_remainder;

/* Release it after a failure too. */
blitref_status blitref_remainder_create(int32_t width, int32_t height, blitref_remainder *remainder,
                                        blitref_error *err);
void blitref_remainder_free(blitref_remainder *remainder);

/* Both images are RGBA. */
void blitref_remainder_update(const blitref_remainder *remainder, const blitref_image *screenshot,
                              const blitref_image *drawn, int32_t tolerance);

/* Where the sprite's first and last corner land, by axis. The last is the lower one on a mirrored axis. */
typedef struct blitref_sprite_extent {
    double first[2], last[2];
} blitref_sprite_extent;

typedef struct blitref_match {
    uint32_t sprite;
    blitref_signal signal;
    blitref_sprite_extent extent;
    int32_t level;   /* of the points that it was found by */
    bool free_scale; /* its scale is a guess too */
    double merit;    /* of a scan: standard deviations above chance; once aligned: the mean cosine */
} blitref_match;

enum { BLITREF_MAX_MATCHES = 256 };

typedef struct blitref_matches {
    blitref_match items[BLITREF_MAX_MATCHES]; /* the best first */
    size_t count;
    int64_t work;
} blitref_matches;

/* The level at which a sprite of this scale is looked for: the coarsest that serves, or the finest. Or -1. */
int32_t blitref_match_level(const blitref_sprite_points *points, blitref_signal signal, double scale,
                            bool finest);

enum { BLITREF_SCAN_TILE = 32 };

typedef struct blitref_match_scan_desc {
    const blitref_remainder *remainder;
    const blitref_sprite_points *points;
    bool thorough;                    /* use all the points of the level */
    const blitref_summed_area *tiles; /* NULL, or 1 for each tile of the screen that is to be searched */
} blitref_match_scan_desc;

/* Tries `like` at every position, and ranks the best among `matches`. */
void blitref_match_scan(const blitref_match_scan_desc *desc, const blitref_match *like,
                        blitref_matches *matches);

/* Moves the match to where it fits best, from its level down to the finest. False if it does not fit. */
bool blitref_match_align(const blitref_remainder *remainder, const blitref_sprite_points *points,
                         blitref_match *match);

/* Each edge of one lies within `distance` pixels of the other's. */
bool blitref_sprite_extents_near(const blitref_sprite_extent *a, const blitref_sprite_extent *b,
                                 double distance);

/* The moves of a search, as steps of first[0], first[1], last[0] and last[1]. The first four keep the size,
 * and the next two the shape. */
enum { BLITREF_SHIFTS = 4, BLITREF_UNIFORM_MOVES = 6, BLITREF_MOVES = 14 };
blitref_sprite_extent blitref_sprite_extent_moved(const blitref_sprite_extent *extent, int32_t move,
                                                  double step);

#endif
