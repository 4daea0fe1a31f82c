/* Declared poses beside those that a recording shows. */
#include "formats/files/file.h"
#include "report/time.h"
#include "report/trace.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *const columns[] = {"t", "x", "measured_x", "y", "measured_y", "alpha", "measured_alpha"};

static void write_csv_row(FILE *stream, int64_t frame, const char *name, const double *values) {
    fprintf(stream, "%" PRId64 ",", frame);
    blitref_write_csv_text(stream, name);
    for (size_t i = 0; i < BLITREF_COUNT(columns); i++)
        if (isnan(values[i]))
            putc(',', stream);
        else
            fprintf(stream, ",%.10g", values[i]);
    putc('\n', stream);
}

static blitref_status write_json_row(FILE *stream, int64_t frame, const char *name, const double *values,
                                     blitref_error *err) {
    json_t *row = json_pack("{sI so}", "frame", (json_int_t)frame, "element", blitref_text_json(name));
    bool whole = row != NULL;
    for (size_t i = 0; whole && i < BLITREF_COUNT(columns); i++)
        whole = json_object_set_new(row, columns[i], blitref_number_json(values[i])) == 0;
    if (whole)
        json_dumpf(row, stream, JSON_REAL_PRECISION(10));
    json_decref(row);
    return whole ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status write_rows(const blitref_scene *scene, const blitref_recovery *recovery, bool json,
                                 blitref_posed *posed, FILE *stream, blitref_error *err) {
    const blitref_recording *recording = &recovery->recording;
    const char *separator = "\n  ";
    for (int64_t i = 0; i < recording->frame_count && !ferror(stream); i++) {
        const double t = blitref_recording_due(recording, i);
        BLITREF_TRY(blitref_scene_pose(scene, t, posed, err));
        for (size_t e = 0; e < recovery->element_count && !recording->frames[i].outside; e++) {
            const blitref_pose *pose = &posed[recovery->elements[e] - 1].pose;
            const blitref_recovered *seen = &recovery->values[(size_t)i * recovery->element_count + e];
            double values[] = {t, pose->x, seen->x, pose->y, seen->y, pose->color.a, seen->alpha};
            for (size_t v = 0; v < BLITREF_COUNT(values); v++)
                values[v] = round(values[v] * 1000) / 1000 + 0.0;
            const char *name = blitref_scene_element(scene, recovery->elements[e])->name;
            if (!json) {
                write_csv_row(stream, recording->first_index + i, name, values);
                continue;
            }
            fputs(separator, stream);
            separator = ",\n  ";
            BLITREF_TRY(write_json_row(stream, recording->first_index + i, name, values, err));
        }
    }
    return ferror(stream) ? blitref_fail_errno(err, "trace", "write") : BLITREF_OK;
}

blitref_status blitref_write_recovery(const blitref_scene *scene, const blitref_recovery *recovery, bool json,
                                      FILE *stream, blitref_error *err) {
    blitref_posed *posed = calloc(blitref_scene_element_count(scene), sizeof *posed);
    if (!posed)
        return blitref_fail_memory(err);
    fputs(json ? "[" : "frame,element", stream);
    for (size_t i = 0; !json && i < BLITREF_COUNT(columns); i++)
        fprintf(stream, ",%s%s", columns[i], i + 1 == BLITREF_COUNT(columns) ? "\n" : "");
    const blitref_status status = write_rows(scene, recovery, json, posed, stream, err);
    fputs(json ? "\n]\n" : "", stream);
    free(posed);
    return status;
}
