#include "report/trace.h"

#include "formats/files/file.h"
#include "formats/text/json_values.h"

#include <stdlib.h>
#include <string.h>

void blitref_write_csv_text(FILE *stream, const char *text) {
    const char *quote = strpbrk(text, ",;\"\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, *text && strchr("=+-@\t\r", *text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            putc('"', stream);
        putc(*text, stream);
    }
    fputs(quote, stream);
}

/* Most values are whole, and printf is ten times slower on a double. */
static void write_number(FILE *stream, double number) {
    if (number == (double)(int64_t)number)
        fprintf(stream, "%lld,", (long long)number);
    else
        fprintf(stream, "%.10g,", number);
}

static void write_csv_row(FILE *stream, double t, const char *name, const blitref_pose *pose) {
    write_number(stream, t);
    blitref_write_csv_text(stream, name);
    putc(',', stream);
    const double numbers[] = {pose->x, pose->y, pose->scale_x, pose->scale_y, pose->rotate, pose->color.a};
    for (size_t i = 0; i < BLITREF_COUNT(numbers); i++)
        write_number(stream, numbers[i]);
    fprintf(stream, "#%02x%02x%02x\n", pose->color.r, pose->color.g, pose->color.b);
}

static blitref_status write_json_row(FILE *stream, double t, const char *name, const blitref_pose *pose,
                                     blitref_error *err) {
    json_t *row =
        json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:i, s:o}", "frame", blitref_number_json(t), "element",
                  blitref_text_json(name), "x", blitref_number_json(pose->x), "y",
                  blitref_number_json(pose->y), "scale_x", blitref_number_json(pose->scale_x), "scale_y",
                  blitref_number_json(pose->scale_y), "rotate", blitref_number_json(pose->rotate), "alpha",
                  pose->color.a, "tint", blitref_rgb_json(pose->color));
    if (!row)
        return blitref_fail_memory(err);
    json_dumpf(row, stream, JSON_REAL_PRECISION(10));
    json_decref(row);
    return BLITREF_OK;
}

static blitref_status write_rows(const blitref_scene *scene, const blitref_trace_options *options,
                                 blitref_posed *posed, FILE *stream, blitref_error *err) {
    const char *separator = "\n  ";
    for (int64_t frame = 0; frame < options->frames.count && !ferror(stream); frame++) {
        const double t = options->frames.first + (double)frame;
        BLITREF_TRY(blitref_scene_pose(scene, t, posed, err));
        for (uint32_t id = 1; id <= blitref_scene_element_count(scene); id++) {
            const char *name = blitref_scene_element(scene, id)->name;
            if (options->element && strcmp(name, options->element) != 0)
                continue;
            blitref_pose pose = posed[id - 1].pose;
            pose.color = options->effective ? posed[id - 1].color : pose.color;
            if (!options->json) {
                write_csv_row(stream, t, name, &pose);
                continue;
            }
            fputs(separator, stream);
            separator = ",\n  ";
            BLITREF_TRY(write_json_row(stream, t, name, &pose, err));
        }
    }
    return ferror(stream) ? blitref_fail_errno(err, "trace", "write") : BLITREF_OK;
}

blitref_status blitref_write_trace(const blitref_scene *scene, const blitref_trace_options *options,
                                   FILE *stream, blitref_error *err) {
    uint32_t id = 0;
    if (options->element)
        BLITREF_TRY(blitref_scene_find(scene, options->element, &id, err));
    blitref_posed *posed = malloc((blitref_scene_element_count(scene) + (size_t)1) * sizeof *posed);
    if (!posed)
        return blitref_fail_memory(err);
    fputs(options->json ? "[" : "frame,element,x,y,scale_x,scale_y,rotate,alpha,tint\n", stream);
    const blitref_status status = write_rows(scene, options, posed, stream, err);
    fputs(options->json ? "\n]\n" : "", stream);
    free(posed);
    return status;
}
