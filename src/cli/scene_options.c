#include "cli/cli.h"
#include "report/scene.h"

const cli_option cli_scene_options[] = {
    {0},
};

const cli_option cli_time_options[] = {
    {"time", 't', "T", "one moment, in ticks; may be fractional"},
    {0},
};

const cli_option cli_frames_options[] = {
    {"frames", 0, "A:B", "frames A to B, both included (default: all)"},
    {0},
};

blitref_status cli_load_scene(const cli_args *args, const char *path, blitref_scene **scene,
                              blitref_error *err) {
    return blitref_scene_load(path, &(blitref_load_options){.engine = args->engine}, scene, err);
}

blitref_status cli_time(const cli_args *args, const blitref_scene *scene, double *t, blitref_error *err) {
    (void)scene;
    return cli_number(args, "time", -BLITREF_MAX_TICK, BLITREF_MAX_TICK, t, err);
}

blitref_status cli_frames(const cli_args *args, const blitref_scene *scene, blitref_frames *frames,
                          blitref_error *err) {
    if (cli_flag(args, "time")) {
        if (cli_flag(args, "frames"))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "give -t or --frames, not both");
        frames->count = 1;
        return cli_time(args, scene, &frames->first, err);
    }
    int32_t ends[2] = {0, (int32_t)(blitref_scene_describe(scene).length - 1)};
    BLITREF_TRY(cli_integers(args, "frames", 2, 0, BLITREF_MAX_TICK, ends, err));
    if (ends[1] < ends[0])
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "--frames: the last frame, %d, is before the first, %d", ends[1], ends[0]);
    *frames = (blitref_frames){ends[0], ends[1] - ends[0] + 1};
    return BLITREF_OK;
}

blitref_status cli_report_caveats(const blitref_scene *scene, blitref_frames frames, json_t *result,
                                  blitref_verdict *verdict, blitref_error *err) {
    blitref_caveats caveats;
    BLITREF_TRY(
        blitref_scene_caveats(scene, frames.first, frames.first + (double)(frames.count - 1), &caveats, err));
    if (caveats.undetermined)
        *verdict = BLITREF_UNDETERMINED;
    const bool stored =
        !result || json_object_set_new(result, "caveats", blitref_caveats_json(scene, &caveats)) == 0;
    for (size_t i = 0; !result && i < caveats.count; i++) {
        const blitref_caveat *caveat = &caveats.items[i];
        const blitref_element_desc *element = blitref_scene_element(scene, caveat->element);
        cli_print(stderr, "%s %s%s%s: %s%s%s\n",
                  caveat->kind == BLITREF_CAVEAT_UNKNOWN ? "unknown" : "assumed", caveat->name,
                  caveat->value ? "=" : "", caveat->value ? caveat->value : "", element ? element->name : "",
                  element ? ": " : "", caveat->text);
    }
    blitref_caveats_free(&caveats);
    return stored ? BLITREF_OK : blitref_fail_memory(err);
}
