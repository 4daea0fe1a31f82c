/* The page of `diff` on two pictures or two folders. */
#include "report/page/page.h"

#include "formats/files/file.h"
#include "formats/files/walk.h"

#include <stdlib.h>

typedef struct onlooker {
    blitref_page *page;
    const blitref_compare_options *compare;
    json_t *thumbnails;
} onlooker;

static blitref_status add_view(void *context, size_t index, const blitref_pair *pair,
                               const blitref_image *reference, const blitref_image *capture,
                               blitref_error *err) {
    (void)index;
    const onlooker *o = context;
    json_t *view = NULL;
    blitref_picture saved = {0};
    if (!pair->traits.exact)
        BLITREF_TRY(blitref_picture_load(pair->capture, &saved, err));
    const blitref_view_desc desc = {reference, capture, .compare = o->compare,
                                    .saved = saved.image.pixels ? &saved.image : NULL,
                                    .traits = &pair->traits};
    const blitref_status status = blitref_view_make(&desc, &view, o->thumbnails, err);
    blitref_picture_free(&saved);
    BLITREF_TRY(status);
    blitref_page_push(o->page, "views", view);
    blitref_page_set_up_views(o->page, pair->width, pair->height, "Error in levels");
    return BLITREF_OK;
}

blitref_status blitref_pair_page(blitref_page *page, const blitref_pair *pair,
                                 const blitref_diff_options *options, json_t *thumbnails,
                                 blitref_error *err) {
    blitref_page_subject(page, "reference", pair->reference);
    blitref_page_subject(page, "capture", pair->capture);
    blitref_page_add_result(page, blitref_pair_result(pair));
    if (pair->state != BLITREF_PAIR_COMPARED)
        return BLITREF_OK;
    if (!blitref_is_plain_file(pair->reference) || !blitref_is_plain_file(pair->capture)) {
        blitref_page_set(page, "detail",
                         json_string("A stream cannot be read twice, so this page has no pictures."));
        return BLITREF_OK;
    }
    onlooker o = {page, &options->compare, thumbnails};
    const blitref_diff_options again = {.compare = options->compare,
                                        .undo = options->undo,
                                        .capture = options->capture,
                                        .observer = {add_view, &o},
                                        .engine = options->engine};
    blitref_diff_result result;
    BLITREF_TRY(blitref_diff(pair->reference, pair->capture, &again, &result, err));
    blitref_diff_result_free(&result);
    return BLITREF_OK;
}

typedef struct folders {
    const blitref_diff_result *found;
    const blitref_diff_options *options;
} folders;

static blitref_status build_case(const void *context, size_t index, blitref_page *page, json_t *thumbnails,
                                 blitref_error *err) {
    const folders *f = context;
    return blitref_pair_page(page, &f->found->pairs[index], f->options, thumbnails, err);
}

/* A pair's path is its folder's, and then a name with as many parts as the pair's own. */
static void add_folder(blitref_page *page, const char *label, const blitref_diff_result *result,
                       bool capture) {
    for (const blitref_pair *pair = result->pairs; pair < result->pairs + result->count; pair++) {
        const char *path = capture ? pair->capture : pair->reference;
        if (!path)
            continue;
        size_t end = strlen(path);
        for (const char *part = pair->name; part && end > 0; part = strchr(part + 1, '/'))
            while (--end > 0 && path[end] != '/')
                continue;
        blitref_page_push(
            page, "subjects",
            json_pack("[so]", label, end ? blitref_phrase("%.*s", (int)end, path) : json_string(".")));
        return;
    }
}

/* Pairs that could not be compared come first, then those that differ, then the undetermined. */
static blitref_status folders_page(blitref_page *page, const blitref_diff_result *found,
                                   const blitref_diff_options *options, blitref_error *err) {
    static const int32_t ranks[] = {[BLITREF_DIFFERS] = 1, [BLITREF_UNDETERMINED] = 2, [BLITREF_MATCH] = 3};
    add_folder(page, "reference", found, false);
    add_folder(page, "capture", found, true);
    blitref_ranked_case *cases = calloc(found->count + 1, sizeof *cases);
    if (!cases)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < found->count; i++) {
        const blitref_pair *pair = &found->pairs[i];
        cases[i] = (blitref_ranked_case){i, pair->problem ? 0 : ranks[pair->difference.verdict],
                                         pair->difference.rmse};
    }
    json_t *result = blitref_diff_result_of(found);
    const blitref_status status = blitref_page_add_cases(page, result, cases, build_case,
                                                         &(folders){found, options}, &options->engine, err);
    json_decref(result);
    free(cases);
    return status;
}

blitref_status blitref_report_diff(const char *path, const blitref_diff_result *result,
                                   const blitref_diff_options *options, blitref_error *err) {
    const blitref_diff_options defaults = {.undo = false};
    options = options ? options : &defaults;
    for (const blitref_pair *pair = result->pairs; pair < result->pairs + result->count; pair++) {
        BLITREF_TRY(blitref_output_check(path, pair->reference ? pair->reference : "", err));
        BLITREF_TRY(blitref_output_check(path, pair->capture ? pair->capture : "", err));
    }
    blitref_page page = blitref_page_start("diff");
    page.progress = &options->progress;
    const blitref_status status = result->folders
                                      ? folders_page(&page, result, options, err)
                                      : blitref_pair_page(&page, result->pairs, options, NULL, err);
    return blitref_page_write(&page, status, path, err);
}
