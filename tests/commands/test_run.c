/* blitref_run_command: any command in one call. */
#include "support/check.h"
#include "support/scratch.h"

#include <jansson.h>
#include <unistd.h>

/* A binding mirrors these two, so they may never change. */
_Static_assert(sizeof(blitref_error) == 1028 && offsetof(blitref_error, message) == 4, "blitref_error");
_Static_assert(sizeof(blitref_image) == 8 + 3 * sizeof(void *) &&
                   offsetof(blitref_image, stride) == 8 + sizeof(void *) && BLITREF_RGB == 2,
               "blitref_image");

#define RUN(frame, ...)                                \
    blitref_run_command((const char *[]){__VA_ARGS__}, \
                        sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), frame, &result, &err)

static void write_scene(void) {
    test_write(
        "scene.json",
        "{\"blitref\": 1, \"size\": [16, 16], \"elements\": [{\"name\": \"bar\", \"fill\": [16, 8]}]}");
}

/* Releases the result, whose `field` must be the JSON `expected`. */
static void assert_result(blitref_result *result, blitref_verdict verdict, const char *field,
                          const char *expected) {
    json_t *document = json_loads(blitref_result_json(result), 0, NULL);
    char *found = json_dumps(json_object_get(document, field), JSON_COMPACT | JSON_ENCODE_ANY);
    assert_string_equal(found, expected);
    assert_int_equal(blitref_result_verdict(result), verdict);
    free(found);
    json_decref(document);
    blitref_result_free(result);
}

TEST(it_runs_commands_on_files) {
    blitref_error err;
    blitref_result *result;
    write_scene();
    assert_ok(RUN(NULL, "render", "scene.json", "-t0", "-o", "a.png"));
    assert_result(result, BLITREF_MATCH, "size", "[16,16]");
    assert_ok(RUN(NULL, "verify", "--time=0", "scene.json", "a.png", "--report", "page.html"));
    assert_result(result, BLITREF_MATCH, "exact", "true");
    assert_int_equal(access("page.html", F_OK), 0);
    assert_ok(RUN(NULL, "diff", "a.png", "a.png", "--tol", "255"));
    assert_result(result, BLITREF_UNDETERMINED, "verdict", "\"undetermined\"");
    assert_ok(RUN(NULL, "contract", "vectors", "-o", "vectors.json"));
    blitref_result_free(result);
    assert_ok(RUN(NULL, "contract", "check", "vectors.json"));
    assert_result(result, BLITREF_MATCH, "failed", "0");
}

TEST(it_verifies_a_frame_in_memory) {
    blitref_error err;
    blitref_result *result;
    write_scene();
    uint8_t pixels[16 * 16 * 3] = {0};
    const blitref_image frame = {pixels, 16, 16, 0, BLITREF_RGB};
    assert_ok(RUN(&frame, "verify", "scene.json", "-", "-t", "0"));
    assert_result(result, BLITREF_DIFFERS, "wrong_pixels", "128");
    memset(pixels, 255, sizeof pixels / 2);
    assert_ok(RUN(&frame, "verify", "scene.json", "-", "-t", "0"));
    assert_result(result, BLITREF_MATCH, "wrong_pixels", "0");
    assert_fails(RUN(&frame, "diff", "a.png", "-"), BLITREF_ERR_ARGUMENT, "it is for `verify`");
    assert_fails(RUN(&frame, "verify", "scene.json", "-", "--receipt", "r.json"), BLITREF_ERR_ARGUMENT,
                 "again");
}

TEST(what_exits_2_is_a_failure_with_no_result) {
    blitref_error err;
    blitref_result *result;
    assert_fails(RUN(NULL, "verfy"), BLITREF_ERR_ARGUMENT, "verify");
    assert_fails(RUN(NULL, "verify", "--help"), BLITREF_ERR_ARGUMENT, "--help");
    assert_fails(RUN(NULL, "verify", NULL), BLITREF_ERR_ARGUMENT, "word 1");
    assert_fails(RUN(NULL, "diff", "none.png", "none.png"), BLITREF_ERR_IO, "none.png");
    assert_null(result);
    assert_int_equal(blitref_run_command((const char *[]){"info", "none"}, 2, NULL, &result, NULL),
                     BLITREF_ERR_IO);
    assert_int_equal(blitref_run_command(NULL, 0, NULL, &result, NULL), BLITREF_ERR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_runs_commands_on_files),
        cmocka_unit_test(it_verifies_a_frame_in_memory),
        cmocka_unit_test(what_exits_2_is_a_failure_with_no_result),
    };
    return cmocka_run_group_tests(tests, test_scratch_enter, test_scratch_leave);
}
