/* The features that have fingerprints: how to tell that an element uses one, and how to draw it. */
#ifndef BLITREF_EVIDENCE_RECEIPT_FEATURES_H
#define BLITREF_EVIDENCE_RECEIPT_FEATURES_H

#include "base/error.h"
#include "blitref/receipt.h"

#include <jansson.h>

/* An element, with what else decides how it is drawn. */
typedef struct blitref_usage {
    blitref_scene_desc scene;
    const blitref_element_desc *element;
    const blitref_sprite_desc *sprite; /* NULL for a fill or a group */
    blitref_pose low, high;            /* the least and the greatest of each field over its keys */
    bool is_text, is_panel;
} blitref_usage;

/* The fixed drawing, before a feature changes it: an opaque sprite, 1:1 and at rest, over another. */
typedef struct blitref_specimen {
    blitref_scene_desc scene;
    blitref_sprite_desc sprite;
    bool translucent;       /* the sprite's texels have every alpha */
    bool nested;            /* the element lies in a group with the same keys... */
    blitref_clock clock;    /* ...and with this clock */
    bool followed;          /* a second element follows it */
    const int32_t *margins; /* NULL, or it is a panel */
    blitref_text_desc text; /* with a string it is a text, in a font of the two sprites */
    blitref_element_desc element;
    blitref_key keys[3];
    blitref_d3d_states states;
    blitref_color bits; /* of the canvas, which a scene cannot declare */
} blitref_specimen;

/* Most features behave in two ways, and each way has its own fingerprint: NAME, and NAME with a suffix. */
typedef enum blitref_variant { BLITREF_ONE_WAY, BLITREF_OR_ROUND, BLITREF_OR_NEAREST } blitref_variant;

typedef struct blitref_feature {
    const char *name;
    bool (*is_used)(const blitref_usage *usage);
    void (*show)(blitref_specimen *specimen, int32_t case_number);
    blitref_variant variant;
    int32_t cases; /* drawings in the hash; 0: one */
} blitref_feature;

/* Each ends with {0}. A change to a drawing makes every receipt that names its
 * feature stale. */
extern const blitref_feature blitref_pose_features[], blitref_pixel_features[], blitref_draw_features[];

/* fingerprint.c. Adds to the object `names` a null for each feature that the scene uses. */
blitref_status blitref_features_used(const blitref_scene *scene, json_t *names, blitref_error *err);

/* The start of the name of an assumption's fingerprint, which follows its default reading. */
#define BLITREF_ASSUMPTION_FEATURE "assume/"

#endif
