/* The features that decide where and when things are drawn. */
#include "evidence/receipt/features.h"

#include <math.h>

static bool always(const blitref_usage *u) {
    (void)u;
    return true;
}

static void show_canvas(blitref_specimen *s, int32_t n) {
    s->keys[0].pose.x = s->keys[1].pose.x = s->keys[2].pose.x = 22 * n - 5; /* over each edge in turn */
}

static bool uses_fill(const blitref_usage *u) {
    return u->element->kind == BLITREF_ELEMENT_FILL;
}

static void show_fill(blitref_specimen *s, int32_t n) {
    s->element.kind = BLITREF_ELEMENT_FILL;
    s->element.sprite = 0;
    s->element.width = 9 + 0.25 * n;
    s->element.height = 7;
}

static bool uses_keys(const blitref_usage *u) {
    return u->element->key_count > 1;
}

/* Whole pixels at each time that is drawn; the second case has two keys at one time. */
static void show_keys(blitref_specimen *s, int32_t n) {
    s->keys[1].pose.x += 16;
    s->keys[2].pose.y += 12;
    s->keys[2].t = n ? s->keys[1].t : s->keys[2].t;
}

static bool uses_loop(const blitref_usage *u) {
    return u->element->loop > 0;
}

static void show_loop(blitref_specimen *s, int32_t n) {
    show_keys(s, 0);
    s->element.loop = 3 + 2.5 * n;
}

static bool uses_nesting(const blitref_usage *u) {
    return u->element->kind == BLITREF_ELEMENT_GROUP;
}

static void show_nesting(blitref_specimen *s, int32_t n) {
    s->nested = true;
    s->keys[1].pose.color = (blitref_color){200, 131, 77, n ? 150 : 255};
}

static bool uses_subpixel(const blitref_usage *u) {
    return u->low.x != u->high.x || u->low.y != u->high.y || u->low.x != floor(u->low.x) ||
           u->low.y != floor(u->low.y);
}

static void show_subpixel(blitref_specimen *s, int32_t n) {
    s->translucent = n;
    s->keys[1].pose.x += 0.5;
    s->keys[1].pose.y += 0.5;
    s->keys[2].pose.x += 1.37;
    s->keys[2].pose.y -= 0.71;
}

static bool uses_scale(const blitref_usage *u) {
    return u->low.scale_x != 1 || u->high.scale_x != 1 || u->low.scale_y != 1 || u->high.scale_y != 1;
}

static void show_scale(blitref_specimen *s, int32_t n) {
    s->element.pivot_x = s->element.pivot_y = 5.5 * n;
    s->keys[0].pose.scale_x = s->keys[0].pose.scale_y = 0.4;
    s->keys[1].pose.scale_x = s->keys[1].pose.scale_y = 1.5;
    s->keys[2].pose.scale_x = 2;
}

static bool uses_mirror(const blitref_usage *u) {
    return u->low.scale_x < 0 || u->low.scale_y < 0;
}

static void show_mirror(blitref_specimen *s, int32_t n) {
    s->element.pivot_x = s->element.pivot_y = 8 + 0.25 * n;
    s->keys[0].pose.scale_x = s->keys[1].pose.scale_x = -1;
    s->keys[1].pose.scale_y = s->keys[2].pose.scale_y = -1;
}

static bool uses_rotation(const blitref_usage *u) {
    return u->low.rotate != 0 || u->high.rotate != 0;
}

static void show_rotation(blitref_specimen *s, int32_t n) {
    s->element.pivot_x = 8 - 3.5 * n;
    s->element.pivot_y = 8;
    s->keys[0].pose.rotate = -30;
    s->keys[1].pose.rotate = 90;
    s->keys[2].pose.rotate = 405;
}

static bool uses_wrap(const blitref_usage *u) {
    return u->sprite && u->sprite->texture.border == BLITREF_BORDER_WRAP;
}

static void show_wrap(blitref_specimen *s, int32_t n) {
    show_subpixel(s, n);
    s->sprite.texture.border = BLITREF_BORDER_WRAP;
}

static bool uses_clock(const blitref_usage *u) {
    return u->scene.clock.end > 0 || u->element->clock.end > 0 || u->element->on_loop_clock;
}

/* The main counter and the loop counter, of the scene and of a group that waits or repeats. */
static void show_clock(blitref_specimen *s, int32_t n) {
    show_keys(s, 0);
    s->scene.clock = (blitref_clock){.loop = 10, .wait = 4, .end = 8};
    s->scene.hold = 2;
    s->element.on_loop_clock = n % 2;
    s->nested = n >= 2;
    s->clock = (blitref_clock){.rate = 120, .loop = 12, .wait = 6, .end = 8, .repeats = n >= 4};
}

static bool uses_float_keys(const blitref_usage *u) {
    return u->scene.interpolation == BLITREF_INTERPOLATE_FLOAT;
}

/* Spans that binary fractions do not divide, where the order of the operations shows. */
static void show_float_keys(blitref_specimen *s, int32_t n) {
    s->scene.interpolation = BLITREF_INTERPOLATE_FLOAT;
    s->keys[0].pose.color = (blitref_color){0, 30, 255, 255};
    s->keys[1].t = 3 + 3 * n;
    s->keys[2].t = 15;
    s->keys[2].pose.color = (blitref_color){212, 0, 13, 255};
    s->keys[2].pose.x += 12;
    s->keys[2].pose.scale_x = 1.3;
}

static bool uses_zoom(const blitref_usage *u) {
    return (u->element->zoom_x != 0 && u->element->zoom_x != 1) ||
           (u->element->zoom_y != 0 && u->element->zoom_y != 1);
}

static void show_zoom(blitref_specimen *s, int32_t n) {
    s->element.zoom_x = 1.5;
    s->element.zoom_y = 0.75;
    s->element.pivot_x = 4 * n;
}

static bool uses_following(const blitref_usage *u) {
    return u->element->follows != 0;
}

static void show_following(blitref_specimen *s, int32_t n) {
    show_keys(s, n);
    s->followed = true;
}

const blitref_feature blitref_pose_features[] = {
    {"canvas", always, show_canvas, BLITREF_ONE_WAY, 2},
    {"fill", uses_fill, show_fill, BLITREF_ONE_WAY, 4},
    {"keys", uses_keys, show_keys, BLITREF_ONE_WAY, 2},
    {"loop", uses_loop, show_loop, BLITREF_ONE_WAY, 2},
    {"nesting", uses_nesting, show_nesting, BLITREF_OR_ROUND, 2},
    {"subpixel", uses_subpixel, show_subpixel, BLITREF_OR_NEAREST, 2},
    {"scale", uses_scale, show_scale, BLITREF_OR_NEAREST, 2},
    {"mirror", uses_mirror, show_mirror, BLITREF_OR_NEAREST, 2},
    {"rotation", uses_rotation, show_rotation, BLITREF_OR_NEAREST, 2},
    {"wrap", uses_wrap, show_wrap, BLITREF_ONE_WAY},
    {"clocks", uses_clock, show_clock, BLITREF_ONE_WAY, 6},
    {"float-keys", uses_float_keys, show_float_keys, BLITREF_ONE_WAY, 2},
    {"zoom", uses_zoom, show_zoom, BLITREF_OR_NEAREST, 2},
    {"following", uses_following, show_following, BLITREF_ONE_WAY},
    {0},
};
