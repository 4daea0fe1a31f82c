/* Two pictures, from how they were saved to the verdict. */
#include "verify/result/picture_pair.h"

#include "scene/scene.h"
#include "verify/compare/compare.h"
#include "verify/diagnose/picture/diagnose.h"

#include <math.h>

static blitref_status squared_error(const blitref_picture_pair *pair, const blitref_image *original,
                                    double *error, blitref_error *err) {
    blitref_difference difference;
    BLITREF_TRY(blitref_comparison_measure(
        &(blitref_comparison){&pair->scope, original, original, &pair->screens[BLITREF_PORT]}, &difference,
        err));
    *error = (double)difference.squared_error;
    return BLITREF_OK;
}

/* The last cause of the whole picture gets the share of them all. */
static blitref_status share_error(const blitref_picture_pair *pair, blitref_causes *causes,
                                  size_t of_the_whole, blitref_error *err) {
    double before, after;
    BLITREF_TRY(squared_error(pair, &pair->screens[BLITREF_ORIGINAL], &before, err));
    BLITREF_TRY(squared_error(pair, &pair->expected, &after, err));
    const double local = pair->region_count && before > 0 ? fmin(after / before, 1) : 0;
    for (size_t i = 0; i < of_the_whole; i++)
        if (causes->items[i].group == causes->items[of_the_whole - 1].group)
            causes->items[i].explained = 1 - local;
    for (size_t i = of_the_whole; i < causes->count; i++)
        causes->items[i].explained *= local;
    return BLITREF_OK;
}

static blitref_status find_causes(blitref_picture_pair *pair, bool resize, blitref_causes *causes,
                                  blitref_error *err) {
    if (pair->framing.traits.reshaped && !resize)
        BLITREF_TRY(
            blitref_append_picture_cause(causes, blitref_pair_aspect_cause(&pair->framing), false, err));
    BLITREF_TRY(blitref_diagnose_whole_picture(pair, causes, err));
    const size_t of_the_whole = causes->count;
    BLITREF_TRY(blitref_picture_pair_check(pair, err));
    if (pair->wrong_pixels > pair->scope.outliers)
        BLITREF_TRY(blitref_diagnose_picture_regions(pair, causes, err));
    return pair->tones.changes ? share_error(pair, causes, of_the_whole, err) : BLITREF_OK;
}

blitref_status blitref_judge_picture_pair(blitref_picture_pair *pair, bool resize,
                                          blitref_verification *result, blitref_error *err) {
    const blitref_scope *scope = &pair->scope;
    const blitref_image *screens = pair->screens;
    const blitref_difference *plain = &result->difference;
    BLITREF_TRY(blitref_comparison_measure(
        &(blitref_comparison){scope, screens, screens, &screens[BLITREF_PORT]}, &result->difference, err));
    BLITREF_TRY(find_causes(pair, resize, &result->causes, err));
    blitref_check *check = &result->check;
    *check = (blitref_check){result->causes.count == 0, plain->max_error == 0, pair->wrong_pixels};
    for (size_t i = 0; i < pair->region_count; i++)
        check->worst = blitref_max(check->worst, pair->regions[i].max_error);
    /* A cause of the whole picture makes every pixel wrong that it changed. */
    if (pair->tones.changes) {
        check->wrong_pixels = plain->differing_pixels;
        check->worst = plain->max_error;
    }
    for (size_t i = 0; i < result->causes.count; i++)
        check->box = blitref_box_union(check->box, result->causes.items[i].box);
    result->traits = pair->framing.traits;
    result->pair = pair->framing.terms;
    if (check->passed && (scope->pixels <= scope->outliers || scope->tolerance == 255))
        result->doubt = "no capture could have failed; narrow the tolerance, the outliers or the mask";
    result->verdict = result->doubt ? BLITREF_UNDETERMINED : check->passed ? BLITREF_MATCH : BLITREF_DIFFERS;
    return BLITREF_OK;
}

blitref_status blitref_open_picture_pair(blitref_picture_pair *pair, const blitref_picture *original,
                                         const blitref_picture *port, bool lossy,
                                         const blitref_verify_options *options, blitref_error *err) {
    *pair = (blitref_picture_pair){0};
    blitref_pair_framing framing;
    BLITREF_TRY(blitref_frame_pair_of_pictures(original, port, lossy, options->capture, &framing, err));
    BLITREF_TRY(blitref_picture_pair_create(pair, &framing, &options->compare, options->exact, err));
    BLITREF_TRY(blitref_picture_pair_set(pair, BLITREF_ORIGINAL, &original->image,
                                         blitref_viewport_of(&framing, BLITREF_ORIGINAL), err));
    return blitref_picture_pair_set(pair, BLITREF_PORT, &port->image,
                                    blitref_viewport_of(&framing, BLITREF_PORT), err);
}

blitref_status blitref_verify_pictures(const blitref_scene *original, const blitref_picture *port,
                                       const double *t, const blitref_verify_options *options,
                                       blitref_verification *result, blitref_error *err) {
    const blitref_verify_options given = options ? *options : (blitref_verify_options){0};
    *result = (blitref_verification){0};
    BLITREF_TRY(blitref_image_check(port ? &port->image : NULL, "capture", err));
    const bool lossy = original->lossy_picture || port->lossy || port->storage != BLITREF_STORED_EXACT;
    blitref_picture_pair pair = {0};
    blitref_status status =
        original->frames
            ? blitref_find_still_in_recording(original, port, lossy, t, &given, result, err)
            : blitref_open_picture_pair(&pair, blitref_scene_sprite(original, 1)->texture.picture, port,
                                        lossy, &given, err);
    if (status == BLITREF_OK && !original->frames)
        status = blitref_judge_picture_pair(&pair, given.capture.resize, result, err);
    blitref_picture_pair_free(&pair);
    if (status != BLITREF_OK)
        blitref_verification_free(result);
    return status;
}
