/* Running a suite's cases in parallel. Those of one scene run close together, so that it is read once and
 * only a few scenes are in memory at a time. */
#include "base/array.h"
#include "base/engine.h"
#include "formats/files/file.h"
#include "verify/suite/case.h"

#include <errno.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct shared_scene {
    omp_lock_t lock;
    blitref_scene *scene;
    size_t users; /* cases that have not finished with it */
} shared_scene;

typedef struct task {
    blitref_case_result *result;
    shared_scene *shared;
    size_t team, turn; /* the scenes of a team take turns, so that no thread waits while another reads one */
} task;

typedef struct suite_run {
    const blitref_suite *suite;
    const blitref_suite_options *options;
    blitref_engine case_engine;
    task *tasks;
    shared_scene *scenes;
    size_t scene_count;
} suite_run;

static int text_order(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "");
}

static int scene_order(const blitref_case *a, const blitref_case *b) {
    const int orders[] = {
        text_order(a->scene, b->scene),
        text_order(a->load.names, b->load.names),
        memcmp(&a->load.assume, &b->load.assume, sizeof a->load.assume),
        (a->load.hold > b->load.hold) - (a->load.hold < b->load.hold),
        a->load.at_rest - b->load.at_rest,
        memcmp(&a->load.contract, &b->load.contract, sizeof a->load.contract),
    };
    for (size_t i = 0; i < BLITREF_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int by_scene(const void *left, const void *right) {
    const blitref_case *a = ((const task *)left)->result->given, *b = ((const task *)right)->result->given;
    const int order = scene_order(a, b);
    return order ? order : (a > b) - (a < b);
}

static int by_turn(const void *left, const void *right) {
    const task *a = left, *b = right;
    if (a->team != b->team)
        return a->team < b->team ? -1 : 1;
    if (a->turn != b->turn)
        return a->turn < b->turn ? -1 : 1;
    return (a->shared > b->shared) - (a->shared < b->shared);
}

static blitref_status take_scene(shared_scene *shared, const blitref_case *item, blitref_case_run *run,
                                 blitref_error *err) {
    blitref_load_options options = item->load;
    options.engine = run->engine;
    omp_set_lock(&shared->lock);
    const blitref_status status =
        shared->scene ? BLITREF_OK : blitref_scene_load(item->scene, &options, &shared->scene, err);
    run->scene = shared->scene;
    omp_unset_lock(&shared->lock);
    return status;
}

static void leave_scene(shared_scene *shared) {
    omp_set_lock(&shared->lock);
    if (--shared->users == 0) {
        blitref_scene_free(shared->scene);
        shared->scene = NULL;
    }
    omp_unset_lock(&shared->lock);
}

static blitref_status check_output(const char *output, const blitref_case *item, const blitref_scene *scene,
                                   blitref_error *err) {
    const char *const inputs[] = {item->scene, item->reference, item->capture, item->mask, item->load.names};
    for (size_t i = 0; output && i < BLITREF_COUNT(inputs); i++)
        if (inputs[i])
            BLITREF_TRY(blitref_output_check(output, inputs[i], err));
    for (size_t i = 0; output && scene && blitref_scene_source(scene, i); i++)
        BLITREF_TRY(blitref_output_check(output, blitref_scene_source(scene, i), err));
    return BLITREF_OK;
}

/* A pattern of numbered files names no file itself. */
static bool is_missing(const char *capture) {
    return !capture || (access(capture, F_OK) != 0 && errno == ENOENT && !strchr(capture, '%'));
}

static blitref_status give_up(blitref_case_result *result, blitref_case_outcome outcome, char *note,
                              blitref_error *err) {
    blitref_case_result_free(result);
    result->outcome = outcome;
    result->verdict = BLITREF_DIFFERS;
    return blitref_case_note(result, note, err);
}

static blitref_status run_case(const suite_run *all, const task *job, blitref_error *err) {
    blitref_case_result *result = job->result;
    const blitref_case *item = result->given;
    if (item->problem)
        return give_up(result, BLITREF_CASE_ERROR, strdup(item->problem), err);
    blitref_case_run run = {.index = (size_t)(item - all->suite->cases),
                            .observer = all->options->observer,
                            .engine = all->case_engine};
    blitref_status status = item->scene ? take_scene(job->shared, item, &run, err) : BLITREF_OK;
    BLITREF_TRY(check_output(all->options->output, item, run.scene, err));
    if (is_missing(item->capture))
        return give_up(
            result, BLITREF_CASE_MISSING,
            blitref_format("there is no capture %s", item->capture ? item->capture : "of that name"), err);
    if (status == BLITREF_OK)
        status = blitref_case_measure(&run, result, err);
    if (status == BLITREF_OK)
        return blitref_case_judge(result, err);
    if (status == BLITREF_ERR_MEMORY || run.observer_failed)
        return status;
    return give_up(result, BLITREF_CASE_ERROR, strdup(err->message), err);
}

static blitref_status run_task(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const suite_run *all = context;
    const task *job = &all->tasks[index];
    const double start = omp_get_wtime();
    const blitref_status status = run_case(all, job, err);
    leave_scene(job->shared);
    job->result->seconds = omp_get_wtime() - start;
    return status;
}

static void plan(suite_run *all, const blitref_suite_result *result) {
    for (size_t i = 0; i < result->count; i++)
        all->tasks[i].result = &result->cases[i];
    qsort(all->tasks, result->count, sizeof *all->tasks, by_scene);
    for (size_t i = 0; i < result->count; i++) {
        if (i == 0 || scene_order(all->tasks[i - 1].result->given, all->tasks[i].result->given) != 0)
            omp_init_lock(&all->scenes[all->scene_count++].lock);
        all->tasks[i].shared = &all->scenes[all->scene_count - 1];
        all->tasks[i].team = (all->scene_count - 1) / (size_t)all->case_engine.threads;
        all->tasks[i].turn = all->tasks[i].shared->users++;
    }
    qsort(all->tasks, result->count, sizeof *all->tasks, by_turn);
}

static void count_outcomes(blitref_suite_result *result) {
    for (size_t i = 0; i < result->count; i++) {
        const blitref_case_outcome outcome = result->cases[i].outcome;
        result->passed += outcome < BLITREF_CASE_UNDETERMINED;
        result->undetermined += outcome == BLITREF_CASE_UNDETERMINED;
        result->failed += outcome > BLITREF_CASE_UNDETERMINED;
    }
    result->verdict = result->failed         ? BLITREF_DIFFERS
                      : result->undetermined ? BLITREF_UNDETERMINED
                                             : BLITREF_MATCH;
}

static blitref_status run_shard(suite_run *all, blitref_suite_result *result, blitref_error *err) {
    const blitref_suite_options *options = all->options;
    const size_t first = options->shards ? (size_t)options->shard - 1 : 0,
                 step = options->shards ? (size_t)options->shards : 1;
    const size_t most = all->suite->count / step + 1;
    result->cases = calloc(most, sizeof *result->cases);
    all->tasks = calloc(most, sizeof *all->tasks);
    all->scenes = calloc(most, sizeof *all->scenes);
    if (!result->cases || !all->tasks || !all->scenes)
        return blitref_fail_memory(err);
    for (size_t i = first; i < all->suite->count; i += step)
        result->cases[result->count++].given = &all->suite->cases[i];
    plan(all, result);
    const int32_t threads = all->case_engine.threads;
    if (result->count > 1)
        all->case_engine.threads = 1;
    BLITREF_TRY(blitref_parallel_for(result->count, threads, run_task, all, &options->progress, err));
    count_outcomes(result);
    return BLITREF_OK;
}

blitref_status blitref_suite_run(const blitref_suite *suite, const blitref_suite_options *options,
                                 blitref_suite_result *result, blitref_error *err) {
    *result = (blitref_suite_result){.suite = suite};
    const blitref_suite_options given = options ? *options : (blitref_suite_options){0};
    if (!suite->count)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the suite is empty");
    if ((given.shard || given.shards) && (given.shard < 1 || given.shard > given.shards))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "shard %d of %d; shards are counted from 1 to their number", given.shard,
                            given.shards);
    for (size_t i = 0; i < suite->count; i++) {
        BLITREF_TRY(blitref_case_check(&suite->cases[i], err));
        BLITREF_TRY(check_output(given.output, &suite->cases[i], NULL, err));
    }
    suite_run all = {.suite = suite, .options = &given};
    BLITREF_TRY(blitref_engine_resolve(&given.engine, &all.case_engine, err));
    const blitref_status status = run_shard(&all, result, err);
    for (size_t i = 0; i < all.scene_count; i++) {
        blitref_scene_free(all.scenes[i].scene);
        omp_destroy_lock(&all.scenes[i].lock);
    }
    free(all.scenes);
    free(all.tasks);
    if (status != BLITREF_OK)
        blitref_suite_result_free(result);
    return status;
}

void blitref_suite_result_free(blitref_suite_result *result) {
    if (!result)
        return;
    for (size_t i = 0; i < result->count; i++)
        blitref_case_result_free(&result->cases[i]);
    free(result->cases);
    *result = (blitref_suite_result){0};
}
