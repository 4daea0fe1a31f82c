/* Direct3D's states: their names, their values, their defaults, and the APIs that have them. */
#ifndef BLITREF_SCENE_DIRECT3D_STATES_H
#define BLITREF_SCENE_DIRECT3D_STATES_H

#include "base/error.h"
#include "blitref/direct3d.h"
#include "blitref/state.h"

/* A combiner is four states: its operation, then ARG0, ARG1 and ARG2. A stage is two: colour, then alpha. */
enum { BLITREF_COMBINER_STATES = 4, BLITREF_STAGE_STATES = 2 * BLITREF_COMBINER_STATES };

typedef enum blitref_d3d_state_id {
    BLITREF_RS_ZENABLE,
    BLITREF_RS_ZWRITEENABLE,
    BLITREF_RS_ZFUNC,
    BLITREF_RS_COLORKEYENABLE,
    BLITREF_RS_COLORKEYBLENDENABLE,
    BLITREF_RS_ALPHATESTENABLE,
    BLITREF_RS_ALPHAFUNC,
    BLITREF_RS_ALPHAREF,
    BLITREF_RS_ALPHABLENDENABLE,
    BLITREF_RS_SRCBLEND,
    BLITREF_RS_DESTBLEND,
    BLITREF_RS_BLENDOP,
    BLITREF_RS_SEPARATEALPHABLENDENABLE,
    BLITREF_RS_SRCBLENDALPHA,
    BLITREF_RS_DESTBLENDALPHA,
    BLITREF_RS_BLENDOPALPHA,
    BLITREF_RS_BLENDFACTOR,
    BLITREF_RS_DITHERENABLE,
    BLITREF_RS_TEXTUREFACTOR,
    BLITREF_RS_TEXTUREMAPBLEND,
    BLITREF_RS_FIRST_STAGE,
    BLITREF_RS_COUNT = BLITREF_RS_FIRST_STAGE + 2 * BLITREF_STAGE_STATES,
} blitref_d3d_state_id;

typedef enum blitref_legacy_mode {
    BLITREF_LEGACY_OFF,
    BLITREF_LEGACY_DECAL,
    BLITREF_LEGACY_MODULATE,
    BLITREF_LEGACY_DECAL_ALPHA,
    BLITREF_LEGACY_MODULATE_ALPHA,
    BLITREF_LEGACY_DECAL_MASK,
    BLITREF_LEGACY_MODULATE_MASK,
    BLITREF_LEGACY_COPY,
    BLITREF_LEGACY_ADD,
} blitref_legacy_mode;

/* By their numbers. The last two factors are the Xbox 360's, which no state takes. */
extern const char *const blitref_factor_names[BLITREF_FACTOR_INV_CONSTANT_ALPHA + 1];
extern const char *const blitref_blend_op_names[BLITREF_OP_MAX + 1];

const char *blitref_d3d_state_name(blitref_d3d_state_id id);

/* Takes the name with or without a prefix such as D3DRS_. */
blitref_status blitref_d3d_state_find(const char *name, blitref_d3d_state_id *id, blitref_error *err);

static inline bool blitref_d3d_given(const blitref_d3d_states *states, blitref_d3d_state_id id) {
    return states->given >> id & 1;
}

/* The value that was given, or else the default. */
uint32_t blitref_d3d_get(const blitref_d3d_states *states, blitref_d3d_state_id id);
blitref_status blitref_d3d_store(blitref_d3d_states *states, blitref_d3d_state_id id, uint32_t value,
                                 blitref_error *err);

/* A value as people write it: "GREATER", "D3DCMP_GREATER", "TEXTURE|COMPLEMENT", or hex for a colour. */
blitref_status blitref_d3d_value_parse(blitref_d3d_state_id id, const char *text, uint32_t *value,
                                       blitref_error *err);

/* Whether the values of the state have names. */
bool blitref_d3d_value_names(blitref_d3d_state_id id);

/* The reverse of parsing. False for a state whose values are plain numbers. */
bool blitref_d3d_value_text(blitref_d3d_state_id id, uint32_t value, char text[48]);

/* The API has every state and value that is not at its default. */
blitref_status blitref_d3d_states_check(const blitref_d3d_states *states, blitref_d3d_api api,
                                        blitref_error *err);

#endif
