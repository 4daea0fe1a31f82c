/* A scene's frames, one for each tick. */
#include "base/box.h"
#include "formats/source/reader.h"

#include <stdlib.h>

typedef struct playback {
    blitref_frame_reader reader;
    const blitref_scene *scene;
    blitref_image canvas;
    blitref_painter *painter;
    blitref_draw_list list;
} playback;

static blitref_status next_frame(blitref_frame_reader *reader, blitref_stored_frame *stored,
                                 blitref_error *err) {
    playback *p = (playback *)reader;
    blitref_box redrawn;
    if (stored->frame.index >= blitref_scene_describe(p->scene).length)
        return BLITREF_OK;
    BLITREF_TRY(blitref_scene_draw_list(p->scene, (double)stored->frame.index, &p->list, err));
    BLITREF_TRY(blitref_paint(p->painter, &p->list, &redrawn, err));
    stored->frame.image = p->canvas;
    stored->unchanged = blitref_box_empty(redrawn);
    return BLITREF_OK;
}

static void close_playback(blitref_frame_reader *reader) {
    playback *p = (playback *)reader;
    blitref_draw_list_free(&p->list);
    blitref_painter_free(p->painter);
    blitref_image_free(&p->canvas);
    free(p);
}

blitref_status blitref_playback_open(const blitref_scene *scene, const blitref_source_options *options,
                                     blitref_frame_reader **reader, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    playback *p = malloc(sizeof *p);
    if (!p)
        return blitref_fail_memory(err);
    const blitref_source_info info = {BLITREF_SOURCE_SCENE, .rate = desc.rate,
                                      .expected_frames = desc.length};
    *p = (playback){{info, .next = next_frame, .close = close_playback, .seeks = true}, scene};
    *reader = &p->reader;
    BLITREF_TRY(blitref_image_create(desc.width, desc.height, BLITREF_RGBA, &p->canvas, err));
    return blitref_painter_create(&p->canvas, &options->engine, &p->painter, err);
}
