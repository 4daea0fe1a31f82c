#include "verify/compare/pair.h"

#include "base/engine.h"
#include "blitref/files.h"
#include "formats/files/file.h"
#include "formats/picture/png_chunks.h"
#include "verify/compare/scope.h"
#include "verify/framing/capture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Below this tolerance any pixel could be wrong, whatever its colour: black or white is 128 or more away. */
enum { BLIND_TOLERANCE = 128 };

typedef struct picture_file {
    const char *path;
    blitref_buffer bytes;
    blitref_picture picture;
} picture_file;

blitref_status blitref_pair_give_up(blitref_pair *pair, blitref_pair_state state, const char *problem,
                                    blitref_error *err) {
    free(pair->problem);
    pair->state = state;
    pair->difference = (blitref_difference){.verdict = BLITREF_DIFFERS};
    pair->problem = strdup(problem);
    if (!pair->problem)
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

const blitref_pair *blitref_worst_pair(const blitref_diff_result *result) {
    const blitref_pair *worst = result->pairs;
    for (const blitref_pair *pair = worst; pair < result->pairs + result->count && !worst->problem; pair++)
        if (pair->problem || pair->difference.squared_error > worst->difference.squared_error)
            worst = pair;
    return worst;
}

void blitref_pair_free(blitref_pair *pair) {
    free(pair->name);
    free(pair->reference);
    free(pair->capture);
    free(pair->problem);
    *pair = (blitref_pair){0};
}

static blitref_status decode(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    picture_file *file = (picture_file *)context + index;
    const blitref_status status =
        blitref_picture_decode((const uint8_t *)file->bytes.data, file->bytes.size, &file->picture, err);
    return blitref_locate(err, status, "%s", file->path);
}

static blitref_capture_traits untouched(int32_t width, int32_t height) {
    return (blitref_capture_traits){width, height, {0, 0, width, height}, .scale = 1, .exact = true};
}

static bool undoes(const blitref_diff_options *options) {
    return options->undo || options->capture.resize || blitref_box_given(options->capture.viewport);
}

static blitref_status judge_copies(blitref_pair *pair, const blitref_png_outline *outline,
                                   const blitref_compare_options *options, blitref_error *err) {
    pair->width = outline->width;
    pair->height = outline->height;
    blitref_scope scope;
    const blitref_status status = blitref_scope_create(options, pair->width, pair->height, &scope, err);
    pair->traits = untouched(pair->width, pair->height);
    pair->difference = (blitref_difference){
        .verdict = scope.pixels > scope.outliers ? BLITREF_MATCH : BLITREF_UNDETERMINED,
        .compared_pixels = scope.pixels,
        .psnr = INFINITY,
    };
    blitref_scope_free(&scope);
    return blitref_locate(err, status, "%s", pair->reference);
}

static blitref_status judge(blitref_pair *pair, size_t index, const blitref_image *reference,
                            const blitref_image *capture, const blitref_diff_options *options,
                            blitref_error *err) {
    const blitref_status status =
        blitref_compare_images(reference, capture, &options->compare, &pair->difference, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", pair->reference));
    const blitref_pair_observer observer = options->observer;
    return observer.see ? observer.see(observer.context, index, pair, reference, capture, err) : BLITREF_OK;
}

static blitref_status judge_undone(blitref_pair *pair, size_t index, const blitref_image *reference,
                                   const blitref_picture *saved, const blitref_diff_options *options,
                                   blitref_error *err) {
    const blitref_capture_desc desc = {saved, pair->width, pair->height, reference, options->capture};
    blitref_capture *capture = NULL;
    blitref_error refusal;
    blitref_status status = blitref_capture_open(&desc, &capture, &refusal);
    if (status == BLITREF_ERR_FORMAT)
        return blitref_pair_give_up(pair, BLITREF_PAIR_SIZES, refusal.message, err);
    if (status != BLITREF_OK)
        return blitref_fail(err, status, "%s: %s", pair->capture, refusal.message);
    pair->traits = blitref_capture_describe(capture);
    blitref_image nearest;
    status = blitref_image_create(pair->width, pair->height, BLITREF_RGBA, &nearest, err);
    if (status == BLITREF_OK)
        status = blitref_capture_nearest(capture, reference, blitref_image_box(reference), &nearest, err);
    if (status == BLITREF_OK)
        status = judge(pair, index, reference, &nearest, options, err);
    blitref_image_free(&nearest);
    blitref_capture_free(capture);
    return status;
}

static blitref_status refuse_sizes(blitref_pair *pair, blitref_error *err) {
    char line[256];
    snprintf(line, sizeof line,
             "the sizes are %dx%d and %dx%d; --undo removes an upscale and black bars from the second, "
             "--viewport X,Y,W,H crops it and --resize scales it",
             pair->width, pair->height, pair->traits.width, pair->traits.height);
    return blitref_pair_give_up(pair, BLITREF_PAIR_SIZES, line, err);
}

static blitref_status compare_files(blitref_pair *pair, size_t index, picture_file files[2],
                                    const blitref_diff_options *options, bool always_decode, int32_t threads,
                                    blitref_error *err) {
    for (size_t i = 0; i < 2; i++)
        BLITREF_TRY(blitref_file_read(files[i].path, BLITREF_MAX_FILE_BYTES, &files[i].bytes, err));
    const blitref_buffer first = files[0].bytes;
    pair->same_bytes =
        first.size == files[1].bytes.size && memcmp(first.data, files[1].bytes.data, first.size) == 0;
    const bool needs_pixels =
        always_decode || undoes(options) || options->compare.tolerance >= BLIND_TOLERANCE;
    blitref_png_outline outline;
    if (pair->same_bytes && !needs_pixels &&
        blitref_png_intact((const uint8_t *)first.data, first.size, &outline, NULL))
        return judge_copies(pair, &outline, &options->compare, err);

    BLITREF_TRY(blitref_parallel_for(pair->same_bytes ? 1 : 2, threads, decode, files, NULL, err));
    const blitref_image *reference = &files[0].picture.image;
    const blitref_picture *capture = &files[pair->same_bytes ? 0 : 1].picture;
    pair->width = reference->width;
    pair->height = reference->height;
    pair->traits = untouched(capture->image.width, capture->image.height);
    if (undoes(options))
        return judge_undone(pair, index, reference, capture, options, err);
    if (pair->width != capture->image.width || pair->height != capture->image.height)
        return refuse_sizes(pair, err);
    return judge(pair, index, reference, &capture->image, options, err);
}

blitref_status blitref_pair_compare(blitref_pair *pair, size_t index, const blitref_diff_options *options,
                                    bool always_decode, int32_t threads, blitref_error *err) {
    picture_file files[2] = {{.path = pair->reference}, {.path = pair->capture}};
    const blitref_status status = compare_files(pair, index, files, options, always_decode, threads, err);
    for (size_t i = 0; i < 2; i++) {
        free(files[i].bytes.data);
        blitref_picture_free(&files[i].picture);
    }
    return status;
}
