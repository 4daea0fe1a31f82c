/* bench-call CALL [NAME=VALUE...]: prints the seconds that one of the library's calls takes at best. What a
 * caller would have in memory is loaded beforehand: scene=, capture= and series=. The call itself gets t=,
 * path=, other= and out=. */
#include "evidence/direct3d/vectors/vector.h"
#include "formats/render/frames.h"
#include "formats/source/source.h"
#include "formats/text/series.h"
#include "report/page/reports.h"
#include "verify/fit/keys.h"

#include <blitref.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static char **arguments;
static blitref_error err;

static const char *path, *other, *out;
static double given_time, *t;
static blitref_scene *scene;
static blitref_picture capture;
static blitref_series series;
static blitref_image canvas;
static blitref_draw_list list;
static blitref_checker *checker;

static const char *argument(const char *name) {
    for (char **word = arguments; *word; word++)
        if (strncmp(*word, name, strlen(name)) == 0)
            return *word + strlen(name);
    return NULL;
}

static void require(blitref_status status) {
    if (status == BLITREF_OK)
        return;
    fprintf(stderr, "%s\n", err.message);
    exit(2);
}

/* Makes a call whose last arguments are a result and the error, and releases the result. */
#define CALL(function, result_type, ...)               \
    do {                                               \
        result_type result;                            \
        require(function(__VA_ARGS__, &result, &err)); \
        result_type##_free(&result);                   \
    } while (0)

static void draw(void) {
    require(blitref_scene_draw_list(scene, given_time, &list, &err));
    require(blitref_draw(&list, &canvas, NULL, &err));
}

static void paint(void) {
    blitref_painter *painter;
    require(blitref_painter_create(&canvas, NULL, &painter, &err));
    for (int64_t tick = 0, length = blitref_scene_describe(scene).length; tick < length; tick++) {
        require(blitref_scene_draw_list(scene, (double)tick, &list, &err));
        require(blitref_paint(painter, &list, NULL, &err));
    }
    blitref_painter_free(painter);
}

static void render(void) {
    require(blitref_render(scene, out, &(blitref_render_options){{given_time, t != NULL}}, NULL, &err));
}

static void raw(void) {
    FILE *nowhere = fopen("/dev/null", "wb");
    require(blitref_render_raw(scene, nowhere, NULL, NULL, &err));
    fclose(nowhere);
}

static void sheet(void) {
    require(blitref_render_sheet(scene, out, 0, NULL, NULL, &err));
}

static void player(void) {
    require(blitref_render_player(scene, NULL, out, NULL, NULL, &err));
}

static void trace(void) {
    blitref_posed *poses = calloc(blitref_scene_element_count(scene), sizeof *poses);
    for (int64_t tick = 0, length = blitref_scene_describe(scene).length; tick < length; tick++)
        require(blitref_scene_pose(scene, (double)tick, poses, &err));
    free(poses);
}

static void explain(void) {
    require(blitref_scene_draw_list(scene, given_time, &list, &err));
    CALL(blitref_explain, blitref_explanation, &list, 99, 99);
}

static void info(void) {
    CALL(blitref_census_take, blitref_census, path, NULL);
}

static void save(void) {
    require(blitref_scene_save(scene, out, NULL, &err));
}

static void diff(void) {
    CALL(blitref_diff, blitref_diff_result, path, other, NULL);
}

static void verify(void) {
    blitref_verification result;
    require(blitref_verify(scene, &capture, t, NULL, &result, &err));
    if (out)
        require(blitref_report_still(out, &(blitref_still_report){scene, &capture, NULL, &result}, &err));
    blitref_verification_free(&result);
}

static void check(void) {
    blitref_check result;
    require(blitref_check_frame(checker, &(blitref_observed){capture.image}, given_time, &result, &err));
}

static void diagnose(void) {
    CALL(blitref_diagnose, blitref_causes, checker, &(blitref_observed){capture.image}, given_time);
}

static void blind_spots(void) {
    CALL(blitref_find_blind_spots, blitref_blind_spots, checker, NULL, given_time);
}

static blitref_source *open_source(void) {
    blitref_source *source;
    require(path ? blitref_source_open(path, NULL, &source, &err)
                 : blitref_source_from_scene(scene, NULL, &source, &err));
    return source;
}

static void recording(void) {
    blitref_source *source = open_source();
    CALL(blitref_verify_recording, blitref_recording, scene, source, NULL);
    blitref_source_free(source);
}

static void recordings(void) {
    CALL(blitref_diff_recordings, blitref_recording_difference, path, other, NULL, NULL);
}

static void motion(void) {
    blitref_source *source = open_source();
    CALL(blitref_measure_motion, blitref_motion, source, NULL);
    blitref_source_free(source);
}

static void fit(void) {
    uint32_t element;
    blitref_fit_keys keys;
    require(blitref_scene_find(scene, argument("element="), &element, &err));
    require(blitref_fit_keys_of(scene, element, "alpha", &keys, &err));
    CALL(blitref_fit_series, blitref_fit, &series, &keys, NULL);
    blitref_fit_keys_free(&keys);
}

static void suite(void) {
    blitref_suite cases;
    require(blitref_suite_load(path, NULL, &cases, &err));
    CALL(blitref_suite_run, blitref_suite_result, &cases, NULL);
    blitref_suite_free(&cases);
}

static void vectors(void) {
    char *text;
    require(blitref_vectors_create(&text, &err));
    free(text);
}

static void check_vectors(void) {
    static char *text;
    if (!text)
        require(blitref_vectors_create(&text, &err));
    const blitref_document document = {"vectors", text, strlen(text)};
    CALL(blitref_vectors_check, blitref_vector_report, &(blitref_vector_options){&document});
}

static void claims(void) {
    blitref_ledger *ledger;
    require(blitref_ledger_load(&path, 1, NULL, &ledger, &err));
    blitref_ledger_free(ledger);
}

#define NAMED(call) \
    { #call, call }
static const struct {
    const char *name;
    void (*make)(void);
} calls[] = {NAMED(draw),      NAMED(paint),         NAMED(render),  NAMED(raw),      NAMED(sheet),
             NAMED(player),    NAMED(trace),         NAMED(explain), NAMED(info),     NAMED(save),
             NAMED(diff),      NAMED(verify),        NAMED(check),   NAMED(diagnose), NAMED(blind_spots),
             NAMED(recording), NAMED(recordings),    NAMED(motion),  NAMED(fit),      NAMED(suite),
             NAMED(vectors),   NAMED(check_vectors), NAMED(claims)};

static void prepare(void) {
    path = argument("path=");
    other = argument("other=");
    out = argument("out=");
    if (argument("t=")) {
        given_time = strtod(argument("t="), NULL);
        t = &given_time;
    }
    if (argument("series="))
        require(blitref_series_load(argument("series="), "alpha", &series, &err));
    if (argument("capture="))
        require(blitref_picture_load(argument("capture="), &capture, &err));
    if (!argument("scene="))
        return;
    require(blitref_scene_load(argument("scene="), NULL, &scene, &err));
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    require(blitref_image_create(desc.width, desc.height, BLITREF_RGBA, &canvas, &err));
    require(blitref_checker_create(scene, NULL, &checker, &err));
}

/* A tenth of a second of rounds, and three unless they are slow. */
static double fastest(void (*make)(void)) {
    const double start = omp_get_wtime();
    double best = INFINITY, now = start;
    for (int32_t round = 0; now - start < (round < 3 ? 0.3 : 0.1); round++) {
        const double before = now;
        make();
        now = omp_get_wtime();
        best = fmin(best, now - before);
    }
    return best;
}

int main(int argc, char **argv) {
    arguments = argv;
    for (size_t i = 0; argc > 1 && i < sizeof calls / sizeof *calls; i++) {
        if (strcmp(argv[1], calls[i].name) == 0) {
            prepare();
            printf("%g\n", fastest(calls[i].make));
            return 0;
        }
    }
    fputs("the first argument names no call\n", stderr);
    return 2;
}
