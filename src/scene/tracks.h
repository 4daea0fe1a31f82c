/* An element's keys, sorted into tracks: runs of keys that set the same fields. */
#ifndef BLITREF_SCENE_TRACKS_H
#define BLITREF_SCENE_TRACKS_H

#include "scene/keys.h"

typedef struct blitref_track {
    const blitref_key *keys;
    size_t count;
} blitref_track;

typedef struct blitref_tracks {
    uint32_t fields; /* that some key sets */
    size_t count;    /* 0 where all the keys are one track */
    blitref_track *items;
    blitref_key *sorted; /* holds the keys of all `items` */
} blitref_tracks;

/* Two keys set the same fields, or none in common. */
blitref_status blitref_tracks_check(const blitref_key *keys, size_t count, blitref_error *err);

/* Also completes each of `keys`: a field that it does not set gets its value at that time, or else the one
 * in `unset`. Release the tracks after a failure too. */
blitref_status blitref_tracks_create(blitref_key *keys, size_t count, const blitref_key *unset,
                                     blitref_tracks *tracks, blitref_error *err);
void blitref_tracks_free(const blitref_tracks *tracks);

/* The track that sets that field, among all the keys of the element. It is empty if none does. */
blitref_track blitref_track_of(const blitref_tracks *tracks, blitref_track all, uint32_t field);

/* For a `count` above 0. */
blitref_key blitref_tracks_at(const blitref_tracks *tracks, double t, const blitref_way *way);

#endif
