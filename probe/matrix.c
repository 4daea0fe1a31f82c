/* Draws every cell of the matrix on one device. A sweep is one frame, with a square for each setting. */
#include "device.h"

#include <string.h>

enum { SQUARES_ACROSS = TARGET_SIDE / TEXTURE_SIDE, CELL_CHARACTERS = 9 };

#define NEAR_Z 0.25F
#define FAR_Z 0.75F

static uint32_t colors[TARGET_SIDE * TARGET_SIDE], occluded[TARGET_SIDE * TARGET_SIDE];
static DWORD states_read[BLITREF_MATRIX_SETTINGS][BLITREF_MATRIX_STATES];
static uint32_t states_misread;

/* Each texel fills two columns, so that a sample half a texel off still finds it. */
static uint32_t texel_column(uint32_t texel) {
    return 2 * texel + 1;
}

void fill_texture(void *bits, LONG pitch, blitref_sheet_id sheet, const blitref_sweep *sweep) {
    const uint32_t bytes = blitref_matrix_sheet(sheet).bytes;
    for (LONG y = 0; y < TEXTURE_SIDE; y++)
        for (uint32_t x = 0; x < TEXTURE_SIDE; x++)
            memcpy((char *)bits + y * pitch + x * bytes, &sweep->texels[x / 2 % BLITREF_MATRIX_TEXELS],
                   bytes);
}

void fill_palette(PALETTEENTRY entries[256], const blitref_sweep *sweep) {
    for (uint32_t i = 0; i < 256; i++) {
        const uint32_t texel = i - BLITREF_MATRIX_KEY_INDEX;
        const uint32_t entry = texel < BLITREF_MATRIX_TEXELS ? sweep->entries[texel] : 0xff808080;
        entries[i] =
            (PALETTEENTRY){(BYTE)(entry >> 16), (BYTE)(entry >> 8), (BYTE)entry, (BYTE)(entry >> 24)};
    }
}

void write_palette(const PALETTEENTRY entries[256]) {
    receipt_open("palette", '[');
    for (uint32_t i = 0; i < BLITREF_MATRIX_TEXELS; i++) {
        const PALETTEENTRY e = entries[BLITREF_MATRIX_KEY_INDEX + i];
        receipt_hex(NULL, (uint32_t)e.peFlags << 24 | (uint32_t)(e.peRed << 16 | e.peGreen << 8 | e.peBlue));
    }
    receipt_close(']');
}

void copy_target(uint32_t *pixels, const void *bits, LONG pitch, uint32_t pixel_bytes) {
    for (LONG y = 0; y < TARGET_SIDE; y++) {
        for (uint32_t x = 0; x < TARGET_SIDE; x++, pixels++) {
            *pixels = 0;
            memcpy(pixels, (const char *)bits + y * pitch + x * pixel_bytes, pixel_bytes);
        }
    }
}

static uint32_t setting_count(const device *d) {
    return d->d3d9 ? BLITREF_MATRIX_SETTINGS / 2 : BLITREF_MATRIX_SETTINGS;
}

static bool apply_setting(const device *d, uint32_t setting) {
    bool ok = true;
    for (uint32_t i = d->d3d9 ? 1 : 0; i < BLITREF_MATRIX_STATES; i++) { /* D3D9 has no COLORKEYENABLE */
        const blitref_matrix_state state = blitref_matrix_setting(setting, i);
        ok &= d->set(state, &states_read[setting][i]);
        states_misread += states_read[setting][i] != state.value;
    }
    return ok;
}

static bool turn_extras_off(const device *d) {
    static const blitref_matrix_state extras[] = {
        {"FOGENABLE", -1, 28, 0},
        {"SPECULARENABLE", -1, 29, 0},
        {"STENCILENABLE", -1, 52, 0},
        {"CULLMODE", -1, 22, 1},
    };
    bool ok = true;
    receipt_open("fixed_states", '{');
    for (size_t i = 0; i < ARRAYSIZE(extras); i++) {
        DWORD value = 0;
        ok &= d->set(extras[i], &value);
        states_misread += value != extras[i].value;
        receipt_number(extras[i].name, value);
    }
    receipt_close('}');
    return ok;
}

/* Pixel centres lie on whole numbers, so half a pixel back puts them on the texels' centres. */
static bool draw_square(const device *d, uint32_t square, int side, float z, uint32_t rgb) {
    const int left = (int)(square % SQUARES_ACROSS * TEXTURE_SIDE);
    const int top = (int)(square / SQUARES_ACROSS * TEXTURE_SIDE);
    vertex strip[4];
    for (int i = 0; i < 4; i++) {
        const int u = i % 2, v = i / 2;
        strip[i] = (vertex){(float)(left + u * side) - 0.5F,
                            (float)(top + v * side) - 0.5F,
                            z,
                            1,
                            0xff000000 | rgb,
                            (float)u,
                            (float)v};
    }
    return d->draw(strip);
}

static bool draw_cells(const device *d) {
    if (!d->clear() || !d->begin())
        return false;
    bool ok = true;
    for (uint32_t setting = 0; setting < setting_count(d); setting++)
        ok &= apply_setting(d, setting) && draw_square(d, setting, TEXTURE_SIDE, NEAR_Z, 0xffffff);
    return d->end() && ok;
}

/* Settings 0 and 1 draw opaque, without and with a depth write. */
static bool draw_untextured(const device *d, bool depth_write, uint32_t square, int side, float z,
                            uint32_t rgb) {
    if (!d->begin())
        return false;
    DWORD unused = 0;
    const bool ok = apply_setting(d, depth_write) &&
                    d->set((blitref_matrix_state){"S0_COLOROP", 0, 1, 1}, &unused) &&
                    draw_square(d, square, side, z, rgb);
    return d->end() && ok;
}

/* The colours; then a farther quad over everything, which shows only where no depth was written. */
static bool finish_frame(const device *d) {
    for (uint32_t control = BLITREF_CONTROL_NO_DEPTH; control < BLITREF_MATRIX_CONTROLS; control++)
        if (!draw_untextured(d, control == BLITREF_CONTROL_DEPTH, BLITREF_MATRIX_SETTINGS + control,
                             TEXTURE_SIDE, NEAR_Z, BLITREF_MATRIX_CONTROL_RGB))
            return false;
    return d->read(colors) && draw_untextured(d, false, 0, TARGET_SIDE, FAR_Z, BLITREF_MATRIX_OCCLUDER_RGB) &&
           d->read(occluded);
}

/* The target's raw pixel, then '+' if it withstood the farther quad and '-' if not. */
static void format_cell(char *text, uint32_t square, uint32_t texel) {
    const uint32_t at = (square / SQUARES_ACROSS * TEXTURE_SIDE + TEXTURE_SIDE / 2) * TARGET_SIDE +
                        square % SQUARES_ACROSS * TEXTURE_SIDE + texel_column(texel);
    wsprintfA(text, "%08x%c", colors[at], colors[at] == occluded[at] ? '+' : '-');
}

static void write_cells(const device *d) {
    char text[BLITREF_MATRIX_SETTINGS * CELL_CHARACTERS + 1];
    for (uint32_t control = 0; control < BLITREF_MATRIX_CONTROLS; control++)
        format_cell(text + control * CELL_CHARACTERS, BLITREF_MATRIX_SETTINGS + control, 0);
    receipt_text("controls", text);
    receipt_open("cells", '[');
    for (uint32_t texel = 0; texel < BLITREF_MATRIX_TEXELS; texel++) {
        for (uint32_t setting = 0; setting < setting_count(d); setting++)
            format_cell(text + setting * CELL_CHARACTERS, setting, texel);
        receipt_text(NULL, text);
    }
    receipt_close(']');
}

/* These return a limitation, or NULL. */
static const char *run_sweep(const device *d, blitref_sheet_id sheet, const blitref_sweep *sweep) {
    const bool loaded = d->load(sheet, sweep);
    const bool drawn = loaded && draw_cells(d);
    if (!d->unload() || !drawn || !finish_frame(d))
        return loaded ? "a call failed while drawing" : "the texture was rejected";
    write_cells(d);
    return NULL;
}

static const char *run_sheet(const device *d, const device_facts *facts, blitref_sheet_id sheet) {
    /* Wine accepts a format that it does not list, and then draws nonsense. */
    if (!facts->lists[sheet])
        return "the format is not enumerated";
    if (sheet == BLITREF_SHEET_ALPHA_PALETTE && !facts->alpha_palette)
        return "the device does not report ALPHAPALETTE";
    const char *limitation = NULL;
    receipt_open("sweeps", '[');
    for (uint32_t i = 0; !limitation && i < blitref_matrix_sweep_count(sheet); i++) {
        const blitref_sweep sweep = blitref_matrix_sweep(sheet, i, d->d3d9, facts->alpha_palette);
        receipt_open(NULL, '{');
        limitation = run_sweep(d, sheet, &sweep);
        receipt_close('}');
    }
    receipt_close(']');
    return limitation;
}

static void write_states(const device *d) {
    receipt_open("states", '{');
    for (uint32_t i = d->d3d9 ? 1 : 0; i < BLITREF_MATRIX_STATES; i++) {
        receipt_open(blitref_matrix_setting(0, i).name, '[');
        for (uint32_t setting = 0; setting < setting_count(d); setting++)
            receipt_number(NULL, states_read[setting][i]);
        receipt_close(']');
    }
    receipt_close('}');
    receipt_number("states_misread", states_misread);
}

void run_matrix(const device *d, const device_facts *facts) {
    memset(states_read, 0, sizeof states_read);
    states_misread = 0;
    const bool ready = turn_extras_off(d);
    receipt_open("sheets", '{');
    for (blitref_sheet_id sheet = 0; sheet < BLITREF_SHEET_COUNT; sheet++) {
        if (sheet == BLITREF_SHEET_A8P8 && !d->d3d9)
            continue;
        receipt_open(blitref_matrix_sheet(sheet).name, '{');
        receipt_text("limitation", ready ? run_sheet(d, facts, sheet) : "a state was rejected");
        receipt_close('}');
    }
    receipt_close('}');
    write_states(d);
}
