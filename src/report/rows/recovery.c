#include "report/rows/rows.h"
#include "verify/result/recording.h"

#include <math.h>
#include <stdlib.h>

static const char *const columns[] = {"t", "x", "measured_x", "y", "measured_y", "alpha", "measured_alpha"};

static blitref_status write_frame(blitref_rows *rows, const blitref_scene *scene,
                                  const blitref_recovery *recovery, int64_t frame, blitref_posed *posed,
                                  blitref_error *err) {
    const blitref_recording *recording = &recovery->recording;
    const double t = blitref_recording_due(recording, frame);
    BLITREF_TRY(blitref_scene_pose(scene, t, posed, err));
    for (size_t e = 0; e < recovery->element_count && !recording->frames[frame].outside; e++) {
        const uint32_t id = recovery->elements[e];
        const blitref_pose *pose = &posed[id - 1].pose;
        const blitref_recovered *seen = &recovery->values[(size_t)frame * recovery->element_count + e];
        double numbers[] = {t, pose->x, seen->x, pose->y, seen->y, pose->color.a, seen->alpha};
        for (size_t i = 0; i < BLITREF_COUNT(numbers); i++)
            numbers[i] = round(numbers[i] * 1000) / 1000;
        BLITREF_TRY(blitref_rows_add(rows, (double)(recording->first_index + frame),
                                     blitref_scene_element(scene, id)->name, numbers, pose->color, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_write_recovery(blitref_rows rows, const blitref_scene *scene,
                                      const blitref_recovery *recovery, blitref_error *err) {
    blitref_posed *posed = calloc((size_t)blitref_scene_element_count(scene) + 1, sizeof *posed);
    if (!posed)
        return blitref_fail_memory(err);
    blitref_rows_start(&rows, columns, BLITREF_COUNT(columns), false);
    blitref_status status = BLITREF_OK;
    for (int64_t i = 0; status == BLITREF_OK && i < recovery->recording.frame_count && !ferror(rows.stream);
         i++)
        status = write_frame(&rows, scene, recovery, i, posed, err);
    free(posed);
    return blitref_rows_end(&rows, status, err);
}
