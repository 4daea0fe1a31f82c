/* The Direct3D 5 to 9 texel pipeline: raw texels, states in Direct3D's own terms, and the rules that turn
 * them into the renderer's state. A scene that names an API follows those rules. A draw that reaches a rule
 * with no known result is left out and gets a BLITREF_CAVEAT_UNKNOWN, until a reading is assumed. */
#ifndef BLITREF_DIRECT3D_H
#define BLITREF_DIRECT3D_H

#include "picture.h"

typedef enum blitref_d3d_api {
    BLITREF_D3D_NONE,
    BLITREF_DX5, /* IDirect3DDevice2 */
    BLITREF_DX6, /* IDirect3DDevice3 */
    BLITREF_DX7, /* IDirect3DDevice7 */
    BLITREF_D3D8,
    BLITREF_D3D9,
    BLITREF_D3D_API_COUNT,
} blitref_d3d_api;

/* "dx5", "dx6", "dx7", "d3d8" or "d3d9"; NULL for any other value. */
BLITREF_API const char *blitref_d3d_api_name(blitref_d3d_api api);

/* R8G8B8, A8R8G8B8, X8R8G8B8, R5G6B5, X1R5G5B5, A1R5G5B5, A4R4G4B4, X4R4G4B4, A8P8, P8, P4, P2 or P1. */
BLITREF_API blitref_status blitref_texel_format_from_name(const char *name, blitref_texel_format *format,
                                                          blitref_error *err);
/* NULL for a format that is none of those. */
BLITREF_API const char *blitref_texel_format_name(const blitref_texel_format *format);

/* PALETTEENTRYs: `a` is the fourth byte, which need not be alpha. */
typedef struct blitref_palette {
    blitref_color entries[256];
    int32_t size;
} blitref_palette;

/* A locked surface. Texels are little-endian; of those narrower than a byte, the leftmost is highest. */
typedef struct blitref_texels {
    const uint8_t *bytes;
    int32_t width, height;
    size_t pitch; /* bytes from a row to the next; 0: packed */
    blitref_texel_format format;
    const blitref_color *palette; /* as in blitref_palette */
    int32_t palette_size;
    bool palette_alpha; /* the fourth byte is alpha: DDPCAPS_ALPHA, or from D3D8 on ALPHAPALETTE */
} blitref_texels;

/* Expands the texels and keeps their raw values, for keys. Release the picture with blitref_picture_free. */
BLITREF_API blitref_status blitref_picture_from_texels(const blitref_texels *texels, blitref_picture *picture,
                                                       blitref_error *err);

enum { BLITREF_D3D_MAX_STATES = 48 };

/* Render and stage states. All zeros: each is at the API's default. Fill it with blitref_d3d_set. */
typedef struct blitref_d3d_states {
    uint64_t given;
    uint32_t values[BLITREF_D3D_MAX_STATES];
} blitref_d3d_states;

/* `name` is Direct3D's, such as "ALPHAFUNC", with "S0_" or "S1_" before a stage state. `value` is
 * Direct3D's number. Whether the API has the state is checked when the element is added. */
BLITREF_API blitref_status blitref_d3d_set(blitref_d3d_states *states, const char *name, uint32_t value,
                                           blitref_error *err);

typedef enum blitref_d3d_status {
    BLITREF_D3D_NATIVE_TESTED, /* expected by a conformance test that is run on real Windows */
    BLITREF_D3D_DOCUMENTED,
    BLITREF_D3D_VENDOR_NOTE,
    BLITREF_D3D_DISAGREE, /* drivers or wrappers are known to differ */
    BLITREF_D3D_UNKNOWN,
} blitref_d3d_status;

/* "native-tested", "documented", "vendor note", "implementations disagree" or "unknown". */
BLITREF_API const char *blitref_d3d_status_name(blitref_d3d_status status);

/* One row of the contract. */
typedef struct blitref_d3d_rule {
    const char *name;
    const char *apis;
    const char *subject; /* the case */
    const char *result;  /* NULL if it is unknown: such a cell has no expected value */
    blitref_d3d_status status;
    const char *source;     /* may be NULL */
    const char *limit;      /* what the evidence does not show; may be NULL */
    const char *assumption; /* the one that chooses a reading (blitref/assume.h); may be NULL */
} blitref_d3d_rule;

/* Every rule, in the order of the pipeline: NULL once `index` is past the last. */
BLITREF_API const blitref_d3d_rule *blitref_d3d_rule_at(size_t index);

/* What a probe's receipt showed of one driver (blitref/contract.h). All zeros: nothing. */
typedef struct blitref_d3d_contract {
    uint8_t alpha_palette_key[BLITREF_D3D_API_COUNT]; /* 0, or the index of that assumption's reading */
    char bound[320];                                  /* the one driver that it holds for, in words */
} blitref_d3d_contract;

typedef enum blitref_d3d_step {
    BLITREF_D3D_TEXEL,
    BLITREF_D3D_KEY,
    BLITREF_D3D_STAGES,
    BLITREF_D3D_ALPHA_TEST,
    BLITREF_D3D_DEPTH,
    BLITREF_D3D_BLEND,
    BLITREF_D3D_STEP_COUNT,
} blitref_d3d_step;

#endif
