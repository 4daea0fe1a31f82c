/* Writing what a search found into the scene document that it started from. The document is edited, not made
 * again, so that a rough scene keeps its groups, its keys and its text. */
#ifndef BLITREF_VERIFY_LOCATE_AMEND_H
#define BLITREF_VERIFY_LOCATE_AMEND_H

#include "base/array.h"
#include "verify/locate/locate.h"
#include "verify/locate/search.h"

/* amend.c. `document` is what search->scene was read from. With `rough`, the corrections go into `result`,
 * and the sprites that it had itself stay. */
blitref_status blitref_amend_document(blitref_sprite_search *search, double t, const json_t *rough,
                                      json_t *document, blitref_location *result, blitref_error *err);

/* How an element's own fields have to change. */
typedef struct blitref_pose_change {
    double shift[2], scale[2]; /* added, and a factor */
    blitref_color from, to;    /* what it is drawn with, through its parents */
} blitref_pose_change;

/* amend_keys.c. Changes every key alike, and appends the names of the fields that changed. False without
 * memory. */
bool blitref_amend_keys(json_t *element, const blitref_pose_change *change, blitref_buffer *fields);

/* doubts.c. What the pixels cannot decide about the instance at `depth`, as the "caveats" of an element. NULL
 * without memory. */
json_t *blitref_instance_doubts(blitref_sprite_search *search, size_t depth);

#endif
