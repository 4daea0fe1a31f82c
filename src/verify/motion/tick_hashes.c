/* Threads take runs of ticks. A frame's hash is that of its rows' hashes, so only redrawn rows are read. */
#include "verify/motion/tick_hashes.h"

#include "base/engine.h"
#include "base/image.h"
#include "scene/player.h"
#include "verify/motion/blocks.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { RUNS_A_THREAD = 8, LONGEST_RUN = 256 };

typedef struct worker {
    blitref_player player;
    uint64_t *rows;
} worker;

typedef struct hash_job {
    const blitref_unread_ticks *ticks;
    blitref_box region;
    const blitref_progress *progress;
    int64_t run;
    worker *workers;
    uint64_t *hashes;
} hash_job;

static uint64_t hash_row(const blitref_player *player, blitref_box row) {
    if (player->list.target_alpha)
        return blitref_frame_hash(&(blitref_stored_frame){.frame.image = player->frame}, row);
    return XXH3_64bits(blitref_image_at(&player->frame, row.x, row.y), 4 * (size_t)row.width);
}

static blitref_status hash_run(void *context, size_t index, int32_t thread, blitref_error *err) {
    const hash_job *job = context;
    const blitref_unread_ticks *ticks = job->ticks;
    const blitref_box region = job->region;
    worker *w = &job->workers[thread];
    const size_t row_bytes = (size_t)region.height * sizeof *w->rows;
    if (!w->rows) {
        BLITREF_TRY(blitref_player_create(ticks->scene, BLITREF_RGBA, &(blitref_engine){ticks->engine.cpu, 1},
                                          &w->player, err));
        if (!(w->rows = malloc(row_bytes)))
            return blitref_fail_memory(err);
    }
    const int64_t first = (int64_t)index * job->run;
    for (int64_t i = first; i < first + job->run && i < ticks->frames.count; i++) {
        BLITREF_TRY(blitref_player_show(&w->player, ticks->frames.first + (double)i, err));
        const blitref_box redrawn = blitref_box_intersect(w->player.redrawn, region);
        for (int32_t y = redrawn.y; y < redrawn.y + redrawn.height; y++)
            w->rows[y - region.y] = hash_row(&w->player, (blitref_box){region.x, y, region.width, 1});
        job->hashes[i] =
            i > first && blitref_box_empty(redrawn) ? job->hashes[i - 1] : XXH3_64bits(w->rows, row_bytes);
    }
    return BLITREF_OK;
}

static bool report_ticks(void *context, int64_t done, int64_t total) {
    const hash_job *job = context;
    const int64_t count = job->ticks->frames.count;
    return blitref_progress_report(job->progress, done * count / total, count, NULL) == BLITREF_OK;
}

blitref_status blitref_hash_ticks(const blitref_unread_ticks *ticks, blitref_box region,
                                  const blitref_progress *progress, uint64_t *hashes, blitref_error *err) {
    const int32_t threads = ticks->engine.threads;
    const int64_t count = ticks->frames.count,
                  run = blitref_clamp(count / (RUNS_A_THREAD * threads), 1, LONGEST_RUN);
    hash_job job = {ticks, region, progress, run, calloc((size_t)threads, sizeof *job.workers)};
    job.hashes = hashes;
    if (!job.workers)
        return blitref_fail_memory(err);
    const blitref_status status = blitref_parallel_for((size_t)((count + run - 1) / run), threads, hash_run,
                                                       &job, &(blitref_progress){report_ticks, &job}, err);
    for (worker *w = job.workers; w < job.workers + threads; w++) {
        blitref_player_free(&w->player);
        free(w->rows);
    }
    free(job.workers);
    return status;
}
