#include "cli/evidence.h"
#include "cli/source_options.h"
#include "report/time.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCES = 16, MAX_LINES = 12 };

static const cli_option options[] = {
    {"region", 0, "X,Y,W,H", "look only at this part of each frame"},
    {0},
};

typedef struct row {
    const char *name;
    blitref_scene *scene; /* if it is one */
    blitref_motion motion;
    blitref_stretches stretches;
    bool compared;
} row;

static blitref_status measure(const cli_args *args, const blitref_scene *reference, row *r,
                              blitref_error *err) {
    int32_t region[4] = {0};
    BLITREF_TRY(cli_integers(args, "region", 4, 0, BLITREF_MAX_SIDE, region, err));
    if (cli_flag(args, "region") && (!region[2] || !region[3]))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--region: its width and height must not be 0");
    blitref_source_options source_options;
    BLITREF_TRY(cli_read_source_options(args, reference, &source_options, err));
    blitref_source *source = NULL;
    BLITREF_TRY(r->scene ? blitref_source_from_scene(r->scene, &source_options, &source, err)
                         : blitref_source_open(r->name, &source_options, &source, err));
    const blitref_motion_options motion_options = {{region[0], region[1], region[2], region[3]},
                                                   cli_progress("measuring frame")};
    const blitref_status status = blitref_measure_motion(source, &motion_options, &r->motion, err);
    blitref_source_free(source);
    cli_progress_end();
    return status;
}

/* Captures are held against the first scene. */
static blitref_status measure_all(const cli_args *args, row *rows, blitref_error *err) {
    const row *reference = NULL, *end = rows + args->operand_count;
    for (row *r = rows; r < end; r++) {
        r->name = args->operands[r - rows];
        if (!blitref_path_moves(r->name))
            BLITREF_TRY(cli_load_scene(args, r->name, &r->scene, err));
        reference = !reference && r->scene ? r : reference;
    }
    for (row *r = rows; r < end; r++)
        BLITREF_TRY(measure(args, reference ? reference->scene : NULL, r, err));
    for (row *r = rows; reference && r < end; r++)
        if ((r->compared = r != reference))
            BLITREF_TRY(blitref_compare_motion(&reference->motion, &r->motion, &r->stretches, err));
    return BLITREF_OK;
}

static void print_stretch(const blitref_stretch *s) {
    char ticks[64];
    snprintf(ticks, sizeof ticks, "%g to %g", s->first, s->last);
    printf("  %s  ticks %-14s", s->hold ? "hold" : "ramp", ticks);
    if (s->hold)
        printf("frozen for %.2f s, declared %.2f s: ", s->shown_seconds, s->seconds);
    else
        printf("%" PRId64 " of %" PRId64 " states: ", s->shown, s->declared);
    printf("%s%s%s\n", cli_color(s->right ? CLI_GOOD : CLI_BAD),
           s->right  ? (s->hold ? "a declared hold" : "right")
           : s->hold ? "not as declared"
                     : "lacks states",
           cli_color(CLI_PLAIN));
}

static void print_stretches(const row *r) {
    size_t count[2] = {0}, wrong[2] = {0}, lines = 0;
    for (size_t i = 0; i < r->stretches.count; i++) {
        count[r->stretches.items[i].hold]++;
        wrong[r->stretches.items[i].hold] += !r->stretches.items[i].right;
    }
    cli_print(stdout, "\n%s%s%s, from tick %g: %s, and %s\n", cli_color(CLI_BOLD), r->name,
              cli_color(CLI_PLAIN), r->stretches.offset,
              !count[1]  ? "it spans no hold"
              : wrong[1] ? "a hold is not as declared"
                         : "the holds are right",
              !count[0]  ? "it spans no ramp"
              : wrong[0] ? "the ramps lack states"
                         : "the ramps have their states");
    for (size_t i = 0; i < r->stretches.count && lines < MAX_LINES; i++)
        if (r->stretches.count <= MAX_LINES || !r->stretches.items[i].right) {
            print_stretch(&r->stretches.items[i]);
            lines++;
        }
    if (lines < r->stretches.count)
        printf("  and %zu more; --json lists them all\n", r->stretches.count - lines);
}

static void print_rows(const row *rows, size_t count) {
    int width = (int)strlen("source");
    for (size_t i = 0; i < count; i++)
        width = (int)strlen(rows[i].name) > width ? (int)strlen(rows[i].name) : width;
    printf("%s%-*s  frames  seconds  moving  longest frozen  distinct states%s\n", cli_color(CLI_BOLD), width,
           "source", cli_color(CLI_PLAIN));
    for (const row *r = rows; r < rows + count; r++)
        cli_print(stdout, "%-*s  %6" PRId64 "  %7.2f  %5.1f%%  %12.2f s  %15" PRId64 "\n", width, r->name,
                  r->motion.frames, r->motion.seconds, r->motion.moving_percent,
                  r->motion.longest_frozen_seconds, r->motion.distinct_states);
    for (const row *r = rows; r < rows + count; r++) {
        cli_print_source(stdout, r->name, &r->motion.source);
        if (r->motion.threshold > 0)
            cli_print(stdout, "  %s is lossy: a change of up to %.2f levels (%.2f at a key frame) is noise\n",
                      r->name, r->motion.threshold, r->motion.refresh_threshold);
    }
    for (const row *r = rows; r < rows + count; r++)
        if (r->compared)
            print_stretches(r);
}

/* The scrubber goes to the first capture. */
static blitref_status write_page(const cli_args *args, const row *rows, blitref_error *err) {
    blitref_motion_row shown[MAX_SOURCES];
    blitref_source_options source_options;
    blitref_motion_report page = {shown, args->operand_count, args->operand_count - 1, &source_options};
    const blitref_scene *reference = NULL;
    for (size_t i = page.count; i-- > 0;) {
        const row *r = &rows[i];
        shown[i] = (blitref_motion_row){r->name, r->scene, &r->motion, r->compared ? &r->stretches : NULL};
        page.shown = r->scene ? page.shown : i;
        reference = r->scene ? r->scene : reference;
    }
    BLITREF_TRY(cli_read_source_options(args, reference, &source_options, err));
    page.progress = cli_progress("reading frame");
    return blitref_report_motion(cli_output(args, "report"), &page, err);
}

static blitref_status report_caveats(const row *r, json_t *item, blitref_verdict *verdict,
                                     blitref_error *err) {
    const blitref_frames frames = {(double)r->motion.first_index, r->motion.frames};
    return r->scene ? cli_report_caveats(r->scene, frames, item, verdict, err) : BLITREF_OK;
}

static blitref_status give_result(const cli_args *args, const row *rows, blitref_verdict *verdict,
                                  blitref_error *err) {
    json_t *list = json_array();
    blitref_status status = BLITREF_OK;
    for (const row *r = rows; r < rows + args->operand_count && status == BLITREF_OK; r++) {
        json_t *item = blitref_motion_json(&r->motion, r->compared ? &r->stretches : NULL);
        if (!(list = blitref_json_push(list, item)) ||
            json_object_set_new(item, "name", blitref_text_json(r->name)))
            status = blitref_fail_memory(err);
        else
            status = report_caveats(r, item, verdict, err);
    }
    if (status == BLITREF_OK)
        status = cli_result(args,
                            args->operand_count == 1 ? json_incref(json_array_get(list, 0))
                                                     : json_pack("{sO}", "sources", list),
                            err);
    json_decref(list);
    return status;
}

static blitref_status report(const cli_args *args, const row *rows, blitref_verdict *verdict,
                             blitref_error *err) {
    if (cli_flag(args, "report"))
        BLITREF_TRY(write_page(args, rows, err));
    if (cli_wants_result(args))
        BLITREF_TRY(give_result(args, rows, verdict, err));
    if (args->json)
        return BLITREF_OK;
    print_rows(rows, args->operand_count);
    for (const row *r = rows; r < rows + args->operand_count; r++)
        BLITREF_TRY(report_caveats(r, NULL, verdict, err));
    return BLITREF_OK;
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    row rows[MAX_SOURCES] = {0};
    blitref_status status = measure_all(args, rows, err);
    if (status == BLITREF_OK)
        status = report(args, rows, verdict, err);
    for (size_t i = 0; i < args->operand_count; i++) {
        blitref_stretches_free(&rows[i].stretches);
        blitref_motion_free(&rows[i].motion);
        blitref_scene_free(rows[i].scene);
    }
    return status;
}

const cli_command cli_motion = {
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
    .options = {options, cli_frames_options, cli_source_options, cli_scene_options, cli_report_options,
                cli_receipt_options},
    .run = run,
};
