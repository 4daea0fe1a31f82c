#include "verify/check/checker.h"

#include "base/engine.h"
#include "scene/scene.h"
#include "verify/diagnose/groups.h"

#include <stdlib.h>

static blitref_status set_up(blitref_checker *checker, const blitref_verify_options *options,
                             blitref_error *err) {
    const blitref_scene *scene = checker->scene;
    if (options->compare.alpha)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "verify never reads a capture's alpha; diff compares it");
    if (options->compare.accept & ~BLITREF_CONVENTIONS)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "only conventions can be accepted");
    if (options->compare.accept && options->exact)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "an exact check allows no convention; leave out one of the two options");
    blitref_engine engine;
    BLITREF_TRY(blitref_engine_resolve(&options->engine, &engine, err));
    BLITREF_TRY(
        blitref_scope_create(&options->compare, scene->desc.width, scene->desc.height, &checker->scope, err));
    BLITREF_TRY(blitref_trial_scene_create(&checker->trial_scene, scene, &checker->texture_cache, err));
    checker->trial_scene.accepted = options->compare.accept;
    BLITREF_TRY(blitref_scanner_create(&checker->scanner, scene, engine, err));
    return blitref_layer_stack_create(&checker->point, scene, err);
}

blitref_status blitref_checker_create(const blitref_scene *scene, const blitref_verify_options *options,
                                      blitref_checker **checker, blitref_error *err) {
    const blitref_verify_options given = options ? *options : (blitref_verify_options){0};
    *checker = calloc(1, sizeof **checker);
    if (!*checker)
        return blitref_fail_memory(err);
    (*checker)->scene = scene;
    (*checker)->exact = given.exact;
    const blitref_status status = set_up(*checker, &given, err);
    if (status != BLITREF_OK) {
        blitref_checker_free(*checker);
        *checker = NULL;
    }
    return status;
}

void blitref_checker_free(blitref_checker *checker) {
    if (!checker)
        return;
    blitref_scope_free(&checker->scope);
    blitref_texture_cache_free(&checker->texture_cache);
    blitref_trial_scene_free(&checker->trial_scene);
    blitref_scanner_free(&checker->scanner);
    blitref_layer_stack_free(&checker->point);
    free(checker);
}

blitref_status blitref_checker_fits(const blitref_checker *checker, const blitref_image *image,
                                    const char *what, blitref_error *err) {
    BLITREF_TRY(blitref_image_check(image, what, err));
    if (image->width == checker->scope.width && image->height == checker->scope.height)
        return BLITREF_OK;
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the %s is %dx%d, but the scene is %dx%d", what,
                        image->width, image->height, checker->scope.width, checker->scope.height);
}

blitref_status blitref_checker_scan(const blitref_checker *checker, const blitref_observed *frame,
                                    blitref_scan *scan, blitref_error *err) {
    BLITREF_TRY(blitref_checker_fits(checker, &frame->image, "frame", err));
    if (frame->noise < 0 || frame->noise > 255)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the noise is %d; allowed are 0 to 255", frame->noise);
    *scan = (blitref_scan){&checker->trial_scene, frame, &checker->scope, checker->exact, checker->scope.box};
    return BLITREF_OK;
}

blitref_status blitref_checker_set(blitref_checker *checker, double t, const blitref_cause *causes,
                                   size_t count, bool first_of_groups, blitref_error *err) {
    const blitref_mistake *mistakes[BLITREF_MAX_MISTAKES + BLITREF_CAUSE_KINDS] = {0};
    size_t kept = 0, edits = 0;
    for (size_t i = 0; i < count; i++) {
        if (!causes[i].mistake || (first_of_groups && blitref_cause_is_rival(causes, i)))
            continue;
        edits += !blitref_cause_is_convention(causes[i].kind);
        if (edits > BLITREF_MAX_MISTAKES || kept == BLITREF_COUNT(mistakes))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "more than %d mistakes at once",
                                BLITREF_MAX_MISTAKES);
        mistakes[kept++] = causes[i].mistake;
    }
    BLITREF_TRY(blitref_trial_scene_set(&checker->trial_scene, t, mistakes, kept, err));
    if (checker->trial_scene.unplaceable && kept == 0)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "at t=%g a corner is not within the limit of %d pixels from the origin", t,
                            BLITREF_MAX_COORDINATE);
    return checker->texture_cache.failed ? blitref_fail_memory(err) : BLITREF_OK;
}

blitref_status blitref_check_causes(blitref_checker *checker, const blitref_observed *frame, double t,
                                    const blitref_causes *causes, blitref_check *check, blitref_error *err) {
    blitref_scan scan;
    blitref_tally tally;
    BLITREF_TRY(blitref_checker_scan(checker, frame, &scan, err));
    BLITREF_TRY(blitref_checker_set(checker, t, causes->items, causes->count, true, err));
    BLITREF_TRY(blitref_scan_run(&checker->scanner, &scan, &tally, err));
    *check = (blitref_check){tally.wrong <= checker->scope.outliers, !tally.inexact, tally.wrong, tally.worst,
                             tally.box};
    return BLITREF_OK;
}

blitref_status blitref_check_frame(blitref_checker *checker, const blitref_observed *frame, double t,
                                   blitref_check *check, blitref_error *err) {
    return blitref_check_causes(checker, frame, t, &(blitref_causes){0}, check, err);
}
