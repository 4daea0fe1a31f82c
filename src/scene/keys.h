/* The pose between keys. */
#ifndef BLITREF_SCENE_KEYS_H
#define BLITREF_SCENE_KEYS_H

#include "blitref/scene.h"

/* Maps the share of the time between two keys, from 0 up to 1, to the share of the way. */
typedef double (*blitref_law)(double share);

enum { BLITREF_KEY_FIELDS = 12 };
_Static_assert(BLITREF_FIELDS_ALL == (1 << BLITREF_KEY_FIELDS) - 1, "each field of a key is one bit");

static inline uint32_t blitref_key_fields(const blitref_key *key) {
    return key->fields ? key->fields : BLITREF_FIELDS_POSE;
}

/* What an element with that sprite and that size has where no key says otherwise. */
blitref_key blitref_key_default(uint32_t sprite, const double size[2]);

/* How the way from key to key goes. All zeros: as each key's curve says. */
typedef struct blitref_way {
    blitref_law law;       /* replaces the curves */
    double period;         /* above 0: outside the keys, the last leads to the first of the next period */
    bool floats;           /* BLITREF_INTERPOLATE_FLOAT */
    uint8_t held_channels; /* these two as in blitref_game_motion */
    bool shortest_turn;
} blitref_way;

/* For the keys of one track. */
blitref_key blitref_key_at(const blitref_key *keys, size_t count, double t, const blitref_way *way);

/* The red, green, blue and alpha of that key before they are rounded down. A channel that is not on its way
 * between two values is NAN. */
void blitref_key_exact_color(const blitref_key *keys, size_t count, double t, const blitref_way *way,
                             double exact[4]);

bool blitref_pose_equal(const blitref_pose *a, const blitref_pose *b);

/* A pose as numbers: alpha, x, y, scale x, scale y, rotate, red, green and blue. */
enum { BLITREF_POSE_FIELDS = 9 };
double blitref_pose_field(const blitref_pose *pose, size_t field);
bool blitref_key_sets(const blitref_key *key, size_t field);
bool blitref_keys_change(const blitref_element_desc *element, size_t field);

#endif
