/* One case of the exported set, in brief, and its JSON. */
#ifndef BLITREF_EVIDENCE_DIRECT3D_VECTORS_SKETCH_H
#define BLITREF_EVIDENCE_DIRECT3D_VECTORS_SKETCH_H

#include "formats/text/json_values.h"
#include "scene/direct3d/rules.h"

/* Palette entries: the key, its twin of the same colour, and a decoy whose colour is the key's number. */
enum { BLITREF_KEY_ENTRY = 7, BLITREF_TWIN_ENTRY = 8, BLITREF_DECOY_ENTRY = 9 };
enum { BLITREF_SHARED_RGB = 0xc83264, BLITREF_MAX_SETTINGS = 8 };

typedef struct blitref_setting {
    const char *name; /* NULL after the last */
    uint32_t value;
} blitref_setting;

typedef struct blitref_sketch {
    blitref_d3d_api api;
    blitref_rule_id rule;
    int32_t tolerance;
    bool target_alpha;
    const char *format; /* NULL: no texture */
    uint32_t texel;
    uint32_t fourth_byte; /* of every palette entry */
    bool palette_alpha, keyed;
    uint32_t key;
    uint32_t diffuse; /* 0: opaque white */
    blitref_setting states[BLITREF_MAX_SETTINGS];
    bool behind; /* a farther quad follows, which shows as colour whether depth was written */
} blitref_sketch;

/* Appends the case, with no result. A failure releases the array and leaves NULL, which later calls pass on.
 */
void blitref_sketch_add(json_t **cases, blitref_sketch s, const char *id_format, ...) BLITREF_PRINTF(3, 4);

#endif
