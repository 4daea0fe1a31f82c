/* The library's main calls, with each allocation failing in turn. Slow jobs skip some, unless an
 * argument picks them, as "verify*" does. The JSON inputs hold no long string: Jansson 2.14's own lexer
 * overruns its buffer if that fails to grow. */
#include "report/json/json.h"
#include "robust/failing.h"
#include "support/check.h"
#include "support/scratch.h"

#define SYLPHEED TEST_DATA "/sylpheed/csharp/"
#define SMALL TEST_DATA "/small/"

static blitref_scene *scene;

static blitref_status convert(const char *path, blitref_error *err) {
    blitref_picture picture;
    BLITREF_TRY(blitref_picture_load(path, &picture, err));
    const blitref_status status = blitref_picture_save("out/picture.png", &picture, err);
    blitref_picture_free(&picture);
    return status;
}

static blitref_status export(const char *path, blitref_error *err) {
    blitref_export_result result;
    BLITREF_TRY(blitref_export(path, "out", NULL, &result, err));
    const blitref_status status = result.problems.count
                                      ? blitref_fail(err, BLITREF_ERR_FORMAT, "%s", result.problems.lines[0])
                                      : test_answer(blitref_export_json(&result), err);
    blitref_export_result_free(&result);
    return status;
}

static blitref_status census(const char *path, blitref_error *err) {
    blitref_census result;
    BLITREF_TRY(blitref_census_take(path, NULL, &result, err));
    const blitref_status status = result.problems.count
                                      ? blitref_fail(err, BLITREF_ERR_FORMAT, "%s", result.problems.lines[0])
                                      : test_answer(blitref_census_json(NULL, &result, NULL), err);
    blitref_census_free(&result);
    return status;
}

static blitref_status render(const char *path, blitref_error *err) {
    return blitref_render(scene, path, NULL, NULL, err);
}

static blitref_status sheet(const char *path, blitref_error *err) {
    return blitref_render_sheet(scene, path, 2, NULL, NULL, err);
}

static blitref_status player(const char *path, blitref_error *err) {
    return blitref_render_player(scene, "scene", path, NULL, NULL, err);
}

static blitref_status verify(const char *path, blitref_error *err) {
    blitref_picture picture;
    blitref_verification result;
    BLITREF_TRY(blitref_picture_load(path, &picture, err));
    blitref_status status = blitref_verify(scene, &picture, NULL, NULL, &result, err);
    if (status == BLITREF_OK) {
        status = test_answer(blitref_verification_json(scene, &result), err);
        if (status == BLITREF_OK)
            status = blitref_report_still(
                "out/page.html",
                &(blitref_still_report){scene, &picture, &(blitref_verify_options){0}, &result}, err);
        blitref_verification_free(&result);
    }
    blitref_picture_free(&picture);
    return status;
}

static blitref_status recording(const char *path, blitref_error *err) {
    blitref_source *source;
    blitref_recording result;
    BLITREF_TRY(blitref_source_open(path, NULL, &source, err));
    blitref_status status = blitref_verify_recording(scene, source, NULL, &result, err);
    if (status == BLITREF_OK) {
        status = test_answer(blitref_recording_json(scene, &result), err);
        const blitref_recording_report page = {scene, path, &(blitref_source_options){0},
                                               &(blitref_recording_options){0}, &result};
        if (status == BLITREF_OK)
            status = blitref_report_recording("out/page.html", &page, err);
        blitref_recording_free(&result);
    }
    blitref_source_free(source);
    return status;
}

static blitref_status motion(const char *path, blitref_error *err) {
    blitref_source *source;
    blitref_motion result;
    BLITREF_TRY(blitref_source_open(path, NULL, &source, err));
    blitref_status status = blitref_measure_motion(source, NULL, &result, err);
    if (status == BLITREF_OK) {
        status = test_answer(blitref_motion_json(&result, NULL), err);
        blitref_motion_free(&result);
    }
    blitref_source_free(source);
    return status;
}

static blitref_status diff(const char *path, blitref_error *err) {
    const blitref_diff_options options = {.heat_map = "out/heat.png"};
    blitref_diff_result result;
    BLITREF_TRY(blitref_diff("frames/2.png", path, &options, &result, err));
    blitref_status status = test_answer(blitref_diff_json(&result), err);
    if (status == BLITREF_OK)
        status = blitref_report_diff("out/page.html", &result, &options, err);
    blitref_diff_result_free(&result);
    return status;
}

static blitref_status fit(const char *path, blitref_error *err) {
    blitref_series series;
    blitref_fit result;
    BLITREF_TRY(blitref_series_load(path, "alpha", &series, err));
    blitref_status status = blitref_fit_series(&series, NULL, NULL, &result, err);
    if (status == BLITREF_OK) {
        status = test_answer(blitref_fit_json(&result), err);
        if (status == BLITREF_OK)
            status = blitref_report_fit("out/page.html", &result, path, err);
        blitref_fit_free(&result);
    }
    blitref_series_free(&series);
    return status;
}

static blitref_status suite(const char *path, blitref_error *err) {
    blitref_suite cases;
    blitref_suite_result result;
    BLITREF_TRY(blitref_suite_load(path, NULL, &cases, err));
    blitref_status status = blitref_suite_run(&cases, NULL, &result, err);
    if (status == BLITREF_OK) {
        status = result.cases[0].outcome == BLITREF_CASE_ERROR
                     ? blitref_fail(err, BLITREF_ERR_FORMAT, "the case could not be run")
                     : test_answer(json_integer(result.cases[0].outcome), err);
        blitref_suite_result_free(&result);
    }
    blitref_suite_free(&cases);
    return status;
}

static blitref_status claims(const char *path, blitref_error *err) {
    blitref_ledger *ledger;
    BLITREF_TRY(blitref_ledger_load(&path, 1, NULL, &ledger, err));
    const blitref_status status = test_answer(blitref_ledger_json(ledger), err);
    blitref_ledger_free(ledger);
    return status;
}

static blitref_status receipt(const char *path, blitref_error *err) {
    blitref_receipt *made;
    BLITREF_TRY(blitref_receipt_create("out/receipt.json", "diff", &made, err));
    blitref_status status = blitref_receipt_add_argument(made, &(blitref_argument){NULL, path, true}, err);
    if (status == BLITREF_OK)
        status = blitref_receipt_add_scene(made, scene, err);
    if (status == BLITREF_OK)
        status = blitref_receipt_set_result(made, "{\"rmse\": 0.5}", err);
    if (status == BLITREF_OK)
        status = blitref_receipt_save(made, NULL, err);
    blitref_receipt_free(made);
    return status;
}

static blitref_status explain(const char *unused, blitref_error *err) {
    (void)unused;
    blitref_draw_list list = {0};
    blitref_explanation result;
    blitref_status status = blitref_scene_draw_list(scene, 2, &list, err);
    if (status == BLITREF_OK)
        status = blitref_explain(&list, 6, 7, &result, err);
    if (status == BLITREF_OK) {
        status = test_answer(json_integer((json_int_t)result.count), err);
        blitref_explanation_free(&result);
    }
    blitref_draw_list_free(&list);
    return status;
}

static blitref_status save_frame(const char *path, const blitref_draw_list *list, blitref_error *err) {
    blitref_picture picture = {0};
    BLITREF_TRY(blitref_image_create(list->width, list->height, BLITREF_RGBA, &picture.image, err));
    blitref_status status = blitref_draw(list, &picture.image, NULL, err);
    if (status == BLITREF_OK)
        status = blitref_picture_save(path, &picture, err);
    blitref_image_free(&picture.image);
    return status;
}

static int make_inputs(void **state) {
    assert_int_equal(test_scratch_enter(state), 0);
    blitref_error err;
    blitref_draw_list list = {0};
    assert_ok(blitref_scene_load(SMALL "scene.json", NULL, &scene, &err));
    assert_ok(render("frames/%d.png", &err));
    assert_ok(blitref_scene_draw_list(scene, 2, &list, &err));
    list.quads[list.count - 1].state.blend = blitref_blend_over();
    assert_ok(save_frame("wrong.png", &list, &err));
    blitref_draw_list_free(&list);
    test_write("series.csv", "t,alpha\n0,0\n1,17\n2,34\n3,51\n4,68\n5,85\n6,85\n");
    test_write("suite.json", "[{\"reference\": \"wrong.png\", \"capture\": \"wrong.png\"}]");
    return 0;
}

static int remove_inputs(void **state) {
    blitref_scene_free(scene);
    return test_scratch_leave(state);
}

typedef struct trial {
    test_job job;
    const char *input;
    long stride;
} trial;

static bool thorough;

static void run_trial(void **state) {
    const trial *given = *state;
    test_fail_each_allocation(given->job, given->input, thorough ? 1 : given->stride);
}

#define TRIAL(job, folder, input) SLOW_TRIAL(job, folder, input, 1)
#define SLOW_TRIAL(job, folder, input, stride) \
    ((struct CMUnitTest){#job " " input, run_trial, .initial_state = &(trial){job, folder input, stride}})

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TRIAL(convert, SMALL, "indexed.png"),
        TRIAL(convert, SMALL, "indexed.bmp"),
        TRIAL(convert, SMALL, "frame.jpg"),
        TRIAL(convert, SMALL, "colour.dds"),
        TRIAL(export, SMALL, "scene.json"),
        TRIAL(export, SMALL, "direct3d.json"),
        TRIAL(export, SYLPHEED, "demo_loop.rat"),
        TRIAL(export, SYLPHEED, "demo_digits.fnt"),
        SLOW_TRIAL(census, SYLPHEED, "demo_ui.pak", 23),
        TRIAL(explain, "", "a pixel"),
        TRIAL(render, "out/", "%d.png"),
        TRIAL(sheet, "out/", "sheet.png"),
        TRIAL(player, "out/", "player.html"),
        SLOW_TRIAL(verify, "frames/", "2.png", 3),
        SLOW_TRIAL(verify, "", "wrong.png", 13),
        SLOW_TRIAL(verify, SMALL, "frame.jpg", 13),
        SLOW_TRIAL(recording, "", "frames", 11),
        TRIAL(motion, "", "frames"),
        TRIAL(diff, "", "wrong.png"),
        TRIAL(fit, "", "series.csv"),
        TRIAL(suite, "", "suite.json"),
        TRIAL(claims, TEST_DATA "/../../examples/claims/", "notes.md"),
        SLOW_TRIAL(receipt, "", "frames", 23),
    };
    thorough = argc > 1;
    if (thorough)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, make_inputs, remove_inputs);
}
