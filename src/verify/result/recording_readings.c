/* A recording against each reading of a scene's unknown cells. */
#include "blitref/recording.h"
#include "verify/result/readings.h"

#include <string.h>
#include <sys/stat.h>

typedef struct rerun {
    const char *path;
    const blitref_source_options *source_options;
    const blitref_recording_options *options;
} rerun;

static blitref_status judge(void *context, const blitref_scene *scene, blitref_verdict *verdict,
                            blitref_error *err) {
    const rerun *r = context;
    blitref_source *source = NULL;
    blitref_recording recording = {0};
    BLITREF_TRY(blitref_source_open(r->path, r->source_options, &source, err));
    const blitref_status status = blitref_verify_recording(scene, source, r->options, &recording, err);
    *verdict = recording.verdict;
    blitref_recording_free(&recording);
    blitref_source_free(source);
    return status;
}

blitref_status blitref_verify_recording_readings(const blitref_scene *scene, const char *path,
                                                 const blitref_source_options *source_options,
                                                 const blitref_recording_options *options,
                                                 blitref_recording *recording, blitref_error *err) {
    struct stat file;
    if (strcmp(path, "-") == 0 ||
        (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode)))
        return BLITREF_OK;
    rerun r = {path, source_options, options};
    return blitref_judge_readings(
        scene, (blitref_frames){0}, (blitref_reading_judge){judge, &r},
        (blitref_judged){&recording->verdict, &recording->doubt, &recording->causes, &recording->readings},
        err);
}
