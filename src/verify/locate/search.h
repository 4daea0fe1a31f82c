/* The search for sprites in a screenshot. It goes in rounds: places are proposed from what is still wrong,
 * each is drawn and fitted, and one that the pixels support is kept. What is then right uncovers the rest. */
#ifndef BLITREF_VERIFY_LOCATE_SEARCH_H
#define BLITREF_VERIFY_LOCATE_SEARCH_H

#include "verify/locate/composite.h"

#include <jansson.h>

/* Later stages try more, and are run only when the earlier ones find nothing. */
typedef enum blitref_search_stage {
    BLITREF_SEARCH_PLAIN,    /* at the scales that are in use, over the whole screen, and beside itself */
    BLITREF_SEARCH_MIRRORED, /* and at round scales */
    BLITREF_SEARCH_HIDDEN,   /* by finer detail, for a sprite of which little shows */
    BLITREF_SEARCH_ANY_SCALE,
    BLITREF_SEARCH_REGIONS, /* laid over each wrong region, for a sprite too smooth or too faint to match */
    BLITREF_SEARCH_STAGES,
} blitref_search_stage;

typedef struct blitref_sprite_search {
    const blitref_scene *scene; /* the sprites, and the elements of a rough scene */
    const bool *wanted;         /* by sprite id: a scene file can name it */
    uint32_t sprite_count;
    blitref_sprite_points *points; /* by sprite id, less 1 */
    blitref_composite composite;
    blitref_remainder remainder;
    /* For each stage, the wrong pixels of each tile when it last ran, and how many scales were in use. */
    uint32_t *tiles_seen[BLITREF_SEARCH_STAGES];
    int32_t scales_seen[BLITREF_SEARCH_STAGES];
    json_t *rejected; /* a set of the matches that failed, each with the cost of its box then */
    int32_t threads;
    int64_t scan_work;
    bool cut_short;
} blitref_sprite_search;

/* search.c. Starts from the scene's own draws at `t`, and leaves the answer in the composite. */
blitref_status blitref_search_sprites(blitref_sprite_search *search, double t,
                                      const blitref_progress *progress, blitref_error *err);
void blitref_sprite_search_free(blitref_sprite_search *search);

/* Whether the composite has drawn as much as one search may. */
bool blitref_search_exhausted(blitref_sprite_search *search);

/* propose.c */
typedef struct blitref_proposals {
    blitref_match *items; /* the likeliest first; the caller frees them */
    size_t count, capacity;
} blitref_proposals;

blitref_status blitref_propose_matches(blitref_sprite_search *search, blitref_search_stage stage,
                                       blitref_proposals *proposals, blitref_error *err);

/* The best match of an instance's sprite near where it is, at its own scale. False if there is none. */
bool blitref_propose_nearby(const blitref_sprite_search *search, const blitref_instance *instance,
                            blitref_sprite_extent *extent);

/* improve.c. Fits the match, and adds it to the composite if it is promising. */
bool blitref_try_match(blitref_sprite_search *search, const blitref_match *match);
/* Moves each of the rough scene's draws to where it fits. */
void blitref_correct_positions(blitref_sprite_search *search);
/* Fits each instance again whose surroundings changed, and drops those that lack support. */
void blitref_improve_instances(blitref_sprite_search *search, bool finally);

/* bars.c. Adds a plain bar that is not yet reproduced, and says whether there was one. */
bool blitref_fit_bars(blitref_sprite_search *search);

/* whole.c: what belongs to the whole picture. Each says whether it changed anything. */
bool blitref_fit_background(blitref_composite *composite, bool declared);
bool blitref_fit_arithmetic(blitref_composite *composite);
bool blitref_fit_order(blitref_composite *composite, const blitref_remainder *remainder);

#endif
