/* The contact sheet: a timeline at a glance. */
#include "base/engine.h"
#include "base/image.h"
#include "base/shrink.h"
#include "formats/files/guard.h"
#include "formats/files/path.h"
#include "formats/render/frames.h"
#include "scene/player.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    DEFAULT_CELLS = 12,
    MOST_CELLS = 256,
    CELL_SIDE = 320,
    GAP = 8,
    DOT = 2,
    GLYPH_WIDTH = 3,
    GLYPH_HEIGHT = 5
};
enum { LABEL_HEIGHT = GLYPH_HEIGHT * DOT + GAP / 2, GLYPH_ADVANCE = (GLYPH_WIDTH + 1) * DOT };

typedef struct sheet_layout {
    int32_t cells, columns;
    int32_t frame_width, frame_height; /* as shown */
    int32_t cell_width, cell_height;   /* with the label and the gap */
} sheet_layout;

static void paint_box(const blitref_image *sheet, blitref_box box, uint8_t grey) {
    for (int32_t y = box.y; y < box.y + box.height; y++)
        memset(blitref_image_at(sheet, box.x, y), grey, (size_t)box.width * 3);
}

/* Each octal digit is one row of a glyph. */
static void paint_label(const blitref_image *sheet, int32_t x, int32_t y, const char *label) {
    static const uint16_t digits[10] = {075557, 026227, 071747, 071717, 055711,
                                        074717, 074757, 071111, 075757, 075717};
    for (; *label; label++, x += GLYPH_ADVANCE) {
        const uint32_t glyph = *label == '-' ? 000700 : digits[*label - '0'];
        for (int32_t dot = 0; dot < GLYPH_WIDTH * GLYPH_HEIGHT; dot++)
            if (glyph >> (GLYPH_WIDTH * GLYPH_HEIGHT - 1 - dot) & 1)
                paint_box(sheet,
                          (blitref_box){x + dot % GLYPH_WIDTH * DOT, y + dot / GLYPH_WIDTH * DOT, DOT, DOT},
                          220);
    }
}

static sheet_layout lay_out(const blitref_scene *scene, int32_t cells) {
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    const int32_t longer = blitref_max(blitref_max(canvas.width, canvas.height), CELL_SIDE);
    sheet_layout layout = {cells, (int32_t)ceil(sqrt(cells)),
                           blitref_max(canvas.width * CELL_SIDE / longer, 1),
                           blitref_max(canvas.height * CELL_SIDE / longer, 1)};
    layout.cell_width = blitref_max(layout.frame_width, (int32_t)sizeof "-100000000" * GLYPH_ADVANCE) + GAP;
    layout.cell_height = layout.frame_height + LABEL_HEIGHT + GAP;
    return layout;
}

static blitref_status paint_cells(blitref_player *player, const sheet_layout *layout,
                                  const blitref_render_options *options, const blitref_image *sheet,
                                  blitref_error *err) {
    paint_box(sheet, blitref_image_box(sheet), 36);
    for (int32_t cell = 0; cell < layout->cells; cell++) {
        const int64_t frame = cell * (options->frames.count - 1) / blitref_max(layout->cells - 1, 1);
        const double t = options->frames.first + (double)frame;
        BLITREF_TRY(blitref_player_show(player, t, err));
        const int32_t x = GAP + cell % layout->columns * layout->cell_width,
                      y = GAP + cell / layout->columns * layout->cell_height;
        const blitref_image part =
            blitref_image_part(sheet, (blitref_box){x, y, layout->frame_width, layout->frame_height});
        blitref_image_shrink(&part, &player->frame);
        char label[24];
        snprintf(label, sizeof label, "%" PRId64, (int64_t)floor(t));
        paint_label(sheet, x, y + layout->frame_height + GAP / 2, label);
        BLITREF_TRY(blitref_progress_report(&options->progress, cell + 1, layout->cells, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_render_sheet(const blitref_scene *scene, const char *path, int32_t cells,
                                    const blitref_render_options *options, blitref_render_result *result,
                                    blitref_error *err) {
    blitref_render_options resolved;
    BLITREF_TRY(blitref_render_resolve(scene, options, &resolved, err));
    if (cells < 0 || cells > MOST_CELLS)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a sheet of %d frames; it can hold up to %d", cells,
                            MOST_CELLS);
    if (!blitref_path_has_extension(path, ".png"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: a sheet is one PNG; end its name with .png",
                            path);
    BLITREF_TRY(blitref_output_check_scene(path, scene, err));
    const sheet_layout layout =
        lay_out(scene, blitref_clamp(resolved.frames.count, 1, cells ? cells : DEFAULT_CELLS));
    const int32_t rows = (layout.cells - 1) / layout.columns + 1;
    blitref_picture sheet = {0};
    BLITREF_TRY(blitref_image_create(GAP + layout.columns * layout.cell_width,
                                     GAP + rows * layout.cell_height, BLITREF_RGB, &sheet.image, err));
    blitref_player player;
    blitref_status status = blitref_player_create(scene, BLITREF_RGBA, &resolved.engine, &player, err);
    if (status == BLITREF_OK)
        status = paint_cells(&player, &layout, &resolved, &sheet.image, err);
    if (status == BLITREF_OK)
        status = blitref_picture_save(path, &sheet, err);
    blitref_player_free(&player);
    blitref_picture_free(&sheet);
    if (result)
        *result = (blitref_render_result){.frames = layout.cells};
    return status;
}
