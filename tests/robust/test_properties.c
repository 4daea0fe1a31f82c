/* What must hold for any scene, tried on seeded ones. */
#include "support/check.h"
#include "support/random_scene.h"
#include "support/scratch.h"

enum { SCENES = 120 };

static blitref_image draw_list(const blitref_draw_list *list) {
    blitref_error err;
    blitref_image image;
    assert_ok(blitref_image_create(list->width, list->height, BLITREF_RGBA, &image, &err));
    assert_ok(blitref_draw(list, &image, NULL, &err));
    return image;
}

static blitref_image draw(const blitref_scene *scene, double t) {
    blitref_error err;
    blitref_draw_list list = {0};
    assert_ok(blitref_scene_draw_list(scene, t, &list, &err));
    const blitref_image image = draw_list(&list);
    blitref_draw_list_free(&list);
    return image;
}

static bool same(const blitref_image *a, const blitref_image *b) {
    return memcmp(a->pixels, b->pixels, (size_t)(a->stride * a->height)) == 0;
}

/* The seeded scene, without the states that a scene file cannot say. */
static blitref_scene *plain_scene(uint64_t seed) {
    blitref_error err;
    blitref_scene *wild = test_random_scene(seed), *scene;
    const blitref_scene_desc desc = blitref_scene_describe(wild);
    assert_ok(blitref_scene_create(&desc, &scene, &err));
    for (uint32_t id = 1; id <= blitref_scene_sprite_count(wild); id++) {
        blitref_sprite_desc sprite = *blitref_scene_sprite(wild, id);
        sprite.texture.border = BLITREF_BORDER_CLAMP;
        sprite.texture.key =
            (blitref_color_key){sprite.texture.key.kind ? BLITREF_KEY_COLOR : BLITREF_KEY_NONE};
        assert_ok(blitref_scene_add_sprite(scene, &sprite, NULL, &err));
    }
    for (uint32_t id = 1; id <= blitref_scene_element_count(wild); id++) {
        blitref_element_desc element = *blitref_scene_element(wild, id);
        element.z = 0;
        element.state = (blitref_state){.filter = element.state.filter, .blend = element.state.blend};
        assert_ok(blitref_scene_add_element(scene, &element, NULL, &err));
    }
    blitref_scene_free(wild);
    return scene;
}

static void assert_saved_alike(const blitref_scene *scene, uint64_t seed) {
    blitref_error err;
    blitref_scene *again;
    assert_ok(blitref_scene_load("saved.json", NULL, &again, &err));
    for (int32_t t = 0; t < 2 * TEST_SCENE_TICKS; t += 3) {
        blitref_image want = draw(scene, t / 2.0), got = draw(again, t / 2.0);
        if (!same(&want, &got))
            test_fail("seed %d, t=%g", (int)seed, t / 2.0);
        blitref_image_free(&want);
        blitref_image_free(&got);
    }
    blitref_scene_free(again);
}

TEST(a_saved_scene_draws_the_same_bytes_or_is_refused) {
    blitref_error err;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        blitref_scene *plain = plain_scene(seed), *wild = test_random_scene(seed);
        assert_ok(blitref_scene_save(plain, "saved.json", NULL, &err));
        assert_saved_alike(plain, seed);
        if (blitref_scene_save(wild, "saved.json", NULL, &err) == BLITREF_OK)
            assert_saved_alike(wild, seed);
        else
            assert_fails(err.status, BLITREF_ERR_ARGUMENT, "cannot be written");
        blitref_scene_free(plain);
        blitref_scene_free(wild);
    }
}

TEST(a_render_verifies_as_an_exact_match) {
    blitref_error err;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        const double t = (double)(seed % TEST_SCENE_TICKS);
        blitref_picture picture = {draw(scene, t)};
        blitref_verification result;
        assert_ok(blitref_verify(scene, &picture, seed % 2 ? &t : NULL, NULL, &result, &err));
        if (result.verdict == BLITREF_DIFFERS || !result.check.exact)
            test_fail("seed %d: %s", (int)seed, blitref_verdict_name(result.verdict));
        blitref_verification_free(&result);
        blitref_image_free(&picture.image);
        blitref_scene_free(scene);
    }
}

/* The mistake is made by hand in the draw list, and so shares no code with the diagnosis. */
static void put_in(blitref_cause_kind kind, blitref_draw_list *list, blitref_quad *quad) {
    if (kind == BLITREF_CAUSE_MISSING)
        memmove(quad, quad + 1, (size_t)(list->quads + --list->count - quad) * sizeof *quad);
    else if (kind == BLITREF_CAUSE_OFFSET)
        quad->transform.x += 3;
    else if (blitref_blend_classify(&quad->state.blend) == BLITREF_BLEND_ADD)
        quad->state.blend = blitref_blend_over();
}

static bool names(const blitref_causes *causes, blitref_cause_kind kind, uint32_t element) {
    for (const blitref_cause *cause = causes->items; cause < causes->items + causes->count; cause++) {
        bool involved = cause->element == element;
        for (size_t i = 0; i < cause->element_count; i++)
            involved |= cause->elements[i] == element;
        if (cause->kind == kind && involved)
            return true;
    }
    return false;
}

TEST(a_known_mistake_is_named) {
    static const blitref_cause_kind kinds[] = {BLITREF_CAUSE_MISSING, BLITREF_CAUSE_OFFSET,
                                               BLITREF_CAUSE_BLEND};
    enum { PLAIN_PIXELS = 50 }; /* fewer may fit some other mistake as well */
    blitref_error err;
    blitref_draw_list list = {0};
    int seen = 0, missed = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        const double t = 0;
        assert_ok(blitref_scene_draw_list(scene, t, &list, &err));
        const blitref_cause_kind kind = kinds[seed % BLITREF_COUNT(kinds)];
        const uint32_t element = list.count ? list.quads[seed % list.count].element : 0;
        if (element)
            put_in(kind, &list, &list.quads[seed % list.count]);
        blitref_picture picture = {draw_list(&list)};
        blitref_verification result;
        assert_ok(blitref_verify(scene, &picture, &t, NULL, &result, &err));
        seen += result.check.wrong_pixels >= PLAIN_PIXELS;
        if (result.check.wrong_pixels >= PLAIN_PIXELS && !names(&result.causes, kind, element)) {
            print_error("seed %d: %s of element %u is taken for %s of %u\n", (int)seed,
                        blitref_cause_name(kind), element, blitref_cause_name(result.causes.items[0].kind),
                        result.causes.items[0].element);
            missed++;
        }
        blitref_verification_free(&result);
        blitref_image_free(&picture.image);
        blitref_scene_free(scene);
    }
    blitref_draw_list_free(&list);
    assert_in_range(seen, SCENES / 8, SCENES);
    assert_int_equal(missed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_saved_scene_draws_the_same_bytes_or_is_refused),
                                       cmocka_unit_test(a_render_verifies_as_an_exact_match),
                                       cmocka_unit_test(a_known_mistake_is_named)};
    return cmocka_run_group_tests(tests, test_scratch_enter, test_scratch_leave);
}
