/* A timeline's pictures, as a port with some mistakes would draw them: which ticks show one picture, and the
 * thumbnails of the latest that were asked for. */
#ifndef BLITREF_VERIFY_ALIGN_TICK_CACHE_H
#define BLITREF_VERIFY_ALIGN_TICK_CACHE_H

#include "scene/player.h"
#include "scene/pose.h"
#include "verify/align/aligner.h"
#include "verify/check/checker.h"
#include "verify/framing/thumbnail.h"

/* The first failure sticks in `status`; after it the calls below give harmless answers. */
typedef struct blitref_tick_cache {
    blitref_checker *checker; /* borrowed */
    const blitref_thumbnail_layout *layout;
    int64_t length;
    double rate;
    blitref_status status;
    blitref_error *err;

    const blitref_cause *causes; /* borrowed; their mistakes are put in */
    size_t cause_count;
    blitref_edit edit; /* that of a lone mistake of time, which needs no trial scene */
    bool edited;
    blitref_player player;
    blitref_image canvas; /* for other mistakes */

    blitref_draw_list lists[2];
    int32_t *firsts; /* the first tick of each picture, as far as `known` ticks have been listed */
    size_t picture_count, picture_capacity;
    int64_t known;

    uint8_t *thumbnails; /* `room` slots, one for a time between ticks, and `latest` */
    int64_t *held;       /* the picture in each slot, or -1 */
    int64_t room;
    double between;      /* the time in the slot after those, or NaN */
    uint8_t *latest;     /* the thumbnail of the player's frame... */
    blitref_box redrawn; /* ...but for this box */
    int64_t work;        /* pixels drawn and quads listed so far, each weighed by its cost */
} blitref_tick_cache;

/* Free the cache after a failure too. `err` receives all later failures as well. */
blitref_status blitref_tick_cache_create(blitref_tick_cache *cache, blitref_checker *checker,
                                         const blitref_thumbnail_layout *layout, blitref_error *err);
void blitref_tick_cache_free(blitref_tick_cache *cache);

/* Forgets all pictures, and draws later ones with these mistakes. */
void blitref_tick_cache_assume(blitref_tick_cache *cache, const blitref_cause *causes, size_t count);

/* Pictures are numbered from 0 in the order of time, and one that returns gets a new number. The timeline
 * goes on past its length, as its loops do. */
int64_t blitref_picture_at(blitref_tick_cache *cache, double t);

/* The last run that is known ends at the last tick that is known. */
blitref_run blitref_run_of(blitref_tick_cache *cache, int64_t picture);

/* It lasts until the next call. */
const uint8_t *blitref_picture_thumbnail(blitref_tick_cache *cache, int64_t picture);

/* At any time. The image is RGBA. */
const blitref_image *blitref_draw_time(blitref_tick_cache *cache, double t);
const uint8_t *blitref_time_thumbnail(blitref_tick_cache *cache, double t);

#endif
