/* One sweep of the probe's matrix: what the pipeline draws for it, and what a device drew. */
#ifndef BLITREF_EVIDENCE_DIRECT3D_PROBE_SWEEP_H
#define BLITREF_EVIDENCE_DIRECT3D_PROBE_SWEEP_H

#include "blitref/contract.h"
#include "evidence/direct3d/probe/matrix.h"
#include "formats/text/json.h"

typedef struct blitref_cell {
    blitref_color color;
    bool depth_written;
} blitref_cell;

typedef struct blitref_cells {
    blitref_cell at[BLITREF_MATRIX_SETTINGS][BLITREF_MATRIX_TEXELS];
} blitref_cells;

/* What a device and a sheet are, as far as their sweeps depend on it. */
typedef struct blitref_sheet_context {
    blitref_d3d_api api;
    blitref_sheet_id sheet;
    blitref_texel_format target;
    bool alpha_cap;
} blitref_sheet_context;

static inline uint32_t blitref_setting_count(blitref_d3d_api api) {
    return api == BLITREF_D3D9 ? BLITREF_MATRIX_SETTINGS / 2 : BLITREF_MATRIX_SETTINGS;
}

/* `reading` is the index of a reading of "alpha-palette-key". */
blitref_status blitref_sweep_draw(const blitref_sheet_context *context, const blitref_sweep *sweep,
                                  size_t reading, blitref_cells *cells, blitref_error *err);

/* Fails unless the key and the palette were read back as they were set, and the depth controls pass. */
blitref_status blitref_sweep_read(const blitref_sheet_context *context, const blitref_sweep *sweep,
                                  const blitref_node *node, blitref_cells *cells, blitref_error *err);

/* Within the rounding of a blender, and of the target if that has 16 bits. */
bool blitref_cells_agree(const blitref_sheet_context *context, blitref_cell a, blitref_cell b);

enum { BLITREF_DDPCAPS_ALPHA = 0x400 };

#endif
