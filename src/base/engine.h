/* Choosing the CPU path and the threads, and reporting progress. */
#ifndef BLITREF_BASE_ENGINE_H
#define BLITREF_BASE_ENGINE_H

#include "base/error.h"

/* Checks `wanted` (may be NULL) and fills in its defaults. */
blitref_status blitref_engine_resolve(const blitref_engine *wanted, blitref_engine *engine,
                                      blitref_error *err);

blitref_status blitref_progress_report(const blitref_progress *progress, int64_t done, int64_t total,
                                       blitref_error *err);

/* Runs job(context, i, thread, err) for each i below `count`, in parallel; `thread` is below `threads`.
 * Jobs after one that failed may be skipped. The error is that of the lowest i that fails, whatever the
 * number of threads. `progress` may be NULL. */
typedef blitref_status (*blitref_job)(void *context, size_t index, int32_t thread, blitref_error *err);
blitref_status blitref_parallel_for(size_t count, int32_t threads, blitref_job job, void *context,
                                    const blitref_progress *progress, blitref_error *err);

#endif
