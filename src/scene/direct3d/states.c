#include "scene/direct3d/states.h"

#include "base/names.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert((int)BLITREF_RS_COUNT <= (int)BLITREF_D3D_MAX_STATES, "blitref_d3d_states is full");

typedef enum kind {
    NUMBER,
    COLOR,
    COMPARE,
    SOURCE,
    DESTINATION,
    BLEND_OP,
    LEGACY,
    COLOR_OP,
    ALPHA_OP,
    ARG
} kind;

/* clang-format off */
static const char *const compares[] = {
    NULL, "NEVER", "LESS", "EQUAL", "LESSEQUAL", "GREATER", "NOTEQUAL", "GREATEREQUAL", "ALWAYS"};
const char *const blitref_factor_names[] = {
    NULL, "ZERO", "ONE", "SRCCOLOR", "INVSRCCOLOR", "SRCALPHA", "INVSRCALPHA", "DESTALPHA", "INVDESTALPHA",
    "DESTCOLOR", "INVDESTCOLOR", "SRCALPHASAT", "BOTHSRCALPHA", "BOTHINVSRCALPHA", "BLENDFACTOR", "INVBLENDFACTOR",
    "BLENDFACTORALPHA", "INVBLENDFACTORALPHA"};
const char *const blitref_blend_op_names[] = {NULL, "ADD", "SUBTRACT", "REVSUBTRACT", "MIN", "MAX"};
static const char *const legacy_modes[] = {
    "OFF", "DECAL", "MODULATE", "DECALALPHA", "MODULATEALPHA", "DECALMASK", "MODULATEMASK", "COPY", "ADD"};
static const char *const stage_ops[] = {
    NULL, "DISABLE", "SELECTARG1", "SELECTARG2", "MODULATE", "MODULATE2X", "MODULATE4X", "ADD", "ADDSIGNED",
    "ADDSIGNED2X", "SUBTRACT", "ADDSMOOTH", "BLENDDIFFUSEALPHA", "BLENDTEXTUREALPHA", "BLENDFACTORALPHA",
    "BLENDTEXTUREALPHAPM", "BLENDCURRENTALPHA", NULL, "MODULATEALPHA_ADDCOLOR", "MODULATECOLOR_ADDALPHA",
    "MODULATEINVALPHA_ADDCOLOR", "MODULATEINVCOLOR_ADDALPHA", NULL, NULL, "DOTPRODUCT3", "MULTIPLYADD", "LERP"};
static const char *const args[] = {
    "DIFFUSE", "CURRENT", "TEXTURE", "TFACTOR", "SPECULAR",
    [BLITREF_ARG_COMPLEMENT] = "COMPLEMENT", [BLITREF_ARG_ALPHA_REPLICATE] = "ALPHAREPLICATE"};

#define NAMES(array) {array, BLITREF_COUNT(array)}
#define FACTORS {blitref_factor_names, BLITREF_FACTOR_INV_CONSTANT + 1}
static const struct {
    const char *const *names;
    size_t count;
} values[] = {
    [COMPARE] = NAMES(compares), [SOURCE] = FACTORS, [DESTINATION] = FACTORS,
    [BLEND_OP] = NAMES(blitref_blend_op_names), [LEGACY] = NAMES(legacy_modes), [COLOR_OP] = NAMES(stage_ops),
    [ALPHA_OP] = NAMES(stage_ops), [ARG] = NAMES(args),
};

#define COMBINER(prefix, kind, op)                                           \
    {prefix "OP", kind, op, BLITREF_DX6, BLITREF_D3D9},                      \
    {prefix "ARG0", ARG, BLITREF_ARG_CURRENT, BLITREF_D3D8, BLITREF_D3D9},   \
    {prefix "ARG1", ARG, BLITREF_ARG_TEXTURE, BLITREF_DX6, BLITREF_D3D9},    \
    {prefix "ARG2", ARG, BLITREF_ARG_CURRENT, BLITREF_DX6, BLITREF_D3D9}

/* In the order of blitref_d3d_state_id. */
static const struct {
    const char *name;
    kind kind;
    uint32_t initial;
    blitref_d3d_api first, last;
} table[BLITREF_RS_COUNT] = {
    {"ZENABLE", NUMBER, 0, BLITREF_DX5, BLITREF_D3D9},
    {"ZWRITEENABLE", NUMBER, 1, BLITREF_DX5, BLITREF_D3D9},
    {"ZFUNC", COMPARE, BLITREF_COMPARE_LESS_EQUAL, BLITREF_DX5, BLITREF_D3D9},
    {"COLORKEYENABLE", NUMBER, 0, BLITREF_DX5, BLITREF_DX7},
    {"COLORKEYBLENDENABLE", NUMBER, 0, BLITREF_DX7, BLITREF_DX7},
    {"ALPHATESTENABLE", NUMBER, 0, BLITREF_DX5, BLITREF_D3D9},
    {"ALPHAFUNC", COMPARE, BLITREF_COMPARE_ALWAYS, BLITREF_DX5, BLITREF_D3D9},
    {"ALPHAREF", NUMBER, 0, BLITREF_DX5, BLITREF_D3D9},
    {"ALPHABLENDENABLE", NUMBER, 0, BLITREF_DX5, BLITREF_D3D9},
    {"SRCBLEND", SOURCE, BLITREF_FACTOR_ONE, BLITREF_DX5, BLITREF_D3D9},
    {"DESTBLEND", DESTINATION, BLITREF_FACTOR_ZERO, BLITREF_DX5, BLITREF_D3D9},
    {"BLENDOP", BLEND_OP, BLITREF_OP_ADD, BLITREF_D3D8, BLITREF_D3D9},
    {"SEPARATEALPHABLENDENABLE", NUMBER, 0, BLITREF_D3D9, BLITREF_D3D9},
    {"SRCBLENDALPHA", SOURCE, BLITREF_FACTOR_ONE, BLITREF_D3D9, BLITREF_D3D9},
    {"DESTBLENDALPHA", DESTINATION, BLITREF_FACTOR_ZERO, BLITREF_D3D9, BLITREF_D3D9},
    {"BLENDOPALPHA", BLEND_OP, BLITREF_OP_ADD, BLITREF_D3D9, BLITREF_D3D9},
    {"BLENDFACTOR", COLOR, 0xffffffff, BLITREF_D3D9, BLITREF_D3D9},
    {"DITHERENABLE", NUMBER, 0, BLITREF_DX5, BLITREF_D3D9},
    {"TEXTUREFACTOR", COLOR, 0xffffffff, BLITREF_DX6, BLITREF_D3D9},
    {"TEXTUREMAPBLEND", LEGACY, BLITREF_LEGACY_OFF, BLITREF_DX5, BLITREF_DX6},
    COMBINER("S0_COLOR", COLOR_OP, BLITREF_STAGE_MODULATE),
    COMBINER("S0_ALPHA", ALPHA_OP, BLITREF_STAGE_SELECT_ARG1),
    COMBINER("S1_COLOR", COLOR_OP, BLITREF_STAGE_DISABLE),
    COMBINER("S1_ALPHA", ALPHA_OP, BLITREF_STAGE_DISABLE),
};
/* clang-format on */

enum { ARG_MODIFIERS = BLITREF_ARG_COMPLEMENT | BLITREF_ARG_ALPHA_REPLICATE };

static const char *without_prefix(const char *name) {
    const char *underscore = strchr(name, '_');
    return strncmp(name, "D3D", 3) == 0 && underscore ? underscore + 1 : name;
}

const char *blitref_d3d_state_name(blitref_d3d_state_id id) {
    return table[id].name;
}

blitref_status blitref_d3d_state_find(const char *name, blitref_d3d_state_id *id, blitref_error *err) {
    const char *names[BLITREF_RS_COUNT];
    for (size_t i = 0; i < BLITREF_RS_COUNT; i++)
        names[i] = table[i].name;
    size_t index = 0;
    BLITREF_TRY(blitref_name_lookup(without_prefix(name), names, BLITREF_RS_COUNT, "state", &index, err));
    *id = (blitref_d3d_state_id)index;
    return BLITREF_OK;
}

uint32_t blitref_d3d_get(const blitref_d3d_states *states, blitref_d3d_state_id id) {
    return blitref_d3d_given(states, id) ? states->values[id] : table[id].initial;
}

static blitref_status check_value(kind of, uint32_t value, blitref_error *err) {
    const uint32_t named = of == ARG ? value & ~(uint32_t)ARG_MODIFIERS : value;
    if (values[of].names && (named >= values[of].count || !values[of].names[named]))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%" PRIu32 " is not a value that blitref draws",
                            value);
    if (of == DESTINATION &&
        (value == BLITREF_FACTOR_BOTH_SRC_ALPHA || value == BLITREF_FACTOR_BOTH_INV_SRC_ALPHA))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s is only a source factor",
                            blitref_factor_names[value]);
    if (of == ALPHA_OP && value >= BLITREF_STAGE_MODULATE_ALPHA_ADD_COLOR &&
        value <= BLITREF_STAGE_MODULATE_INV_COLOR_ADD_ALPHA)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s is only a colour operation", stage_ops[value]);
    return BLITREF_OK;
}

blitref_status blitref_d3d_store(blitref_d3d_states *states, blitref_d3d_state_id id, uint32_t value,
                                 blitref_error *err) {
    BLITREF_TRY(check_value(table[id].kind, value, err));
    states->given |= (uint64_t)1 << id;
    states->values[id] = value;
    return BLITREF_OK;
}

blitref_status blitref_d3d_set(blitref_d3d_states *states, const char *name, uint32_t value,
                               blitref_error *err) {
    blitref_d3d_state_id id;
    BLITREF_TRY(blitref_d3d_state_find(name, &id, err));
    const blitref_status status = blitref_d3d_store(states, id, value, err);
    return blitref_locate(err, status, "%s", table[id].name);
}

static blitref_status parse_names(kind of, const char *text, uint32_t *value, blitref_error *err) {
    *value = 0;
    bool have_source = false;
    do {
        text += strspn(text, " |");
        const size_t length = strcspn(text, " |");
        char word[48];
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        size_t index = 0;
        BLITREF_TRY(blitref_name_lookup(without_prefix(word), values[of].names, values[of].count, "value",
                                        &index, err));
        const bool modifier = of == ARG && index & ARG_MODIFIERS;
        if (have_source && !modifier)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s cannot be joined to another value", word);
        have_source |= !modifier;
        *value |= (uint32_t)index;
        text += length;
    } while (*text);
    return BLITREF_OK;
}

blitref_status blitref_d3d_value_parse(blitref_d3d_state_id id, const char *text, uint32_t *value,
                                       blitref_error *err) {
    const kind of = table[id].kind;
    const bool marked_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    if ((marked_hex || (of == COLOR && strlen(text) == 8)) && blitref_parse_hex(text, value))
        return BLITREF_OK;
    if (values[of].names)
        return parse_names(of, text, value, err);
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "expected %s, found \"%.60s\"",
                        of == COLOR ? "a colour as \"0xAARRGGBB\"" : "a number, true or false", text);
}

bool blitref_d3d_value_names(blitref_d3d_state_id id) {
    return values[table[id].kind].names != NULL;
}

bool blitref_d3d_value_text(blitref_d3d_state_id id, uint32_t value, char text[48]) {
    const kind of = table[id].kind;
    if (of == COLOR)
        snprintf(text, 48, "%08" PRIx32, value);
    else if (of == ARG)
        snprintf(text, 48, "%s%s%s", args[value & ~(uint32_t)ARG_MODIFIERS],
                 value & BLITREF_ARG_COMPLEMENT ? "|COMPLEMENT" : "",
                 value & BLITREF_ARG_ALPHA_REPLICATE ? "|ALPHAREPLICATE" : "");
    else if (of != NUMBER)
        snprintf(text, 48, "%s", values[of].names[value]);
    return of != NUMBER;
}

static blitref_d3d_api first_api_of_value(kind of, uint32_t value) {
    if ((of == SOURCE || of == DESTINATION) && value >= BLITREF_FACTOR_CONSTANT)
        return BLITREF_D3D9;
    if ((of == COLOR_OP || of == ALPHA_OP) && value >= BLITREF_STAGE_MULTIPLY_ADD)
        return BLITREF_D3D8;
    return BLITREF_DX5;
}

static blitref_status check_state(blitref_d3d_state_id id, uint32_t value, blitref_d3d_api api,
                                  blitref_error *err) {
    BLITREF_TRY(check_value(table[id].kind, value, err));
    if (api < table[id].first || api > table[id].last)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s has no such state; it %s %s",
                            blitref_d3d_api_name(api), api < table[id].first ? "came with" : "ended with",
                            blitref_d3d_api_name(api < table[id].first ? table[id].first : table[id].last));
    const blitref_d3d_api first = first_api_of_value(table[id].kind, value);
    if (api < first)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s has no %s; it came with %s",
                            blitref_d3d_api_name(api), values[table[id].kind].names[value],
                            blitref_d3d_api_name(first));
    if (id == BLITREF_RS_COLORKEYBLENDENABLE)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "blitref does not draw it (`blitref contract key-blend`)");
    return BLITREF_OK;
}

blitref_status blitref_d3d_states_check(const blitref_d3d_states *states, blitref_d3d_api api,
                                        blitref_error *err) {
    for (blitref_d3d_state_id id = 0; id < BLITREF_RS_COUNT; id++) {
        const uint32_t value = blitref_d3d_get(states, id);
        const blitref_status status =
            value == table[id].initial ? BLITREF_OK : check_state(id, value, api, err);
        BLITREF_TRY(blitref_locate(err, status, "%s", table[id].name));
    }
    return BLITREF_OK;
}
