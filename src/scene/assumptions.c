#include "scene/assumptions.h"

#include "base/names.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
static const blitref_assumption_row core[BLITREF_CORE_ASSUMPTIONS] = {
    /* Where the default is "unknown", nothing is drawn until a reading is chosen. */
    [BLITREF_ASSUME_ALPHA_PALETTE_KEY] = {{"alpha-palette-key", {"unknown", "drop", "zero", "ignore"},
        "what a key does under an alpha palette is not known, for any index; the readings drop, zero and ignore remain; "
        "blitref-probe.exe on real Windows, then `blitref contract import`, would settle it for one driver"}},
    [BLITREF_ASSUME_ALPHA_PALETTE_MODULATE] = {{"alpha-palette-modulate", {"unknown", "texture", "vertex"},
        "whose alpha legacy MODULATE takes under an alpha palette is not known; the readings texture and vertex remain; "
        "one blended draw on real Windows, with the two alphas unequal, would settle it"}},
    [BLITREF_ASSUME_DX5_PALETTE_ALPHA] = {{"dx5-palette-alpha", {"unknown", "opaque", "alpha"},
        "DX5 has no palette alpha, and what a later runtime draws with the flag is not known; the readings opaque and "
        "alpha remain; one blended draw through IDirect3DDevice2 would settle it"}},
    [BLITREF_ASSUME_KEY_X_BITS] = {{"key-x-bits", {"unknown", "ignored", "compared"},
        "a texel differs from the key in its X bits alone; the readings ignored and compared remain; "
        "one draw of that texel on real Windows would settle it"}},
    [BLITREF_ASSUME_ALPHA_OP_DISABLED] = {{"alpha-op-disabled", {"unknown", "current", "texture"},
        "ALPHAOP DISABLE beside an active COLOROP is undefined; the readings current and texture remain; "
        "one blended draw on the driver in question would settle it"}},
    [BLITREF_ASSUME_D3D8_DOT3_ALPHA] = {{"d3d8-dot3-alpha", {"unknown", "kept", "overwritten"},
        "what DOTPRODUCT3 does to alpha on D3D8 is not known; the readings kept and overwritten remain; "
        "one blended draw on real Windows would settle it"}},
    [BLITREF_ASSUME_TEXEL_WIDENING] = {{"texel-widening", {"repeat", "round"},
        "5 and 6 bits may widen by repeating or by rounding, one step apart; an unblended draw of this texture would settle it"}},
    [BLITREF_ASSUME_KEY_FILTERING] = {{"key-filtering", {"zero"},
        "drivers disagree on a key under bilinear filtering; a capture of a keyed edge would show what one does"}},
    [BLITREF_ASSUME_DITHER] = {{"dither", {"none"},
        "the dither pattern is not known, so none is drawn; a capture of a flat colour would show one"}},
};
/* clang-format on */

const blitref_assumption_row *blitref_assumption_row_at(size_t index) {
    if (index < BLITREF_CORE_ASSUMPTIONS)
        return &core[index];
    return index < BLITREF_MAX_ASSUMPTIONS ? blitref_assumption_of_formats(index - BLITREF_CORE_ASSUMPTIONS)
                                           : NULL;
}

const blitref_assumption *blitref_assumption_at(size_t index) {
    const blitref_assumption_row *row = blitref_assumption_row_at(index);
    return row ? &row->about : NULL;
}

blitref_assumption_id blitref_assumption_named(const char *name) {
    const blitref_assumption *assumption;
    for (blitref_assumption_id id = 0; (assumption = blitref_assumption_at(id)); id++)
        if (strcmp(assumption->name, name) == 0)
            return id;
    return BLITREF_NO_ASSUMPTION;
}

blitref_status blitref_readings_choose(blitref_readings *readings, const char *name, const char *value,
                                       blitref_error *err) {
    const char *names[BLITREF_MAX_ASSUMPTIONS] = {0};
    for (size_t i = 0; blitref_assumption_at(i); i++)
        names[i] = blitref_assumption_at(i)->name;
    size_t id, reading;
    BLITREF_TRY(blitref_name_lookup(name, names, BLITREF_COUNT(names), "assumption", &id, err));
    const blitref_status status = blitref_name_lookup(value, blitref_assumption_at(id)->readings,
                                                      BLITREF_MAX_READINGS, "reading", &reading, err);
    if (status == BLITREF_OK)
        readings->chosen[id] = (uint8_t)(reading + 1);
    char known[128] = "";
    for (size_t i = 0; i < BLITREF_MAX_READINGS && blitref_assumption_at(id)->readings[i]; i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", i ? "|" : "",
                 blitref_assumption_at(id)->readings[i]);
    return blitref_locate(err, status, "%s=%s", names[id], known);
}

blitref_status blitref_readings_parse(blitref_readings *readings, const char *text, blitref_error *err) {
    const char *equals = strchr(text, '=');
    size_t reading = 0;
    const blitref_assumption *key = &core[BLITREF_ASSUME_ALPHA_PALETTE_KEY].about;
    if (!equals &&
        blitref_name_lookup(text, key->readings, BLITREF_MAX_READINGS, "", &reading, NULL) == BLITREF_OK)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "expected NAME=VALUE, such as %s=%s", key->name,
                            key->readings[reading]);
    if (!equals)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "expected NAME=VALUE, found \"%.200s\"", text);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    return blitref_readings_choose(readings, name, equals + 1, err);
}

size_t blitref_reading_index(const blitref_readings *readings, blitref_assumption_id id) {
    const size_t chosen = (size_t)id < BLITREF_COUNT(readings->chosen) ? readings->chosen[id] : 0;
    return chosen && chosen <= BLITREF_MAX_READINGS && blitref_assumption_at(id)->readings[chosen - 1]
               ? chosen - 1
               : 0;
}

const char *blitref_reading(const blitref_readings *readings, blitref_assumption_id id) {
    return blitref_assumption_at(id)->readings[blitref_reading_index(readings, id)];
}

bool blitref_reading_is(const blitref_readings *readings, blitref_assumption_id id, const char *value) {
    return strcmp(blitref_reading(readings, id), value) == 0;
}

blitref_caveat blitref_assumed(const blitref_readings *readings, blitref_assumption_id id, uint32_t element) {
    return (blitref_caveat){BLITREF_CAVEAT_ASSUMPTION, blitref_assumption_at(id)->name,
                            blitref_reading(readings, id), blitref_assumption_at(id)->text, element};
}
