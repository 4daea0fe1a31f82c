/* What the Windows probe draws. The probe and the reader of its receipts both compile this file, so it needs
 * no library. Any change to it needs a new BLITREF_MATRIX_VERSION.
 *
 * A sheet is one texture format. Each sweep of a sheet is a fresh texture of three texels, with one pair of
 * alphas. Each texel is drawn under every setting of the states, and that is one cell. */
#ifndef BLITREF_EVIDENCE_DIRECT3D_PROBE_MATRIX_H
#define BLITREF_EVIDENCE_DIRECT3D_PROBE_MATRIX_H

#include <stdbool.h>
#include <stdint.h>

enum {
    BLITREF_MATRIX_VERSION = 1,
    BLITREF_MATRIX_KEY_INDEX = 7,
    BLITREF_MATRIX_TEXELS = 3, /* the key; its twin, of the same RGB; the decoy, whose RGB is the number 7 */
    BLITREF_MATRIX_SETTINGS = 64,    /* the second half has the key on, and so is not drawn by D3D9 */
    BLITREF_MATRIX_TEST_BITS = 0x18, /* of a setting: alpha test off, ALWAYS, GREATER 0, GREATER 127 */
    BLITREF_MATRIX_RGB = 0xff00ff,
    BLITREF_MATRIX_BACKGROUND = 0x00ff00, /* far from the texels in every channel */
    BLITREF_MATRIX_CONTROL_RGB = 0xff0000,
    BLITREF_MATRIX_OCCLUDER_RGB = 0xffffff, /* no cell can have this colour of its own */
};

/* Untextured cells beside every sweep, which show that the occlusion draw tells written depth from none. */
enum {
    BLITREF_CONTROL_NOT_DRAWN,
    BLITREF_CONTROL_NO_DEPTH,
    BLITREF_CONTROL_DEPTH,
    BLITREF_MATRIX_CONTROLS,
};

typedef enum blitref_sheet_id {
    BLITREF_SHEET_A8R8G8B8,
    BLITREF_SHEET_A4R4G4B4,
    BLITREF_SHEET_A1R5G5B5,
    BLITREF_SHEET_ORDINARY_PALETTE,
    BLITREF_SHEET_ALPHA_PALETTE,
    BLITREF_SHEET_A8P8,
    BLITREF_SHEET_COUNT,
} blitref_sheet_id;

typedef struct blitref_sheet {
    const char *name, *format;
    uint32_t bytes;                    /* of a texel */
    uint32_t alpha_shift, shared_bits; /* a true-colour texel is alpha << alpha_shift | shared_bits */
    uint32_t alpha_count;
    uint8_t alphas[6]; /* as stored, in ascending order */
    bool indexed;
} blitref_sheet;

static inline blitref_sheet blitref_matrix_sheet(blitref_sheet_id id) {
    static const blitref_sheet sheets[BLITREF_SHEET_COUNT] = {
        {"A8R8G8B8", "A8R8G8B8", 4, 24, 0xff00ff, 6, {0, 1, 64, 127, 128, 255}, false},
        {"A4R4G4B4", "A4R4G4B4", 2, 12, 0x0f0f, 6, {0, 1, 4, 7, 8, 15}, false},
        {"A1R5G5B5", "A1R5G5B5", 2, 15, 0x7c1f, 2, {0, 1}, false},
        {"ordinary palette", "P8", 1, 0, 0, 6, {0, 1, 64, 127, 128, 255}, true},
        {"alpha palette", "P8", 1, 0, 0, 6, {0, 1, 64, 127, 128, 255}, true},
        {"A8P8", "A8P8", 2, 0, 0, 6, {0, 1, 64, 127, 128, 255}, true},
    };
    return sheets[id];
}

typedef struct blitref_sweep {
    uint32_t texels[BLITREF_MATRIX_TEXELS];  /* raw; the first is the key */
    uint32_t entries[BLITREF_MATRIX_TEXELS]; /* palette entries 7, 8 and 9; the fourth byte is on top */
} blitref_sweep;

static inline uint32_t blitref_matrix_sweep_count(blitref_sheet_id id) {
    return blitref_matrix_sheet(id).alpha_count * blitref_matrix_sheet(id).alpha_count;
}

/* A D3D9 palette has no flag that makes it ordinary: there, that means a fourth byte of 255. `alpha_cap`
 * says that the device takes other values, and then A8P8's palette gets an alpha that must lose. */
static inline blitref_sweep blitref_matrix_sweep(blitref_sheet_id id, uint32_t number, bool d3d9,
                                                 bool alpha_cap) {
    const blitref_sheet sheet = blitref_matrix_sheet(id);
    const uint32_t alphas[] = {sheet.alphas[number / sheet.alpha_count],
                               sheet.alphas[number % sheet.alpha_count], sheet.alphas[sheet.alpha_count - 1]};
    blitref_sweep sweep = {{0}, {0}};
    for (uint32_t i = 0; i < BLITREF_MATRIX_TEXELS; i++) {
        const bool decoy = i == 2;
        if (!sheet.indexed) {
            sweep.texels[i] =
                alphas[i] << sheet.alpha_shift | (decoy ? BLITREF_MATRIX_KEY_INDEX : sheet.shared_bits);
            continue;
        }
        uint32_t fourth = d3d9 && id == BLITREF_SHEET_ORDINARY_PALETTE ? 255 : alphas[i];
        sweep.texels[i] = BLITREF_MATRIX_KEY_INDEX + i;
        if (id == BLITREF_SHEET_A8P8) {
            sweep.texels[i] |= alphas[i] << 8;
            fourth = alpha_cap ? 192 : 255;
        }
        sweep.entries[i] = fourth << 24 | (decoy ? BLITREF_MATRIX_KEY_INDEX : BLITREF_MATRIX_RGB);
    }
    return sweep;
}

/* The states that a cell sets and reads back. The first seven vary. */
enum { BLITREF_MATRIX_STATES = 17 };

typedef struct blitref_matrix_state {
    const char *name;
    int32_t stage; /* -1: a render state */
    uint32_t number, value;
} blitref_matrix_state;

static inline blitref_matrix_state blitref_matrix_setting(uint32_t setting, uint32_t which) {
    const uint32_t test = (setting & BLITREF_MATRIX_TEST_BITS) >> 3;
    const blitref_matrix_state states[BLITREF_MATRIX_STATES] = {
        {"COLORKEYENABLE", -1, 41, setting >> 5},
        {"ALPHATESTENABLE", -1, 15, test != 0},
        {"ALPHAFUNC", -1, 25, test < 2 ? 8 : 5},
        {"ALPHAREF", -1, 24, test == 3 ? 127 : 0},
        {"S0_ALPHAOP", 0, 4, setting & 4 ? 3 : 2}, /* the vertex's 255, or the texture's */
        {"ALPHABLENDENABLE", -1, 27, setting >> 1 & 1},
        {"ZWRITEENABLE", -1, 14, setting & 1},
        {"ZENABLE", -1, 7, 1},
        {"ZFUNC", -1, 23, 4},
        {"SRCBLEND", -1, 19, 5},
        {"DESTBLEND", -1, 20, 6},
        {"DITHERENABLE", -1, 26, 0},
        {"S0_COLOROP", 0, 1, 2},
        {"S0_COLORARG1", 0, 2, 2},
        {"S0_ALPHAARG1", 0, 5, 2},
        {"S0_ALPHAARG2", 0, 6, 0},
        {"S1_COLOROP", 1, 1, 1},
    };
    return states[which];
}

#endif
