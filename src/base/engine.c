#include "base/engine.h"

#include "base/box.h"
#include "base/names.h"

#include <omp.h>
#include <stdatomic.h>

static const char *const cpu_names[] = {"auto", "scalar", "sse2", "avx2", "avx512", "neon"};

bool blitref_cpu_available(blitref_cpu cpu) {
    switch (cpu) {
    case BLITREF_CPU_AUTO:
    case BLITREF_CPU_SCALAR:
#if defined(__aarch64__)
    case BLITREF_CPU_NEON:
#elif defined(__x86_64__)
    case BLITREF_CPU_SSE2:
#endif
        return true;
#ifdef __x86_64__
    case BLITREF_CPU_AVX2:
        return __builtin_cpu_supports("avx2");
    case BLITREF_CPU_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512vl");
#endif
    default:
        return false;
    }
}

blitref_cpu blitref_cpu_best(void) {
    blitref_cpu cpu = BLITREF_CPU_NEON;
    while (!blitref_cpu_available(cpu))
        cpu--;
    return cpu;
}

const char *blitref_cpu_name(blitref_cpu cpu) {
    return (size_t)cpu < BLITREF_COUNT(cpu_names) ? cpu_names[cpu] : "unknown";
}

blitref_status blitref_cpu_from_name(const char *name, blitref_cpu *cpu, blitref_error *err) {
    size_t index = 0;
    BLITREF_TRY(blitref_name_lookup(name, cpu_names, BLITREF_COUNT(cpu_names), "CPU path", &index, err));
    *cpu = (blitref_cpu)index;
    return BLITREF_OK;
}

blitref_status blitref_engine_resolve(const blitref_engine *wanted, blitref_engine *engine,
                                      blitref_error *err) {
    *engine = wanted ? *wanted : (blitref_engine){0};
    if (!blitref_cpu_available(engine->cpu))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "this machine cannot run the %s path; its fastest is %s",
                            blitref_cpu_name(engine->cpu), blitref_cpu_name(blitref_cpu_best()));
    if (engine->threads < 0 || engine->threads > BLITREF_MAX_THREADS)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%d threads; allowed are 0 (automatic) to %d",
                            engine->threads, BLITREF_MAX_THREADS);
    if (engine->cpu == BLITREF_CPU_AUTO)
        engine->cpu = blitref_cpu_best();
    if (engine->threads == 0)
        engine->threads = blitref_min(omp_get_max_threads(), BLITREF_MAX_THREADS);
    return BLITREF_OK;
}

blitref_status blitref_progress_report(const blitref_progress *progress, int64_t done, int64_t total,
                                       blitref_error *err) {
    if (progress && progress->report && !progress->report(progress->context, done, total))
        return blitref_fail(err, BLITREF_ERR_CANCELLED, "cancelled");
    return BLITREF_OK;
}

blitref_status blitref_parallel_for(size_t count, int32_t threads, blitref_job job, void *context,
                                    const blitref_progress *progress, blitref_error *err) {
    atomic_size_t first_failure = count;
    blitref_status result = BLITREF_OK;
    int64_t done = 0;
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for schedule(dynamic) \
    num_threads(blitref_clamp((int64_t)count, 1, blitref_max(threads, 1)))
    for (size_t i = 0; i < count; i++) {
        if (i > first_failure)
            continue;
        blitref_error job_err;
        blitref_status status = job(context, i, omp_get_thread_num(), &job_err);
        omp_set_lock(&lock);
        if (status == BLITREF_OK)
            status = blitref_progress_report(progress, ++done, (int64_t)count, &job_err);
        if (status != BLITREF_OK && i < first_failure) {
            first_failure = i;
            result = status;
            if (err)
                *err = job_err;
        }
        omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
    return result;
}
