/* The page of `diff` on two pictures or two folders. */
#include "report/page/page.h"

#include "formats/files/file.h"
#include "formats/files/walk.h"
#include "report/json/json.h"
#include "report/words.h"
#include "verify/compare/compare.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const state_words[] = {[BLITREF_PAIR_SIZES] = "sizes differ",
                                          [BLITREF_PAIR_MISSING] = "missing",
                                          [BLITREF_PAIR_UNREADABLE] = "unreadable",
                                          [BLITREF_PAIR_MOVING] = NULL};

static json_t *headline_json(const blitref_pair *pair) {
    const blitref_difference *d = &pair->difference;
    if (d->verdict == BLITREF_UNDETERMINED)
        return json_string(
            "No picture could have failed: the mask, the tolerance and the outliers excuse every pixel.");
    if (d->verdict == BLITREF_DIFFERS)
        return blitref_phrase("%" PRId64 " pixel%s (%.3g%%) differ%s, by up to %d level%s: the error is %s.",
                              d->differing_pixels, blitref_plural(d->differing_pixels),
                              100.0 * (double)d->differing_pixels / (double)d->compared_pixels,
                              d->differing_pixels == 1 ? "s" : "", d->max_error, blitref_plural(d->max_error),
                              blitref_spread_name(d->spread));
    const bool lossy = blitref_lost_in_saving(&pair->traits);
    return blitref_phrase("The pictures are the same, %s.", d->differing_pixels
                                                                ? "but for the outliers allowed"
                                                            : d->max_error ? "within the tolerance"
                                                            : lossy        ? "within the loss of saving"
                                                                           : "exactly");
}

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
    if (blitref_lost_in_saving(&pair->traits))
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
    const blitref_difference *difference = &pair->difference;
    blitref_page_subject(page, "reference", pair->reference);
    blitref_page_subject(page, "capture", pair->capture);
    if (pair->state != BLITREF_PAIR_COMPARED) {
        blitref_page_verdict_as_is(page, difference->verdict, state_words[pair->state],
                                   blitref_text_json(pair->problem));
        return BLITREF_OK;
    }
    blitref_page_verdict(page, difference->verdict, headline_json(pair));
    blitref_page_fact(page, "Size", blitref_phrase("%d×%d", pair->width, pair->height));
    blitref_page_fact(page, "Compared pixels", json_integer(difference->compared_pixels));
    blitref_page_add_difference(page, difference);
    blitref_page_add_traits(page, &pair->traits);
    for (const blitref_region *region = difference->regions;
         region < difference->regions + difference->region_count; region++)
        blitref_page_push(
            page, "regions",
            json_pack("{so so}", "box", blitref_box_json(region->box), "text",
                      blitref_phrase("%" PRId64 " px, up to %d", region->pixels, region->max_error)));
    if (difference->total_regions > (int64_t)difference->region_count) {
        blitref_page_set(page, "region_count", json_integer(difference->total_regions));
        blitref_page_set(page, "regions_note",
                         blitref_phrase("The first %d are listed.", (int)difference->region_count));
    }
    if (!blitref_is_plain_file(pair->reference) || !blitref_is_plain_file(pair->capture)) {
        blitref_page_push(page, "notes",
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

/* Pairs that could not be compared, then those that differ, then the undetermined; each by its error. */
static int worst_first(const void *left, const void *right) {
    static const int ranks[] = {[BLITREF_DIFFERS] = 1, [BLITREF_UNDETERMINED] = 2, [BLITREF_MATCH] = 3};
    const blitref_pair *a = *(const blitref_pair *const *)left, *b = *(const blitref_pair *const *)right;
    const int by_rank =
        (a->problem ? 0 : ranks[a->difference.verdict]) - (b->problem ? 0 : ranks[b->difference.verdict]);
    const int by_error =
        (a->difference.rmse < b->difference.rmse) - (a->difference.rmse > b->difference.rmse);
    return by_rank ? by_rank : by_error ? by_error : (a > b) - (a < b);
}

typedef struct folders {
    const blitref_pair **order;
    const blitref_diff_options *options;
} folders;

static blitref_status build_case(const void *context, size_t row, blitref_page *page, json_t *thumbnails,
                                 blitref_error *err) {
    const folders *f = context;
    return blitref_pair_page(page, f->order[row], f->options, thumbnails, err);
}

static json_t *row_json(const blitref_pair *pair, size_t rank) {
    const blitref_difference *d = &pair->difference;
    json_t *name = blitref_text_json(pair->name),
           *verdict = blitref_verdict_cell_json(d->verdict, state_words[pair->state], rank);
    if (pair->problem)
        return json_pack("[onoonnn]", name, verdict, blitref_text_json(pair->problem));
    return json_pack("[onos?Iio]", name, verdict,
                     d->spread == BLITREF_SPREAD_NONE ? NULL : blitref_spread_name(d->spread),
                     (json_int_t)d->differing_pixels, d->max_error, blitref_number_json(d->rmse));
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

static blitref_status folders_page(blitref_page *page, const blitref_diff_result *result,
                                   const blitref_diff_options *options, blitref_error *err) {
    const size_t count = result->count, worst = result->failed ? result->failed : result->undetermined;
    size_t uncompared = 0;
    for (size_t i = 0; i < count; i++)
        uncompared += result->pairs[i].state >= BLITREF_PAIR_MISSING;
    add_folder(page, "reference", result, false);
    add_folder(page, "capture", result, true);
    blitref_page_verdict(page, result->verdict,
                         worst ? blitref_phrase("%zu of %zu pair%s %s.", worst, count,
                                                blitref_plural((int64_t)count),
                                                !result->failed ? "could not have failed"
                                                : uncompared    ? "failed"
                                                : worst == 1    ? "differs"
                                                                : "differ")
                               : blitref_phrase("Every pair matches, %zu in all.", count));
    blitref_page_fact(page, "Match", json_integer((json_int_t)result->passed));
    blitref_page_fact(page, "Differ", json_integer((json_int_t)(result->failed - uncompared)));
    if (uncompared)
        blitref_page_fact(page, "Missing or unreadable", json_integer((json_int_t)uncompared));
    blitref_page_fact(page, "Undetermined", json_integer((json_int_t)result->undetermined));
    blitref_page_fact(page, "Differing pixels", json_integer(result->differing_pixels));
    blitref_page_fact(page, "Largest error", json_integer(result->max_error));
    const folders f = {calloc(count + 1, sizeof(const blitref_pair *)), options};
    if (!f.order)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        f.order[i] = &result->pairs[i];
    qsort(f.order, count, sizeof(const blitref_pair *), worst_first);
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        rows = blitref_json_push(rows, row_json(f.order[i], i));
    json_t *columns = json_pack("[sssssss]", "Picture", "Reference, capture, heat map", "Verdict", "Finding",
                                "Differing pixels", "Largest error", "RMSE");
    const blitref_status status =
        blitref_page_add_cases(page, columns, rows, build_case, &f, &options->engine, err);
    free(f.order);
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
    blitref_page_add_result(&page, blitref_diff_json(result));
    const blitref_status status = result->folders
                                      ? folders_page(&page, result, options, err)
                                      : blitref_pair_page(&page, result->pairs, options, NULL, err);
    return blitref_page_write(&page, status, path, err);
}
