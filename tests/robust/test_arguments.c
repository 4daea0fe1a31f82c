/* What a program can get wrong, and the command cannot: each is refused, with a message that names it. */
#include "base/error.h"
#include "evidence/claims/check.h"
#include "evidence/claims/notes.h"
#include "formats/catalog/census.h"
#include "formats/catalog/export.h"
#include "formats/catalog/screens.h"
#include "formats/render/frames.h"
#include "formats/source/source.h"
#include "formats/sylpheed/fields.h"
#include "formats/text/series.h"
#include "report/page/reports.h"
#include "support/check.h"
#include "support/scratch.h"
#include "verify/compare/compare.h"
#include "verify/fit/keys.h"
#include "verify/fit/recover.h"
#include "verify/framing/capture.h"
#include "verify/suite/case.h"

#include <math.h>

#define assert_refused(call, part) assert_fails(call, BLITREF_ERR_ARGUMENT, part)
#define assert_too_far(call, part) assert_fails(call, BLITREF_ERR_LIMIT, part)

static blitref_error err;
static uint8_t bytes[4 * 4 * 4];
static const blitref_image four = {bytes, 4, 4}, two = {bytes, 2, 2}, none = {NULL, 4, 4};
static blitref_scene *scene; /* 4x4: the group 1, and in it the fill 2, which moves */

static blitref_status add(blitref_element_desc desc) {
    return blitref_scene_add_element(scene, &desc, NULL, &err);
}

static int make_scene(void **state) {
    blitref_key keys[] = {{0, blitref_pose_default()}, {2, blitref_pose_default()}};
    keys[1].pose.x = 2;
    assert_ok(blitref_scene_create(&(blitref_scene_desc){4, 4}, &scene, &err));
    assert_ok(add((blitref_element_desc){"group", BLITREF_ELEMENT_GROUP}));
    assert_ok(add((blitref_element_desc){"box", BLITREF_ELEMENT_FILL, .width = 2, .height = 2, .parent = 1,
                                         .keys = keys, .key_count = 2}));
    return test_scratch_enter(state);
}

static int free_scene(void **state) {
    blitref_scene_free(scene);
    return test_scratch_leave(state);
}

TEST(images) {
    blitref_image made;
    assert_refused(blitref_image_create(0, 1, BLITREF_RGBA, &made, &err), "at least 1x1");
    assert_refused(blitref_image_copy(&none, &four, &err), "destination has no pixels");
    assert_refused(blitref_image_copy(&four, NULL, &err), "source has no pixels");
    assert_refused(blitref_image_copy(&four, &(blitref_image){bytes, 4, 4, .format = 9}, &err), "format 9");
    assert_refused(blitref_image_copy(&four, &(blitref_image){bytes, 4, 0}, &err), "at least 1x1");
    assert_refused(blitref_image_copy(&four, &two, &err), "source is 2x2");
    assert_refused(blitref_image_copy(&four, &(blitref_image){bytes, 4, 2}, &err), "source is 4x2");
    assert_refused(blitref_picture_save("a.png", &(blitref_picture){none}, &err), "no pixels");
    assert_refused(blitref_picture_save("", &(blitref_picture){four}, &err), "name is empty");

    uint8_t rgb[] = {1, 2, 3}, bgra[4];
    assert_ok(blitref_image_copy(&(blitref_image){bgra, 1, 1, 0, BLITREF_BGRA},
                                 &(blitref_image){rgb, 1, 1, 0, BLITREF_RGB}, &err));
    assert_memory_equal(bgra, "\3\2\1\xff", 4);
}

TEST(textures) {
    const blitref_picture plain = {four}, indexed = {four, bytes, 1};
    const struct {
        blitref_texture_desc desc;
        const char *part;
    } cases[] = {{{NULL}, "no pixels"},
                 {{&plain, {1, 1, 0, 0}}, "does not lie inside"},
                 {{&plain, .key = {9}}, "kind of key 9"},
                 {{&plain, .key = {BLITREF_KEY_INDEX}}, "no palette"},
                 {{&indexed, .key = {BLITREF_KEY_INDEX, 256}}, "end at 255"},
                 {{&indexed, .key = {BLITREF_KEY_RAW}}, "is an index"}};
    blitref_texture *texture;
    for (size_t i = 0; i < BLITREF_COUNT(cases); i++)
        assert_refused(blitref_texture_create(&cases[i].desc, &texture, &err), cases[i].part);
}

TEST(texels) {
    const blitref_color entry = {0};
    const blitref_texel_format p8 = {8, 8}, rgb = {24, 0, {0xff0000, 0xff00, 0xff}};
    const struct {
        blitref_texels texels;
        const char *part;
    } cases[] = {{{bytes, 2, 2, .format = p8}, "needs a palette"},
                 {{bytes, 2, 2, .format = p8, .palette = &entry}, "needs a palette"},
                 {{bytes, 2, 2, .format = p8, .palette = &entry, .palette_size = 257}, "needs a palette"},
                 {{bytes, 2, 2, .format = {3, 3}}, "P1, P2"},
                 {{bytes, 2, 2, .format = {0}}, "0 bits"},
                 {{bytes, 2, 2, .format = {12}}, "12 bits"},
                 {{bytes, 2, 2, .format = {40}}, "40 bits"},
                 {{bytes, 2, 2, .format = {24, 0, {0xff0000, 0, 0xff}}}, "no bits of its own"},
                 {{bytes, 0, 2, .format = rgb}, "at least 1x1"},
                 {{NULL, 2, 2, .format = rgb}, "need bytes"},
                 {{bytes, 2, 2, .format = rgb, .pitch = 5}, "pitch of at least 6"}};
    blitref_picture picture;
    for (size_t i = 0; i < BLITREF_COUNT(cases); i++) {
        assert_int_not_equal(blitref_picture_from_texels(&cases[i].texels, &picture, &err), BLITREF_OK);
        assert_non_null(strstr(err.message, cases[i].part));
    }
}

TEST(states) {
    const struct {
        blitref_state state;
        const char *part;
    } cases[] = {{{.filter = 9}, "filter"},
                 {{.keying = 9}, "keying"},
                 {{.alpha_test = 99}, "comparison"},
                 {{.depth_test = 99}, "comparison"},
                 {{.stages = {{.color = {17}}}}, "operation 17"},
                 {{.stages = {{.alpha = {99}}}}, "operation 99"},
                 {{.stages = {{.color = {BLITREF_STAGE_ADD, {0, 7}}}}}, "argument 7"},
                 {{.blend.color = {99, 1}}, "unknown blend"},
                 {{.blend.color = {1, 99}}, "unknown blend"},
                 {{.blend.color = {1, 1, 99}}, "unknown blend"},
                 {{.blend.color = {1, BLITREF_FACTOR_BOTH_SRC_ALPHA}}, "source factors only"}};
    for (size_t i = 0; i < BLITREF_COUNT(cases); i++)
        assert_refused(add((blitref_element_desc){"a", BLITREF_ELEMENT_FILL, .state = cases[i].state}),
                       cases[i].part);
    blitref_blend blend;
    const uint32_t words[] = {0x00010002, 0x00010201, 0x000100e1, 0x00020001};
    for (size_t i = 0; i < BLITREF_COUNT(words); i++)
        assert_refused(blitref_blend_from_word(words[i], &blend, &err), "no known meaning");
}

TEST(drawing) {
    const blitref_draw_list list = {4, 4};
    blitref_painter *painter;
    blitref_explanation explanation;
    assert_refused(blitref_draw(&(blitref_draw_list){0, 4}, &four, NULL, &err), "canvas is 0x4");
    assert_refused(blitref_draw(&(blitref_draw_list){4, 4, .arithmetic = 9}, &four, NULL, &err),
                   "arithmetic");
    assert_refused(blitref_explain(&list, -1, 0, &explanation, &err), "outside");
    assert_refused(blitref_explain(&list, 0, 4, &explanation, &err), "outside");
    assert_refused(blitref_painter_create(&none, NULL, &painter, &err), "no pixels");
    assert_refused(blitref_painter_create(&four, &(blitref_engine){.threads = -1}, &painter, &err),
                   "threads");
    assert_ok(blitref_painter_create(&four, NULL, &painter, &err));
    assert_refused(blitref_paint(painter, &(blitref_draw_list){2, 4}, NULL, &err), "canvas is 2x4");
    assert_refused(blitref_paint(painter, &(blitref_draw_list){4, 2}, NULL, &err), "canvas is 4x2");
    blitref_painter_free(painter);
}

TEST(scenes) {
    const struct {
        blitref_scene_desc desc;
        const char *part;
    } cases[] = {{{0, 1}, "at least 1x1"},
                 {{1, 1, INFINITY}, "rate"},
                 {{1, 1, .length = -1}, "length"},
                 {{1, 1, .api = 99}, "API 99"},
                 {{1, 1, .clock = {.rate = -1}}, "not negative"},
                 {{1, 1, .clock = {.loop = -1}}, "not negative"},
                 {{1, 1, .clock = {.wait = -1}}, "not negative"},
                 {{1, 1, .clock = {.end = -1}}, "not negative"},
                 {{1, 1, .clock = {.end = INFINITY}}, "finite"},
                 {{1, 1, .clock = {.end = 9}, .hold = -1}, "hold"}};
    blitref_scene *made;
    for (size_t i = 0; i < BLITREF_COUNT(cases); i++) {
        assert_int_not_equal(blitref_scene_create(&cases[i].desc, &made, &err), BLITREF_OK);
        assert_non_null(strstr(err.message, cases[i].part));
    }
    blitref_posed posed[2];
    blitref_draw_list list = {0};
    assert_too_far(blitref_scene_pose(scene, NAN, posed, &err), "the time is");
    assert_too_far(blitref_scene_draw_list(scene, 1e9, &list, &err), "the time is");
    blitref_draw_list_free(&list);
    assert_null(blitref_scene_element(scene, 3));
    assert_null(blitref_scene_rule(scene, 3, NULL, BLITREF_D3D_STAGES));
}

TEST(a_refused_addition_leaves_the_scene_as_it_was) {
    const blitref_element_kind fill = BLITREF_ELEMENT_FILL;
    assert_int_equal(add((blitref_element_desc){"a", 9}), BLITREF_ERR_ARGUMENT);
    assert_int_equal(add((blitref_element_desc){"a", fill, .parent = 2}), BLITREF_ERR_ARGUMENT);
    assert_int_equal(add((blitref_element_desc){"a", fill, .width = -1}), BLITREF_ERR_ARGUMENT);
    assert_int_equal(add((blitref_element_desc){"a", fill, .height = -1}), BLITREF_ERR_ARGUMENT);
    assert_int_equal(add((blitref_element_desc){"a", fill, .loop = -1}), BLITREF_ERR_ARGUMENT);
    assert_int_equal(add((blitref_element_desc){"a", fill, .pivot_x = INFINITY}), BLITREF_ERR_ARGUMENT);
    assert_int_equal(add((blitref_element_desc){"a", fill, .zoom_x = NAN}), BLITREF_ERR_ARGUMENT);
    assert_int_equal(add((blitref_element_desc){"a", fill, .follows = 9}), BLITREF_ERR_ARGUMENT);
    assert_int_equal(add((blitref_element_desc){"a", fill, .follows = 2}), BLITREF_ERR_ARGUMENT);
    assert_int_equal(add((blitref_element_desc){"a", BLITREF_ELEMENT_GROUP, .clock = {.end = -1}}),
                     BLITREF_ERR_ARGUMENT);
    const blitref_sprite_desc sprites[] = {
        {"a", .same_texture_as = 1}, {"a"}, {"a", {&(blitref_picture){four}}, .blend.color = {99, 1}}};
    for (size_t i = 0; i < BLITREF_COUNT(sprites); i++)
        assert_int_equal(blitref_scene_add_sprite(scene, &sprites[i], NULL, &err), BLITREF_ERR_ARGUMENT);
    const blitref_caveat caveats[] = {{.text = "b"}, {.name = "a"}, {.name = "a", .text = "b", .element = 3}};
    for (size_t i = 0; i < BLITREF_COUNT(caveats); i++)
        assert_refused(blitref_scene_add_caveat(scene, &caveats[i], &err), "a caveat needs");
    assert_int_equal(blitref_scene_element_count(scene), 2);
    assert_int_equal(blitref_scene_sprite_count(scene), 0);
}

TEST(rendering) {
    const blitref_frames ranges[] = {{0, -1}, {NAN, 1}, {BLITREF_MAX_TICK, 2}};
    for (size_t i = 0; i < BLITREF_COUNT(ranges); i++) {
        const blitref_render_options options = {ranges[i]};
        assert_too_far(blitref_render(scene, "%d.png", &options, NULL, &err), "must lie within");
        assert_too_far(blitref_render_raw(scene, stdout, &options, NULL, &err), "must lie within");
        assert_too_far(blitref_render_sheet(scene, "a.png", 0, &options, NULL, &err), "must lie within");
        assert_too_far(blitref_render_player(scene, NULL, "a.html", &options, NULL, &err), "must lie within");
    }
    assert_refused(blitref_render_sheet(scene, "a.png", -1, NULL, NULL, &err), "-1 frames");
    assert_refused(blitref_render_sheet(scene, "a.jpg", 0, NULL, NULL, &err), "one PNG");
    assert_refused(blitref_scene_save(scene, "a.json", &(blitref_engine){.threads = -1}, &err), "threads");
}

TEST(comparing) {
    blitref_difference found;
    blitref_image map;
    assert_refused(blitref_compare_images(&none, &four, NULL, &found, &err), "reference has no pixels");
    assert_refused(blitref_compare_images(&four, &none, NULL, &found, &err), "capture has no pixels");
    assert_refused(blitref_compare_images(&four, &two, NULL, &found, &err), "capture 2x2");
    assert_refused(blitref_heat_map(&four, &two, NULL, &map, &err), "capture 2x2");
    const struct {
        blitref_compare_options options;
        const char *part;
    } cases[] = {{{256}, "tolerance is 256"},
                 {{0, -1}, "-1 outliers"},
                 {{.mask = {bytes, 4, 4, .format = 9}}, "mask has the unknown format"},
                 {{.crop = {1, 1, 0, 0}}, "holds no pixel"}};
    for (size_t i = 0; i < BLITREF_COUNT(cases); i++)
        assert_refused(blitref_compare_images(&four, &four, &cases[i].options, &found, &err), cases[i].part);
}

TEST(captures) {
    const blitref_picture picture = {four};
    blitref_capture *capture;
    assert_refused(blitref_capture_open(&(blitref_capture_desc){NULL, 4, 4}, &capture, &err), "no pixels");
    assert_refused(blitref_capture_open(&(blitref_capture_desc){&picture, 0, 4}, &capture, &err), "screen");
    assert_refused(blitref_capture_open(&(blitref_capture_desc){&picture, 4, 4, &two}, &capture, &err),
                   "reference is 2x2");
    assert_refused(
        blitref_capture_open(&(blitref_capture_desc){&picture, 4, 4, .noise = 256}, &capture, &err),
        "noise is 256");
    assert_ok(blitref_capture_open(&(blitref_capture_desc){&picture, 4, 4}, &capture, &err));
    const blitref_box all = {0, 0, 4, 4};
    const blitref_image bgra = {bytes, 4, 4, 0, BLITREF_BGRA};
    assert_refused(blitref_capture_nearest_within(capture, &none, &four, all, &four, &err), "no pixels");
    assert_refused(blitref_capture_nearest_within(capture, &four, &bgra, all, &four, &err), "RGBA and 4x4");
    assert_refused(blitref_capture_nearest_within(capture, &four, &four, all, &two, &err), "RGBA and 4x4");
    assert_refused(blitref_capture_nearest(capture, &four, (blitref_box){3, 3, 2, 2}, &four, &err), "inside");
    const blitref_capture_traits traits = blitref_capture_describe(capture);
    assert_refused(blitref_capture_undo(&traits, &none, &four, &err), "capture has no pixels");
    assert_refused(blitref_capture_undo(&traits, &four, &none, &err), "screen has no pixels");
    assert_refused(blitref_capture_undo(&traits, &two, &four, &err), "viewport");
    blitref_capture_free(capture);
}

TEST(checking) {
    blitref_checker *checker;
    blitref_check check;
    assert_refused(
        blitref_checker_create(scene, &(blitref_verify_options){.engine.threads = -1}, &checker, &err),
        "threads");
    assert_ok(blitref_checker_create(scene, NULL, &checker, &err));
    assert_refused(blitref_check_frame(checker, &(blitref_observed){none}, 0, &check, &err), "no pixels");
    assert_refused(blitref_check_frame(checker, &(blitref_observed){four, .noise = 256}, 0, &check, &err),
                   "noise");
    assert_too_far(blitref_check_frame(checker, &(blitref_observed){four}, NAN, &check, &err), "the time is");
    blitref_checker_free(checker);
    assert_refused(blitref_draw_bounds(scene, 0, NULL, &two, &four, NULL, &err), "low image is 2x2");
    assert_refused(blitref_draw_bounds(scene, 0, NULL, &four, &two, NULL, &err), "high image is 2x2");
    assert_refused(blitref_draw_causes(scene, 0, NULL, 0, &two, &err), "target is 2x2");
}

/* Gives `context`'s frames, up to one of no width. */
static blitref_status next_frame(void *context, blitref_frame *frame, blitref_error *failure) {
    (void)failure;
    *frame = ((const blitref_frame *)context)[frame->index];
    return BLITREF_OK;
}

static blitref_status measure(blitref_frame *frames, const blitref_motion_options *options) {
    blitref_source *source;
    blitref_motion motion;
    BLITREF_TRY(blitref_source_from_callback(next_frame, frames, NULL, &source, &err));
    const blitref_status status = blitref_measure_motion(source, options, &motion, &err);
    if (status == BLITREF_OK)
        blitref_motion_free(&motion);
    blitref_source_free(source);
    return status;
}

TEST(sources) {
    const blitref_source_options options[] = {
        {.rate = -1},      {.rate = 1e9},       {.frames = {-1}},        {.frames = {1e9}},
        {.frames = {0.5}}, {.frames = {0, -1}}, {.frames = {0, 1 << 30}}};
    blitref_source *source;
    for (size_t i = 0; i < BLITREF_COUNT(options); i++) {
        const char *part = options[i].rate != 0 ? "a rate of" : "whole numbers";
        assert_refused(blitref_source_open("a.rgb", &options[i], &source, &err), part);
        assert_refused(blitref_source_from_stream(stdin, &options[i], &source, &err), part);
        assert_refused(blitref_source_from_scene(scene, &options[i], &source, &err), part);
        assert_refused(blitref_source_from_callback(next_frame, NULL, &options[i], &source, &err), part);
    }
    const blitref_status bad = BLITREF_ERR_FORMAT;
    assert_fails(measure((blitref_frame[2]){{{0}}}, NULL), bad, "no whole frame");
    assert_fails(measure((blitref_frame[3]){{four}, {{bytes, 4, 2}}}, NULL), bad, "frame 1 is 4x2");
    assert_fails(measure((blitref_frame[3]){{four}, {four, 1, NAN}}, NULL), bad, "timed before");
    assert_refused(measure((blitref_frame[2]){{four}}, &(blitref_motion_options){{0, 0, 0, 1}}), "region");
}

TEST(a_source_is_read_once) {
    blitref_source *source;
    blitref_motion motion;
    blitref_recording recording;
    blitref_stretches stretches;
    assert_ok(blitref_source_from_scene(scene, NULL, &source, &err));
    assert_ok(blitref_measure_motion(source, NULL, &motion, &err));
    assert_refused(blitref_compare_motion(&motion, &(blitref_motion){0}, &stretches, &err), "no frames");
    assert_refused(blitref_compare_motion(&(blitref_motion){0}, &motion, &stretches, &err), "no frames");
    blitref_motion_free(&motion);
    assert_refused(blitref_measure_motion(source, NULL, &motion, &err), "to its end");
    assert_refused(blitref_verify_recording(scene, source, NULL, &recording, &err), "to its end");
    blitref_source_free(source);
}

TEST(fitting) {
    double values[] = {0, 1, 2};
    const blitref_series series = {.values = values, .count = 3};
    blitref_fit fit;
    blitref_fit_keys keys;
    assert_refused(blitref_fit_series(&(blitref_series){0}, NULL, NULL, &fit, &err), "not 0");
    assert_refused(blitref_fit_series(&series, NULL, &(blitref_fit_options){-1}, &fit, &err), "tolerance");
    assert_refused(blitref_fit_series(&series, NULL, &(blitref_fit_options){1e10}, &fit, &err), "tolerance");
    blitref_fit_key far[][2] = {{{0, 0}, {1e9, 0}}, {{0, 0}, {1, 1e10}}};
    assert_refused(blitref_fit_series(&series, &(blitref_fit_keys){far[0], 1}, NULL, &fit, &err), "not 1");
    for (size_t i = 0; i < BLITREF_COUNT(far); i++)
        assert_fails(blitref_fit_series(&series, &(blitref_fit_keys){far[i], 2}, NULL, &fit, &err),
                     BLITREF_ERR_LIMIT, "too large");
    assert_refused(blitref_fit_keys_of(scene, 3, NULL, &keys, &err), "no element 3");
    assert_refused(blitref_fit_keys_of(scene, 1, NULL, &keys, &err), "change nothing");
}

static blitref_status run_case(blitref_case only, const blitref_suite_options *options) {
    blitref_suite_result result;
    return blitref_suite_run(&(blitref_suite){&only, 1}, options, &result, &err);
}

TEST(suites) {
    blitref_suite_result result;
    assert_refused(blitref_suite_run(&(blitref_suite){0}, NULL, &result, &err), "empty");
    assert_refused(run_case((blitref_case){NULL, "a.json"}, NULL), "a case needs");
    assert_refused(run_case((blitref_case){"neither"}, NULL), "a case needs");
    assert_refused(run_case((blitref_case){"both", "a.json", "a.png"}, NULL), "a case needs");
    assert_refused(run_case((blitref_case){"good", "a.json"}, &(blitref_suite_options){0, 2}),
                   "shard 0 of 2");
}

TEST(receipts) {
    blitref_receipt *receipt;
    assert_ok(blitref_receipt_create("a.json", "diff", &receipt, &err));
    assert_refused(blitref_receipt_add_argument(receipt, &(blitref_argument){"name", "\xff"}, &err), "UTF-8");
    assert_refused(blitref_receipt_add_input(receipt, "\xff.png", &err), "UTF-8");
    assert_refused(blitref_receipt_set_result(receipt, "[]", &err), "a JSON object");
    assert_refused(blitref_receipt_save(receipt, &(blitref_engine){.threads = -1}, &err), "threads");
    blitref_receipt_free(receipt);
}

TEST(a_value_outside_its_enum_has_a_harmless_name) {
    assert_string_equal(blitref_cpu_name(99), "unknown");
    assert_string_equal(blitref_scaler_name(99), "unknown");
    assert_string_equal(blitref_spread_name(99), "unknown");
    assert_string_equal(blitref_case_outcome_name(99), "unknown");
    assert_string_equal(blitref_fit_law_name(99), "none");
    assert_string_equal(blitref_item_kind_name(99), "other");
    assert_null(blitref_claim_status_name(99));
    assert_null(blitref_d3d_api_name(99));
    assert_null(blitref_d3d_status_name(99));
}

/* The header promises it; one that did not would crash here. */
TEST(each_free_accepts_null) {
    blitref_archive_free(NULL);
    blitref_blind_spots_free(NULL);
    blitref_capture_free(NULL);
    blitref_causes_free(NULL);
    blitref_caveats_free(NULL);
    blitref_census_free(NULL);
    blitref_checker_free(NULL);
    blitref_diff_result_free(NULL);
    blitref_draw_list_free(NULL);
    blitref_entry_free(NULL);
    blitref_explanation_free(NULL);
    blitref_export_result_free(NULL);
    blitref_fit_free(NULL);
    blitref_fit_keys_free(NULL);
    blitref_font_free(NULL);
    blitref_hits_free(NULL);
    blitref_image_free(NULL);
    blitref_layout_free(NULL);
    blitref_ledger_check_free(NULL);
    blitref_ledger_free(NULL);
    blitref_motion_free(NULL);
    blitref_painter_free(NULL);
    blitref_picture_free(NULL);
    blitref_receipt_free(NULL);
    blitref_recording_difference_free(NULL);
    blitref_recording_free(NULL);
    blitref_recovery_free(NULL);
    blitref_scene_free(NULL);
    blitref_screens_free(NULL);
    blitref_series_free(NULL);
    blitref_source_free(NULL);
    blitref_stretches_free(NULL);
    blitref_suite_free(NULL);
    blitref_suite_result_free(NULL);
    blitref_table_free(NULL);
    blitref_texture_free(NULL);
    blitref_vector_report_free(NULL);
    blitref_verification_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(images),
                                       cmocka_unit_test(textures),
                                       cmocka_unit_test(texels),
                                       cmocka_unit_test(states),
                                       cmocka_unit_test(drawing),
                                       cmocka_unit_test(scenes),
                                       cmocka_unit_test(a_refused_addition_leaves_the_scene_as_it_was),
                                       cmocka_unit_test(rendering),
                                       cmocka_unit_test(comparing),
                                       cmocka_unit_test(captures),
                                       cmocka_unit_test(checking),
                                       cmocka_unit_test(sources),
                                       cmocka_unit_test(a_source_is_read_once),
                                       cmocka_unit_test(fitting),
                                       cmocka_unit_test(suites),
                                       cmocka_unit_test(receipts),
                                       cmocka_unit_test(a_value_outside_its_enum_has_a_harmless_name),
                                       cmocka_unit_test(each_free_accepts_null)};
    return cmocka_run_group_tests(tests, make_scene, free_scene);
}
