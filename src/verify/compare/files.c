#include "blitref/files.h"
#include "base/box.h"
#include "base/engine.h"
#include "base/text.h"
#include "blitref/recording.h"
#include "formats/files/file.h"
#include "formats/files/guard.h"
#include "formats/files/pairing.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/source/source.h"
#include "verify/compare/compare.h"
#include "verify/compare/pair.h"
#include "verify/compare/recordings.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct diff_run {
    const blitref_diff_options *options;
    blitref_diff_result *result;
    int32_t threads_a_pair;
} diff_run;

/* NULL without memory. */
static char *heat_map_path(const char *output, const blitref_pair *pair) {
    if (!pair->name)
        return strdup(output);
    return blitref_format("%s/%s%s", output, pair->name,
                          blitref_path_has_extension(pair->name, ".png") ? "" : ".png");
}

static blitref_status save_heat_map(const blitref_diff_options *options, const blitref_pair *pair,
                                    const blitref_image *reference, const blitref_image *capture,
                                    blitref_error *err) {
    char *path = heat_map_path(options->heat_map, pair);
    if (!path)
        return blitref_fail_memory(err);
    blitref_picture map = {0};
    blitref_status status = blitref_heat_map(reference, capture, &options->compare, &map.image, err);
    if (status == BLITREF_OK)
        status = blitref_picture_save(path, &map, err);
    blitref_picture_free(&map);
    free(path);
    return status;
}

/* What one pair's observer needs, and whether a failure was its own and not the pictures'. */
typedef struct pair_watch {
    const blitref_diff_options *options;
    bool reached;
} pair_watch;

static blitref_status see_pair(void *context, size_t index, const blitref_pair *pair,
                               const blitref_image *reference, const blitref_image *capture,
                               blitref_error *err) {
    pair_watch *watch = context;
    const blitref_diff_options *options = watch->options;
    watch->reached = true;
    if (options->heat_map && (!pair->name || pair->difference.verdict == BLITREF_DIFFERS))
        BLITREF_TRY(save_heat_map(options, pair, reference, capture, err));
    const blitref_pair_observer observer = options->observer;
    return observer.see ? observer.see(observer.context, index, pair, reference, capture, err) : BLITREF_OK;
}

static blitref_status compare_moving(blitref_pair *pair, const blitref_diff_options *options,
                                     blitref_error *err) {
    const blitref_source_options reading = {.engine = {options->engine.cpu, 1}};
    blitref_recording_difference found;
    BLITREF_TRY(blitref_diff_recordings(pair->reference, pair->capture, &reading,
                                        &(blitref_recording_options){.compare = options->compare}, &found,
                                        err));
    pair->state = BLITREF_PAIR_MOVING;
    pair->difference = found.worst_difference;
    pair->difference.verdict = found.verdict;
    pair->problem =
        blitref_format("%" PRId64 " of %" PRId64 " frames differ%s%s", found.differing_frames,
                       found.pair_count, found.reason ? ". " : "", found.reason ? found.reason : "");
    blitref_recording_difference_free(&found);
    return pair->problem ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status compare_pair(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const diff_run *run = context;
    blitref_pair *pair = &run->result->pairs[index];
    if (!pair->reference || !pair->capture)
        return blitref_pair_give_up(
            pair, BLITREF_PAIR_MISSING,
            pair->reference ? "only in the first folder" : "only in the second folder", err);
    blitref_diff_options options = *run->options;
    const bool needs_pixels = options.observer.see || (options.heat_map && !pair->name);
    pair_watch watch = {run->options, false};
    options.observer = (blitref_pair_observer){see_pair, &watch};
    const blitref_status status =
        pair->name && blitref_pair_moves(pair->reference, pair->capture, false)
            ? compare_moving(pair, &options, err)
            : blitref_pair_compare(pair, index, &options, needs_pixels, run->threads_a_pair, err);
    if (status == BLITREF_OK || status == BLITREF_ERR_MEMORY || !pair->name || watch.reached)
        return status;
    return blitref_pair_give_up(pair, BLITREF_PAIR_UNREADABLE, err->message, err);
}

/* The result has room for it. Each string may be NULL. */
static blitref_status add_pair(blitref_diff_result *result, const char *name, const char *reference,
                               const char *capture, blitref_error *err) {
    blitref_pair *pair = &result->pairs[result->count++];
    if ((name && !(pair->name = strdup(name))) || (reference && !(pair->reference = strdup(reference))) ||
        (capture && !(pair->capture = strdup(capture))))
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

static blitref_status make_room(blitref_diff_result *result, size_t count, blitref_error *err) {
    result->pairs = calloc(count, sizeof *result->pairs);
    if (!result->pairs)
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

static int by_name(const void *a, const void *b) {
    return blitref_natural_order(((const blitref_pair *)a)->name, ((const blitref_pair *)b)->name);
}

static blitref_status pair_listings(const char *const folders[2], blitref_listing listings[2],
                                    blitref_diff_result *result, blitref_error *err) {
    for (size_t i = 0; i < 2; i++)
        BLITREF_TRY(blitref_listing_add_pictures(&listings[i], folders[i], true, err));
    if (!listings[0].count && !listings[1].count)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s and %s hold no pictures", folders[0], folders[1]);
    blitref_listings_pair(&listings[0], &listings[1]);
    BLITREF_TRY(make_room(result, listings[0].count + listings[1].count, err));
    for (size_t i = 0; i < listings[0].count; i++) {
        const blitref_named_file *entry = &listings[0].items[i];
        BLITREF_TRY(
            add_pair(result, entry->name, entry->path, entry->partner ? entry->partner->path : NULL, err));
    }
    for (size_t i = 0; i < listings[1].count; i++) {
        const blitref_named_file *entry = &listings[1].items[i];
        if (!entry->partner)
            BLITREF_TRY(add_pair(result, entry->name, NULL, entry->path, err));
    }
    qsort(result->pairs, result->count, sizeof *result->pairs, by_name);
    return BLITREF_OK;
}

static blitref_status list_folders(const char *const folders[2], blitref_diff_result *result,
                                   blitref_error *err) {
    blitref_listing listings[2] = {0};
    const blitref_status status = pair_listings(folders, listings, result, err);
    blitref_listing_free(&listings[0]);
    blitref_listing_free(&listings[1]);
    return status;
}

/* In a folder the names are not the user's choice, so only the map of an earlier run may give way. */
static blitref_status spare_other_files(const char *path, blitref_error *err) {
    if (access(path, F_OK) != 0)
        return BLITREF_OK;
    blitref_picture earlier;
    const blitref_status status = blitref_picture_load(path, &earlier, NULL);
    if (status == BLITREF_ERR_MEMORY)
        return blitref_fail_memory(err);
    const bool is_map = status == BLITREF_OK && blitref_is_heat_map(&earlier.image);
    if (status == BLITREF_OK)
        blitref_picture_free(&earlier);
    return is_map ? BLITREF_OK
                  : blitref_fail(err, BLITREF_ERR_IO,
                                 "%s: this is not a heat map, and one may take its name; choose another "
                                 "folder, or add --force",
                                 path);
}

static blitref_status check_heat_maps(const blitref_diff_options *options, const blitref_diff_result *result,
                                      json_t *inputs, blitref_error *err) {
    for (size_t i = 0; i < result->count; i++) {
        BLITREF_TRY(blitref_guard_add(inputs, result->pairs[i].reference, err));
        BLITREF_TRY(blitref_guard_add(inputs, result->pairs[i].capture, err));
    }
    for (size_t i = 0; i < result->count; i++) {
        char *path = heat_map_path(options->heat_map, &result->pairs[i]);
        if (!path)
            return blitref_fail_memory(err);
        blitref_status status = blitref_guard_check(inputs, path, err);
        if (status == BLITREF_OK && result->folders && !options->force)
            status = spare_other_files(path, err);
        free(path);
        BLITREF_TRY(status);
    }
    return BLITREF_OK;
}

static blitref_status list_pairs(const char *const paths[2], const char *heat_map,
                                 blitref_diff_result *result, blitref_error *err) {
    for (size_t i = 0; i < 2; i++)
        if (access(paths[i], F_OK) != 0)
            return blitref_fail_errno(err, paths[i], "open");
    result->folders = blitref_is_folder(paths[0]);
    if (result->folders != blitref_is_folder(paths[1]))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s is a folder and %s is a file; give two of a kind",
                            paths[!result->folders], paths[result->folders]);
    if (result->folders)
        return list_folders(paths, result, err);
    if (heat_map && strchr(blitref_path_name(heat_map), '.') && !blitref_path_has_extension(heat_map, ".png"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: a heat map is a PNG; end its name with .png",
                            heat_map);
    BLITREF_TRY(make_room(result, 1, err));
    return add_pair(result, NULL, paths[0], paths[1], err);
}

static void sum_up(blitref_diff_result *result, int32_t channels) {
    double squared_error = 0;
    for (size_t i = 0; i < result->count; i++) {
        const blitref_difference *difference = &result->pairs[i].difference;
        result->passed += difference->verdict == BLITREF_MATCH;
        result->failed += difference->verdict == BLITREF_DIFFERS;
        result->undetermined += difference->verdict == BLITREF_UNDETERMINED;
        result->compared_pixels += difference->compared_pixels;
        result->differing_pixels += difference->differing_pixels;
        result->max_error = blitref_max(result->max_error, difference->max_error);
        squared_error += (double)difference->squared_error;
    }
    result->rmse = squared_error > 0 ? sqrt(squared_error / ((double)result->compared_pixels * channels)) : 0;
    result->verdict = result->failed         ? BLITREF_DIFFERS
                      : result->undetermined ? BLITREF_UNDETERMINED
                                             : BLITREF_MATCH;
}

blitref_status blitref_diff(const char *reference, const char *capture, const blitref_diff_options *options,
                            blitref_diff_result *result, blitref_error *err) {
    *result = (blitref_diff_result){0};
    const blitref_diff_options given = options ? *options : (blitref_diff_options){0};
    blitref_engine engine;
    BLITREF_TRY(blitref_engine_resolve(&given.engine, &engine, err));
    blitref_status status = list_pairs((const char *[]){reference, capture}, given.heat_map, result, err);
    if (status == BLITREF_OK && given.heat_map) {
        json_t *inputs = json_object();
        status = check_heat_maps(&given, result, inputs, err);
        json_decref(inputs);
    }
    diff_run run = {&given, result, result->count == 1 ? engine.threads : 1};
    if (status == BLITREF_OK)
        status = blitref_parallel_for(result->count, engine.threads, compare_pair, &run,
                                      result->folders ? &given.progress : NULL, err);
    if (status == BLITREF_OK)
        sum_up(result, 3 + given.compare.alpha);
    else
        blitref_diff_result_free(result);
    return status;
}

void blitref_diff_result_free(blitref_diff_result *result) {
    if (!result)
        return;
    for (size_t i = 0; i < result->count; i++)
        blitref_pair_free(&result->pairs[i]);
    free(result->pairs);
    *result = (blitref_diff_result){0};
}
