/* Recordings through the library, on frames in memory. */
#include "support/check.h"

enum { WIDTH = 48, HEIGHT = 8, LENGTH = 40 };

typedef struct port {
    blitref_scene *scene;
    blitref_image canvas;
    blitref_draw_list list;
    int64_t start, every;
    double late; /* seconds by which frames from the tenth on are stamped late */
} port;

static void open_port(port *p) {
    blitref_error err;
    blitref_key keys[] = {{0, blitref_pose_default()}, {LENGTH - 1, blitref_pose_default()}};
    keys[1].pose.x = LENGTH - 1;
    const blitref_element_desc mover = {"mover",     BLITREF_ELEMENT_FILL, .width = 8,
                                        .height = 8, .keys = keys,         .key_count = 2};
    assert_ok(blitref_scene_create(&(blitref_scene_desc){WIDTH, HEIGHT}, &p->scene, &err));
    assert_ok(blitref_scene_add_element(p->scene, &mover, NULL, &err));
    assert_ok(blitref_image_create(WIDTH, HEIGHT, BLITREF_BGRA, &p->canvas, &err));
}

static void close_port(port *p) {
    blitref_draw_list_free(&p->list);
    blitref_image_free(&p->canvas);
    blitref_scene_free(p->scene);
}

static blitref_status next_frame(void *context, blitref_frame *frame, blitref_error *err) {
    port *p = context;
    const int64_t tick = p->start + frame->index;
    if (tick == LENGTH)
        return BLITREF_OK;
    frame->image = p->canvas;
    frame->seconds += frame->index >= 10 ? p->late : 0;
    const blitref_status status =
        blitref_scene_draw_list(p->scene, (double)(tick - tick % p->every), &p->list, err);
    return status == BLITREF_OK ? blitref_draw(&p->list, &p->canvas, NULL, err) : status;
}

static blitref_status verify(port *p, const blitref_recording_options *options, blitref_recording *result,
                             blitref_error *err) {
    blitref_source *source;
    open_port(p);
    blitref_status status = blitref_source_from_callback(next_frame, p, NULL, &source, err);
    if (status == BLITREF_OK)
        status = blitref_verify_recording(p->scene, source, options, result, err);
    blitref_source_free(source);
    close_port(p);
    return status;
}

TEST(each_frame_gets_its_time) {
    blitref_error err;
    blitref_recording result;
    assert_ok(verify(&(port){.start = 6, .every = 1}, NULL, &result, &err));
    assert_int_equal(result.verdict, BLITREF_MATCH);
    assert_int_equal(result.frame_count, LENGTH - 6);
    for (int64_t i = 0; i < result.frame_count; i++)
        assert_true(result.frames[i].t == (double)(i + 6));
    blitref_recording_free(&result);
}

TEST(steps_are_named) {
    blitref_error err;
    blitref_recording result;
    assert_ok(verify(&(port){.every = 4}, NULL, &result, &err));
    assert_int_equal(result.causes.count, 1);
    assert_int_equal(result.causes.items[0].kind, BLITREF_CAUSE_STEPS);
    assert_int_equal(result.timing.states_shown, 9);
    blitref_recording_free(&result);
}

static bool stop_at_twenty(void *context, int64_t done, int64_t total) {
    (void)context;
    (void)total;
    return done < 20;
}

TEST(a_failure_in_the_middle_leaves_nothing_to_free) {
    blitref_error err;
    blitref_recording result = {0};
    assert_fails(verify(&(port){.every = 1, .late = -1}, NULL, &result, &err), BLITREF_ERR_FORMAT,
                 "frame 10");
    assert_int_equal(verify(&(port){.every = 1}, &(blitref_recording_options){.progress = {stop_at_twenty}},
                            &result, &err),
                     BLITREF_ERR_CANCELLED);
    assert_null(result.frames);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_gets_its_time),
        cmocka_unit_test(steps_are_named),
        cmocka_unit_test(a_failure_in_the_middle_leaves_nothing_to_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
