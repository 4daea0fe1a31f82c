/* Searching a timeline for the pictures that fit one frame, by their thumbnails. */
#ifndef BLITREF_VERIFY_ALIGN_NEAREST_H
#define BLITREF_VERIFY_ALIGN_NEAREST_H

#include "verify/check/observation.h"

enum { BLITREF_MISFITS_KEPT = 64 };

typedef struct blitref_picture_search {
    blitref_tick_cache *ticks;
    blitref_observation *frame;
    int64_t pictures[BLITREF_MISFITS_KEPT];
    blitref_misfit misfits[BLITREF_MISFITS_KEPT];
} blitref_picture_search;

/* For a new frame, or a new allowance. */
void blitref_search_forget(blitref_picture_search *search);

blitref_misfit blitref_search_misfit(blitref_picture_search *search, int64_t picture);

/* From picture to neighbouring picture, for as long as that fits better. */
int64_t blitref_search_downhill(blitref_picture_search *search, int64_t from);

/* The best of `best` and the pictures that the cache has room for around `centre`. */
int64_t blitref_search_around(blitref_picture_search *search, int64_t centre, int64_t best);

/* The same for all of a timeline that is longer than that. It draws up to BLITREF_SEARCH_DRAWS pictures. */
enum { BLITREF_SEARCH_DRAWS = 3072 };
int64_t blitref_search_everywhere(blitref_picture_search *search, int64_t best);

/* The neighbours of `best` that fit as well: the first picture and the last. */
blitref_run blitref_search_neighbours(blitref_picture_search *search, int64_t best);

/* Adds to `runs` those of the other pictures around `neighbours` that fit as well as `best`. */
void blitref_search_twins(blitref_picture_search *search, int64_t best, blitref_run neighbours,
                          blitref_run runs[BLITREF_MAX_RUNS], size_t *count);

/* The time near `t` that fits best, to 1/`finest` of a tick. Nothing finer than an eighth is tried unless
 * that helps, or `insist` is set. */
double blitref_search_between_ticks(blitref_picture_search *search, double t, int32_t finest, bool insist);

#endif
