/* From the paths to the scene file, and how much of the screenshot that scene reproduces. */
#include "base/engine.h"
#include "blitref/verify.h"
#include "formats/catalog/inventory.h"
#include "formats/files/file.h"
#include "formats/files/guard.h"
#include "formats/files/kind.h"
#include "formats/files/unique.h"
#include "formats/scene_file/read.h"
#include "formats/scene_file/write.h"
#include "formats/sprite_list/sprite_list.h"
#include "verify/compare/compare.h"
#include "verify/framing/capture.h"
#include "verify/locate/amend.h"

#include <stdlib.h>

/* The levels by which the search lets a pixel be off: a GPU's rounding over a few layers, and JPEG's error.
 */
enum { ROUNDING = 3, JPEG_ERROR = 12 };

typedef struct locator {
    const blitref_locate_desc *desc;
    blitref_load_options load;
    blitref_picture screenshot;
    blitref_image opaque; /* the screenshot without its alpha */
    json_t *rough, *document;
    blitref_scene *start;
    bool *wanted;
    blitref_sprite_search search;
} locator;

static blitref_status load_screenshot(locator *l, blitref_error *err) {
    const blitref_image *image = &l->screenshot.image;
    BLITREF_TRY(blitref_picture_load(l->desc->screenshot, &l->screenshot, err));
    if (blitref_box_area(blitref_image_box(image)) > BLITREF_MAX_LOCATE_PIXELS)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "%s: %dx%d is more than the %d pixels that locate searches", l->desc->screenshot,
                            image->width, image->height, BLITREF_MAX_LOCATE_PIXELS);
    blitref_scope scope;
    BLITREF_TRY(blitref_scope_create(&l->desc->compare, image->width, image->height, &scope, err));
    blitref_scope_free(&scope);
    BLITREF_TRY(blitref_image_create(image->width, image->height, BLITREF_RGBA, &l->opaque, err));
    blitref_image_convert(&l->opaque, image);
    for (int64_t i = 0; i < blitref_box_area(blitref_image_box(image)); i++)
        l->opaque.pixels[4 * i + 3] = 255;
    return BLITREF_OK;
}

/* Reads it once as it stands, so that its faults are told in its own terms. */
static blitref_status load_rough(locator *l, blitref_error *err) {
    const char *path = l->desc->from;
    blitref_scene *scene = NULL;
    BLITREF_TRY(blitref_scene_load(path, &l->load, &scene, err));
    const blitref_scene_desc size = blitref_scene_describe(scene);
    blitref_scene_free(scene);
    if (size.width != l->opaque.width || size.height != l->opaque.height)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "%s is %dx%d, but the scene %s is %dx%d",
                            l->desc->screenshot, l->opaque.width, l->opaque.height, path, size.width,
                            size.height);
    const blitref_status status = blitref_json_load(path, &l->rough, err);
    if (status == BLITREF_ERR_FORMAT)
        return blitref_fail(err, status,
                            "%s: only a scene file can be corrected; `blitref export` writes one", path);
    BLITREF_TRY(status);
    BLITREF_TRY(blitref_document_resolve_paths(l->rough, path, err));
    l->document = json_deep_copy(l->rough);
    return BLITREF_OK;
}

static blitref_status list_sprites(const locator *l, blitref_sprite_list *list, blitref_error *err) {
    for (void *at = json_object_iter(list->sprites); at; at = json_object_iter_next(list->sprites, at)) {
        char *name = blitref_unique_name(list->taken, json_object_iter_key(at));
        const bool noted = name != NULL;
        free(name);
        if (!noted)
            return blitref_fail_memory(err);
    }
    for (size_t i = 0; i < l->desc->sprite_count; i++) {
        const size_t before = json_object_size(list->sprites), skipped = list->skipped.count;
        BLITREF_TRY(blitref_sprite_list_add(list, l->desc->sprites[i], err));
        if (json_object_size(list->sprites) == before)
            return list->skipped.count > skipped
                       ? blitref_fail(err, BLITREF_ERR_FORMAT, "%s", list->skipped.lines[skipped])
                       : blitref_fail(err, BLITREF_ERR_FORMAT, "%s: there is no sprite in it",
                                      l->desc->sprites[i]);
    }
    return BLITREF_OK;
}

static blitref_status load_start(locator *l, blitref_location *result, blitref_error *err) {
    if (l->desc->from)
        BLITREF_TRY(load_rough(l, err));
    else
        l->document = json_pack("{si s[ii]}", "blitref", 1, "size", l->opaque.width, l->opaque.height);
    if (!json_object_get(l->document, "sprites") &&
        json_object_set_new(l->document, "sprites", json_object()) != 0)
        return blitref_fail_memory(err);
    json_t *sprites = json_object_get(l->document, "sprites");
    blitref_sprite_list list = {sprites, json_object(), l->desc->screenshot, BLITREF_MAX_LOCATE_PIXELS};
    const blitref_status status = list_sprites(l, &list, err);
    json_decref(list.taken);
    result->skipped = list.skipped;
    result->searched = json_object_size(sprites);
    BLITREF_TRY(status);
    BLITREF_TRY(blitref_scene_from_json(l->document, l->desc->screenshot, &l->load, &l->start, err));
    const uint32_t count = blitref_scene_sprite_count(l->start);
    if (!(l->wanted = calloc(count + 1, sizeof *l->wanted)))
        return blitref_fail_memory(err);
    for (uint32_t id = 1; id <= count; id++)
        l->wanted[id] = json_object_get(sprites, blitref_scene_sprite(l->start, id)->name) != NULL;
    return BLITREF_OK;
}

static blitref_status check_output(const locator *l, blitref_error *err) {
    const blitref_locate_desc *desc = l->desc;
    if (blitref_kind_by_name(desc->output) != BLITREF_NAMED_NOTHING)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: locate writes a scene file, such as scene.json",
                            desc->output);
    BLITREF_TRY(blitref_output_check(desc->output, desc->screenshot, err));
    if (desc->from)
        BLITREF_TRY(blitref_output_check(desc->output, desc->from, err));
    for (size_t i = 0; i < desc->sprite_count; i++)
        BLITREF_TRY(blitref_output_check(desc->output, desc->sprites[i], err));
    return blitref_output_check_scene(desc->output, l->start, err);
}

/* By the bounds that `verify` holds a capture to. The search's canvases are free by now. */
static blitref_status measure(const locator *l, blitref_location *result, blitref_error *err) {
    const blitref_image *low = &l->search.composite.canvases[0], *high = low + 1, *nearest = low + 2;
    blitref_capture *capture = NULL;
    BLITREF_TRY(blitref_capture_open(&(blitref_capture_desc){&l->screenshot, low->width, low->height},
                                     &capture, err));
    const blitref_observed frame = {l->opaque};
    blitref_status status =
        blitref_draw_bounds(result->scene, result->t, blitref_capture_exact(capture) ? &frame : NULL, low,
                            high, &l->load.engine, err);
    if (status == BLITREF_OK)
        status = blitref_capture_nearest_within(capture, low, high, blitref_image_box(low), nearest, err);
    blitref_capture_free(capture);
    BLITREF_TRY(status);
    blitref_scope scope;
    BLITREF_TRY(blitref_scope_create(&l->desc->compare, low->width, low->height, &scope, err));
    status = blitref_comparison_measure(&(blitref_comparison){&scope, low, high, nearest},
                                        &result->difference, err);
    blitref_scope_free(&scope);
    return status;
}

static void judge(blitref_location *result) {
    result->verdict = result->difference.verdict;
    if (result->verdict == BLITREF_UNDETERMINED)
        result->doubt = "no scene could have failed; narrow the tolerance, the outliers or the mask";
    else if (result->verdict == BLITREF_MATCH && blitref_scene_element_count(result->scene) == 0)
        result->doubt = "the screenshot is one flat colour, so no sprite could be found in it";
    else if (result->verdict == BLITREF_MATCH && result->caveats.undetermined)
        result->doubt =
            "the reference could not draw part of the screen; the caveats say what would settle it";
    result->verdict = result->doubt ? BLITREF_UNDETERMINED : result->verdict;
    result->cut_short &= result->verdict != BLITREF_MATCH;
}

static blitref_status run(locator *l, blitref_location *result, blitref_error *err) {
    const blitref_locate_desc *desc = l->desc;
    BLITREF_TRY(blitref_engine_resolve(&desc->engine, &l->load.engine, err));
    BLITREF_TRY(load_screenshot(l, err));
    BLITREF_TRY(load_start(l, result, err));
    if (desc->output)
        BLITREF_TRY(check_output(l, err));

    l->search = (blitref_sprite_search){l->start, l->wanted, blitref_scene_sprite_count(l->start),
                                        .threads = l->load.engine.threads};
    const int32_t tolerance = (l->screenshot.lossy ? JPEG_ERROR : ROUNDING) + desc->compare.tolerance;
    BLITREF_TRY(blitref_composite_create(&l->opaque, tolerance, &l->search.composite, err));
    BLITREF_TRY(blitref_search_sprites(&l->search, desc->t, &desc->progress, err));
    result->cut_short = l->search.cut_short;
    BLITREF_TRY(blitref_amend_document(&l->search, desc->t, l->rough, l->document, result, err));

    /* What is judged is the document itself, as a later `verify` will read it. */
    BLITREF_TRY(blitref_scene_from_json(l->document, desc->screenshot, &l->load, &result->scene, err));
    BLITREF_TRY(measure(l, result, err));
    BLITREF_TRY(
        blitref_scene_caveats(result->scene, (blitref_frames){desc->t, 1}, NULL, &result->caveats, err));
    judge(result);
    if (!desc->output)
        return BLITREF_OK;
    BLITREF_TRY(blitref_document_relate_paths(l->document, desc->output, err));
    return blitref_document_write(desc->output, json_incref(l->document), err);
}

blitref_status blitref_locate_sprites(const blitref_locate_desc *desc, blitref_location *result,
                                      blitref_error *err) {
    *result = (blitref_location){0};
    if (!desc || !desc->screenshot || (desc->sprite_count ? !desc->sprites : !desc->from))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "give a screenshot, and its sprites or a scene to correct");
    if (desc->compare.alpha)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "locate never reads a screenshot's alpha");
    result->t = desc->t;
    locator l = {desc};
    const blitref_status status = run(&l, result, err);
    blitref_sprite_search_free(&l.search);
    blitref_scene_free(l.start);
    free(l.wanted);
    json_decref(l.rough);
    json_decref(l.document);
    blitref_image_free(&l.opaque);
    blitref_picture_free(&l.screenshot);
    if (status != BLITREF_OK)
        blitref_location_free(result);
    return status;
}

void blitref_location_free(blitref_location *result) {
    if (!result)
        return;
    for (size_t i = 0; i < result->correction_count; i++) {
        free(result->corrections[i].element);
        free(result->corrections[i].fields);
    }
    free(result->corrections);
    blitref_problems_free(&result->skipped);
    blitref_caveats_free(&result->caveats);
    blitref_scene_free(result->scene);
    *result = (blitref_location){0};
}
