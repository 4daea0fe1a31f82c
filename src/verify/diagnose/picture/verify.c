/* Two pictures, from how they were saved to the verdict. */
#include "base/array.h"
#include "verify/compare/compare.h"
#include "verify/diagnose/picture/pair.h"

#include <math.h>
#include <stdlib.h>

blitref_status blitref_append_picture_cause(blitref_causes *causes, blitref_cause cause, bool same_pixels,
                                            blitref_error *err) {
    size_t capacity = causes->count;
    if (!cause.sentence || BLITREF_RESERVE(causes->items, capacity, causes->count + 1, err) != BLITREF_OK) {
        free(cause.sentence);
        return blitref_fail_memory(err);
    }
    cause.group = causes->count ? causes->items[causes->count - 1].group + !same_pixels : 0;
    causes->items[causes->count++] = cause;
    return BLITREF_OK;
}

static blitref_status add_aspect(const blitref_picture_pair *pair, blitref_causes *causes,
                                 blitref_error *err) {
    const blitref_box view = pair->traits.viewport, screen = blitref_image_box(&pair->port);
    const blitref_box original = pair->terms.original_framed ? view : screen,
                      port = pair->terms.original_framed ? screen : view;
    const double stretch =
        round(100.0 * port.width * original.height / ((double)port.height * original.width)) / 100;
    return blitref_append_picture_cause(
        causes,
        (blitref_cause){
            BLITREF_CAUSE_ASPECT, .amounts = {stretch}, .amount_count = 1, .box = screen,
            .sentence = blitref_format("The port's screen is %dx%d, which is %g times as wide for its "
                                       "height as the original's %dx%d.",
                                       port.width, port.height, stretch, original.width, original.height),
            .hint =
                "Keep the original's shape, with bars if need be. If the stretch is meant, give --resize."},
        false, err);
}

static blitref_status run(blitref_picture_pair *pair, const blitref_verify_options *options,
                          blitref_verification *result, blitref_error *err) {
    blitref_difference *left = &result->difference, plain;
    const blitref_scope *scope = &pair->scope;
    BLITREF_TRY(blitref_comparison_measure(
        &(blitref_comparison){scope, &pair->original, &pair->original, &pair->port}, &plain, err));
    const bool reshaped = pair->traits.reshaped && !options->capture.resize;
    if (reshaped)
        BLITREF_TRY(add_aspect(pair, &result->causes, err));
    if (plain.differing_pixels > 0)
        BLITREF_TRY(blitref_diagnose_whole_picture(pair, &result->causes, err));
    const size_t of_the_whole = result->causes.count;
    BLITREF_TRY(blitref_picture_pair_judge(pair, left, err));
    if (left->differing_pixels > scope->outliers)
        BLITREF_TRY(blitref_diagnose_picture_regions(pair, left, &result->causes, err));

    /* A cause of the whole picture makes every pixel wrong that it changed. */
    const blitref_difference *counted = of_the_whole > reshaped ? &plain : left;
    result->check =
        (blitref_check){result->causes.count == 0, plain.max_error == 0, counted->differing_pixels,
                        counted->differing_pixels ? counted->max_error : 0};
    for (size_t i = 0; i < result->causes.count; i++)
        result->check.box = blitref_box_union(result->check.box, result->causes.items[i].box);
    const double local =
        plain.squared_error ? fmin((double)left->squared_error / (double)plain.squared_error, 1) : 0;
    for (size_t i = 0; of_the_whole > reshaped && i < result->causes.count; i++) {
        double *share = &result->causes.items[i].explained;
        *share = i >= of_the_whole ? *share * local : i + 1 == of_the_whole ? 1 - local : 0;
    }
    *left = plain;
    result->traits = pair->traits;
    result->pair = pair->terms;
    if (result->check.passed && (scope->pixels <= scope->outliers || scope->tolerance == 255))
        result->doubt = "no capture could have failed; narrow the tolerance, the outliers or the mask";
    result->verdict = result->doubt          ? BLITREF_UNDETERMINED
                      : result->check.passed ? BLITREF_MATCH
                                             : BLITREF_DIFFERS;
    return BLITREF_OK;
}

blitref_status blitref_verify_pictures(const blitref_scene *original, const blitref_picture *port,
                                       const blitref_verify_options *options, blitref_verification *result,
                                       blitref_error *err) {
    const blitref_verify_options given = options ? *options : (blitref_verify_options){0};
    *result = (blitref_verification){0};
    blitref_picture_pair pair;
    blitref_status status = blitref_picture_pair_open(&pair, original, port, &given, err);
    if (status == BLITREF_OK)
        status = run(&pair, &given, result, err);
    blitref_picture_pair_free(&pair);
    if (status != BLITREF_OK)
        blitref_verification_free(result);
    return status;
}
