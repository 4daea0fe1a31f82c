/* A program that calls setlocale, and gets a decimal comma, gets the same numbers from the library. */
#include "formats/text/series.h"
#include "report/page/reports.h"
#include "support/check.h"
#include "support/scratch.h"
#include "verify/fit/keys.h"

#include <locale.h>
#include <stdio.h>
#include <unistd.h>

/* Few machines have such a locale installed, so one is compiled. */
static int make_locale(void **state) {
    assert_int_equal(test_scratch_enter(state), 0);
    char *folder = getcwd(NULL, 0);
    setenv("LOCPATH", folder, 1);
    free(folder);
    /* NOLINTNEXTLINE(cert-env33-c): the command is fixed */
    return system("localedef -i de_DE -f ISO-8859-1 ./comma");
}

/* Everything that the library wrote or said. */
static blitref_buffer use_library(const char *locale, const char *one_and_a_half) {
    assert_non_null(setlocale(LC_NUMERIC, locale));
    blitref_error err;
    blitref_buffer said = {0};
    blitref_scene *scene;
    assert_ok(blitref_scene_load(TEST_DATA "/small/scene.json", NULL, &scene, &err));
    assert_true(blitref_scene_element(scene, 1)->keys[0].pose.x == 1.5);
    assert_ok(blitref_scene_save(scene, "saved.json", NULL, &err));
    assert_ok(blitref_render_player(scene, "scene", "player.html", NULL, NULL, &err));
    blitref_scene_free(scene);
    const char *const files[] = {"saved.json", "player.html"};
    for (size_t i = 0; i < BLITREF_COUNT(files); i++) {
        const blitref_buffer file = test_read(files[i]);
        blitref_append(&said, file.data, file.size);
        free(file.data);
    }

    blitref_series series;
    blitref_fit_keys keys;
    assert_ok(blitref_series_parse("0.5\n1.25\n", 9, NULL, &series, &err));
    assert_ok(blitref_fit_keys_parse("0:0.5,1.5:2", &keys, &err));
    assert_true(series.values[1] == 1.25 && keys.items[1].t == 1.5);
    blitref_series_free(&series);
    blitref_fit_keys_free(&keys);
    assert_fails(
        blitref_scene_create(&(blitref_scene_desc){.width = 1, .height = 1, .rate = -0.5}, &scene, &err),
        BLITREF_ERR_ARGUMENT, "-0.5");

    test_write("bad.json", "{\"blitref\": 1, \"size\": [1, 1], \"clock\": {\"end\": -0.5}}");
    assert_fails(blitref_scene_load("bad.json", NULL, &scene, &err), BLITREF_ERR_FORMAT,
                 "from 0.001 to 100000000, found -0.5");

    char own[8];
    snprintf(own, sizeof own, "%g", 1.5);
    assert_string_equal(own, one_and_a_half);
    return said;
}

TEST(a_decimal_comma_changes_nothing) {
    const blitref_buffer plain = use_library("C", "1.5"), comma = use_library("comma", "1,5");
    setlocale(LC_NUMERIC, "C");
    assert_true(strcmp(plain.data, comma.data) == 0);
    free(plain.data);
    free(comma.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_decimal_comma_changes_nothing)};
    return cmocka_run_group_tests(tests, make_locale, test_scratch_leave);
}
