#include "support/check.h"

#include "evidence/receipt/features.h"
#include "evidence/receipt/fingerprint.h"

#include <stdio.h>

enum { MOST = 96 };

TEST(each_feature_has_its_own_fingerprint) {
    blitref_error err;
    char names[MOST][BLITREF_FEATURE_CHARS], hashes[MOST][BLITREF_HASH_CHARS];
    size_t count = 0;
    for (; blitref_feature_name(count, names[count]); count++) {
        assert_in_range(count, 0, MOST - 2);
        assert_ok(blitref_fingerprint(names[count], hashes[count], &err));
        /* Two that are equal would mean that a drawing does not show its feature. */
        for (size_t other = 0; other < count; other++)
            if (strcmp(hashes[other], hashes[count]) == 0)
                test_fail("%s draws as %s does", names[count], names[other]);
    }
    assert_true(count > 20);
    assert_fails(blitref_fingerprint("teleport", hashes[0], &err), BLITREF_ERR_ARGUMENT, "teleport");
}

/* A line that differs is a change of behaviour, and makes users' receipts stale: mean it before you edit the
 * file. */
TEST(fingerprints_are_as_released) {
    blitref_error err;
    FILE *pinned = fopen(TEST_DATA "/fingerprints.txt", "r");
    assert_non_null(pinned);
    char name[BLITREF_FEATURE_CHARS], hash[BLITREF_HASH_CHARS], line[256], expected[256];
    int changed = 0;
    for (size_t i = 0; blitref_feature_name(i, name); i++) {
        assert_ok(blitref_fingerprint(name, hash, &err));
        snprintf(expected, sizeof expected, "%.16s %s\n", hash, name);
        if (!fgets(line, sizeof line, pinned) || strcmp(line, expected) != 0) {
            print_error("now: %s", expected);
            changed++;
        }
    }
    fclose(pinned);
    assert_int_equal(changed, 0);
}

static void assert_uses(blitref_arithmetic arithmetic, blitref_element_desc element, const char *expected) {
    blitref_error err;
    blitref_scene *scene;
    uint8_t texel[4] = {1, 2, 3, 4};
    assert_ok(blitref_scene_create(&(blitref_scene_desc){8, 8, .arithmetic = arithmetic}, &scene, &err));
    const blitref_picture picture = {.image = {texel, 1, 1}};
    assert_ok(
        blitref_scene_add_sprite(scene, &(blitref_sprite_desc){"dot", {&picture}}, &element.sprite, &err));
    element.name = "dot";
    assert_ok(blitref_scene_add_element(scene, &element, NULL, &err));
    json_t *names = json_object();
    assert_ok(blitref_features_used(scene, names, &err));
    char found[512] = "";
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        sprintf(strchr(found, '\0'), "%s ", json_object_iter_key(at));
    assert_string_equal(found, expected);
    json_decref(names);
    blitref_scene_free(scene);
}

TEST(a_scene_names_only_what_it_uses) {
    assert_uses(BLITREF_TRUNCATE, (blitref_element_desc){0}, "canvas blend-over ");
    assert_uses(BLITREF_ROUND, (blitref_element_desc){.state.blend = blitref_blend_add()},
                "canvas blend-add/round ");
    blitref_key keys[] = {{0, blitref_pose_default()}, {9, blitref_pose_default()}};
    keys[1].pose.rotate = 30;
    assert_uses(BLITREF_TRUNCATE, (blitref_element_desc){.keys = keys, .key_count = 2},
                "canvas keys rotation blend-over ");
    keys[0].pose.scale_x = -1;
    keys[0].pose.color.a = 9;
    assert_uses(BLITREF_TRUNCATE,
                (blitref_element_desc){.keys = keys, .key_count = 1, .state.filter = BLITREF_FILTER_NEAREST},
                "canvas scale/nearest mirror/nearest blend-over alpha ");
    assert_uses(BLITREF_TRUNCATE,
                (blitref_element_desc){.shaded = true,
                                       .clipped = true,
                                       .state = {.sampler.wrap_v = BLITREF_WRAP_MIRROR, .srgb.target = true}},
                "canvas blend-over gradient clip wrap-modes linear-light ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_feature_has_its_own_fingerprint),
        cmocka_unit_test(fingerprints_are_as_released),
        cmocka_unit_test(a_scene_names_only_what_it_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
