#include "commands/commands.h"
#include "formats/source/source.h"

enum { MAX_SOURCES = 16 };

static const blitref_option own_options[] = {
    {"region", 0, "X,Y,W,H", "look only at this part of each frame"},
    {0},
};

/* The arrays have an entry for each operand. */
typedef struct survey {
    blitref_motion_row rows[MAX_SOURCES];
    blitref_scene *scenes[MAX_SOURCES]; /* NULL for a capture */
    blitref_motion motions[MAX_SOURCES];
    blitref_stretches stretches[MAX_SOURCES];
    blitref_caveats caveats[MAX_SOURCES];
    size_t reference; /* the first scene, which the others are held against; past the last if there is none */
    blitref_source_options sources;
} survey;

static blitref_status load_scenes(const blitref_args *args, survey *s, blitref_error *err) {
    for (size_t i = 0; i < args->operand_count; i++) {
        if (!blitref_path_moves(args->operands[i]))
            BLITREF_TRY(blitref_arg_scene(args, args->operands[i], &s->scenes[i], err));
        s->rows[i] =
            (blitref_motion_row){args->operands[i], s->scenes[i], &s->motions[i], .caveats = &s->caveats[i]};
        s->reference += s->reference == i && !s->scenes[i];
    }
    const blitref_scene *first = s->reference < args->operand_count ? s->scenes[s->reference] : NULL;
    return blitref_read_source_options(args, first, &s->sources, err);
}

static blitref_status measure(const blitref_args *args, survey *s, size_t i, blitref_verdict *verdict,
                              blitref_error *err) {
    blitref_motion_options options = {0};
    BLITREF_TRY(blitref_arg_box(args, "region", &options.region, err));
    blitref_source *source = NULL;
    BLITREF_TRY(s->scenes[i] ? blitref_source_from_scene(s->scenes[i], &s->sources, &source, err)
                             : blitref_source_open(args->operands[i], &s->sources, &source, err));
    options.progress = args->console->progress("measuring frame");
    const blitref_status status = blitref_measure_motion(source, &options, &s->motions[i], err);
    blitref_source_free(source);
    args->console->end_progress();
    BLITREF_TRY(status);
    const blitref_frames frames = {(double)s->motions[i].first_index, s->motions[i].frames};
    return s->scenes[i] ? blitref_gather_caveats(s->scenes[i], frames, NULL, &s->caveats[i], verdict, err)
                        : BLITREF_OK;
}

static blitref_status take_survey(const blitref_args *args, survey *s, blitref_verdict *verdict,
                                  blitref_error *err) {
    BLITREF_TRY(load_scenes(args, s, err));
    for (size_t i = 0; i < args->operand_count; i++)
        BLITREF_TRY(measure(args, s, i, verdict, err));
    for (size_t i = 0; s->reference < args->operand_count && i < args->operand_count; i++) {
        if (i == s->reference)
            continue;
        BLITREF_TRY(blitref_compare_motion(&s->motions[s->reference], &s->motions[i], &s->stretches[i], err));
        s->rows[i].stretches = &s->stretches[i];
    }
    return BLITREF_OK;
}

static blitref_status give(const blitref_args *args, const survey *s, blitref_error *err) {
    if (blitref_arg_flag(args, "report")) {
        const blitref_motion_report page = {s->rows, args->operand_count, &s->sources,
                                            args->console->progress("reading frame")};
        BLITREF_TRY(blitref_report_motion(blitref_arg_output(args, "report"), &page, err));
    }
    return blitref_give_result(args, blitref_motion_result(s->rows, args->operand_count), err);
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    survey s = {0};
    blitref_status status = take_survey(args, &s, verdict, err);
    if (status == BLITREF_OK)
        status = give(args, &s, err);
    for (size_t i = 0; i < args->operand_count; i++) {
        blitref_caveats_free(&s.caveats[i]);
        blitref_stretches_free(&s.stretches[i]);
        blitref_motion_free(&s.motions[i]);
        blitref_scene_free(s.scenes[i]);
    }
    return status;
}

const blitref_command blitref_command_motion = {
    .name = "motion",
    .summary = "Measure how much a capture or a scene moves",
    .usage = "SOURCE...",
    .details = "A source is a scene, a video, a folder of numbered pictures, or - for raw frames.\n"
               "With a scene among them, it says which frozen runs are declared and which ramps lack states.",
    .examples = "blitref motion port.mp4\n"
                "blitref motion splash.json game.mkv frames/ --region 400,260,480,200\n"
                "./port --dump | blitref motion - --size 1280x720 --rate 30",
    .min_operands = 1,
    .max_operands = MAX_SOURCES,
    .options = {own_options, blitref_frames_option_group, blitref_source_option_group,
                blitref_scene_option_group, blitref_report_option_group, blitref_receipt_option_group},
    .run = run,
};
