#include "report/rows/rows.h"

#include <stdlib.h>
#include <string.h>

static const char *const columns[] = {"x", "y", "scale_x", "scale_y", "rotate", "alpha"};

static blitref_status write_frame(blitref_rows *rows, const blitref_trace *trace, double t,
                                  blitref_posed *posed, blitref_error *err) {
    BLITREF_TRY(blitref_scene_pose(trace->scene, t, posed, err));
    for (uint32_t id = 1; id <= blitref_scene_element_count(trace->scene); id++) {
        const char *name = blitref_scene_element(trace->scene, id)->name;
        const bool absent = blitref_scene_is_recorded(trace->scene) && posed[id - 1].pose.scale_x == 0;
        if (absent || (trace->element && strcmp(name, trace->element) != 0))
            continue;
        const blitref_pose *pose = &posed[id - 1].pose;
        const blitref_color color = trace->effective ? posed[id - 1].color : pose->color;
        const double numbers[] = {pose->x, pose->y, pose->scale_x, pose->scale_y, pose->rotate, color.a};
        BLITREF_TRY(blitref_rows_add(rows, t, name, numbers, color, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_write_trace(blitref_rows rows, const blitref_trace *trace, blitref_error *err) {
    blitref_posed *posed = calloc((size_t)blitref_scene_element_count(trace->scene) + 1, sizeof *posed);
    if (!posed)
        return blitref_fail_memory(err);
    blitref_rows_start(&rows, columns, BLITREF_COUNT(columns), true);
    blitref_status status = BLITREF_OK;
    for (int64_t i = 0; status == BLITREF_OK && i < trace->frames.count && !ferror(rows.stream); i++)
        status = write_frame(&rows, trace, trace->frames.first + (double)i, posed, err);
    free(posed);
    return blitref_rows_end(&rows, status, err);
}
