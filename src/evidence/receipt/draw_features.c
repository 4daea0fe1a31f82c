/* The features beyond a whole sprite in one colour. */
#include "evidence/receipt/features.h"

static bool sets_field(const blitref_usage *u, uint32_t fields) {
    for (size_t i = 0; i < u->element->key_count; i++)
        if (u->element->keys[i].fields & fields)
            return true;
    return false;
}

static void move(blitref_specimen *s) {
    s->translucent = true;
    s->keys[1].pose.x += 0.5;
    s->keys[2].pose.y += 2.3;
    s->keys[2].pose.rotate = 20;
}

static void show_mesh(blitref_specimen *s, blitref_primitive primitive, int32_t n) {
    static const blitref_vertex vertices[] = {
        {0, 0, 0, 0, 1, {255, 255, 255, 255}}, {20.5, 1.5, 1, 0, 1, {255, 40, 0, 200}},
        {1, 19, 0, 1, 1, {9, 255, 130, 255}},  {20.5, 1.5, 1, 0, 1, {255, 40, 0, 200}},
        {1, 19, 0, 1, 1, {9, 255, 130, 255}},  {22, 24.25, 1, 1, 2, {70, 0, 255, 90}}};
    move(s);
    s->element.mesh = (blitref_mesh){vertices, BLITREF_COUNT(vertices), primitive, (float)(1 + n)};
}

static bool uses_triangles(const blitref_usage *u) {
    return u->element->mesh.vertices && u->element->mesh.primitive == BLITREF_TRIANGLES;
}

static void show_triangles(blitref_specimen *s, int32_t n) {
    show_mesh(s, BLITREF_TRIANGLES, n);
}

static bool uses_lines(const blitref_usage *u) {
    return u->element->mesh.vertices && u->element->mesh.primitive != BLITREF_TRIANGLES;
}

static void show_lines(blitref_specimen *s, int32_t n) {
    show_mesh(s, n < 2 ? BLITREF_LINES : BLITREF_POINTS, n % 2);
}

static bool uses_gradient(const blitref_usage *u) {
    return u->element->shaded;
}

static void show_gradient(blitref_specimen *s, int32_t n) {
    move(s);
    s->element.shaded = true;
    for (int32_t i = 0; i < 4; i++)
        s->element.corners[i] = (blitref_color){(uint8_t)(80 * i), (uint8_t)(255 - 70 * i), i % 2 ? 255 : 9,
                                                (uint8_t)(255 - 50 * i * n)};
}

static bool uses_clip(const blitref_usage *u) {
    return u->element->clipped;
}

static void show_clip(blitref_specimen *s, int32_t n) {
    move(s);
    s->element.clipped = true;
    for (size_t i = 0; i < 4; i++)
        s->element.clip[i] = 2.5 * (double)(i + 1) + 0.25 * n;
}

static bool uses_source(const blitref_usage *u) {
    return u->sprite && (u->sprite->bleed || sets_field(u, BLITREF_FIELD_UV_OFFSET | BLITREF_FIELD_UV_SCALE));
}

static void scroll(blitref_specimen *s) {
    for (size_t i = 0; i < 3; i++) {
        s->keys[i].fields = BLITREF_FIELDS_POSE | BLITREF_FIELD_UV_OFFSET | BLITREF_FIELD_UV_SCALE;
        s->keys[i].uv_offset[0] = -0.3 * (double)i;
        s->keys[i].uv_offset[1] = 0.1 * (double)i;
        s->keys[i].uv_scale[0] = s->keys[i].uv_scale[1] = 0.7 * (double)(i + 1);
    }
}

static void show_source(blitref_specimen *s, int32_t n) {
    move(s);
    if (n == 0)
        scroll(s);
    s->sprite.bleed = n == 1;
    s->sprite.texture.rect = n == 1 ? (blitref_box){3, 2, 9, 8} : (blitref_box){0};
}

static bool uses_wrap_modes(const blitref_usage *u) {
    return u->sprite && (u->element->state.sampler.wrap_u || u->element->state.sampler.wrap_v);
}

static void show_wrap_modes(blitref_specimen *s, int32_t n) {
    move(s);
    scroll(s);
    s->element.state.sampler =
        (blitref_sampler_state){(blitref_wrap_mode)(1 + n), (blitref_wrap_mode)(1 + n), {200, 10, 90, 180}};
}

static bool uses_mipmaps(const blitref_usage *u) {
    return u->sprite && (u->sprite->texture.generate_mipmaps || u->sprite->texture.mipmap_count ||
                         u->element->state.sampler.min_filter);
}

static void show_mipmaps(blitref_specimen *s, int32_t n) {
    move(s);
    s->sprite.texture.generate_mipmaps = true;
    s->sprite.texture.rect = (blitref_box){0, 0, 16 - n, 16};
    s->element.state.sampler.mip_filter = n ? BLITREF_MIP_LINEAR : BLITREF_MIP_NEAREST;
    s->keys[1].pose.scale_x = s->keys[1].pose.scale_y = 0.6;
    s->keys[2].pose.scale_x = 0.2;
}

static bool uses_tilt(const blitref_usage *u) {
    for (size_t i = 0; i < u->element->key_count; i++)
        if (u->element->keys[i].yaw != 0 || u->element->keys[i].pitch != 0)
            return true;
    return false;
}

static void show_tilt(blitref_specimen *s, int32_t n) {
    s->element.perspective = 40 * n;
    s->keys[1].yaw = 50;
    s->keys[2].pitch = -35;
}

static bool uses_light(const blitref_usage *u) {
    const blitref_srgb srgb = u->element->state.srgb;
    return srgb.texture || srgb.color || srgb.target;
}

static void show_light(blitref_specimen *s, int32_t n) {
    move(s);
    s->keys[1].pose.color = (blitref_color){200, 131, 77, 150};
    s->element.state.srgb = (blitref_srgb){n != 1, n != 2, n != 3};
}

static bool uses_write_mask(const blitref_usage *u) {
    return u->element->state.unwritten;
}

static void show_write_mask(blitref_specimen *s, int32_t n) {
    s->element.state.unwritten = (uint8_t)(1 << n);
}

static bool never_declared(const blitref_usage *u) {
    (void)u;
    return false;
}

static void show_few_bits(blitref_specimen *s, int32_t n) {
    s->translucent = true;
    s->bits = n ? (blitref_color){4, 4, 4, 4} : (blitref_color){5, 6, 5};
}

static bool uses_curves(const blitref_usage *u) {
    for (size_t i = 0; i < u->element->key_count; i++)
        if (u->element->keys[i].easing.curve != BLITREF_CURVE_LINEAR)
            return true;
    return false;
}

/* The named curves that it was released with; one more must not make receipts stale. */
enum { CURVES = 33 };

static void show_curves(blitref_specimen *s, int32_t n) {
    const uint32_t curve = n < 2 ? BLITREF_CURVE_BEZIER + (uint32_t)n : (uint32_t)n - 1;
    s->keys[0].easing = s->keys[1].easing = (blitref_easing){curve, {0.3, 0.1, 0.6, 1.2}};
    s->keys[1].pose.x += 11;
    s->keys[2].pose.color.a = 20;
}

static bool uses_tracks(const blitref_usage *u) {
    for (size_t i = 1; i < u->element->key_count; i++)
        if (u->element->keys[i].fields != u->element->keys[0].fields)
            return true;
    return sets_field(u, BLITREF_FIELD_SIZE | BLITREF_FIELD_SPRITE);
}

/* The middle key is a track of its own: a place, a size or another sprite. */
static void show_tracks(blitref_specimen *s, int32_t n) {
    static const uint32_t fields[] = {BLITREF_FIELD_Y, BLITREF_FIELD_SIZE, BLITREF_FIELD_SPRITE};
    s->keys[0].fields = s->keys[2].fields = BLITREF_FIELD_X;
    s->keys[2].pose.x += 8;
    s->keys[1] = (blitref_key){4, s->keys[1].pose, .fields = fields[n], .sprite = 2, .size = {21, 9}};
}

static bool uses_text(const blitref_usage *u) {
    return u->is_text;
}

/* A kerned pair, a space, a second line and a missing character, in each alignment. */
static void show_text(blitref_specimen *s, int32_t n) {
    s->translucent = true;
    s->text = (blitref_text_desc){"A\xc3\xa9 A\nA?", .align = (blitref_text_align)n, .spacing = n,
                                  .line_height = 6 * n};
    s->keys[1].pose.x += 12;
}

static bool uses_panel(const blitref_usage *u) {
    return u->is_panel;
}

/* It grows from less than its margins. The second case reads past its slices. */
static void show_panel(blitref_specimen *s, int32_t n) {
    static const int32_t margins[] = {3, 5, 4, 2};
    s->margins = margins;
    s->sprite.bleed = n;
    for (size_t i = 0; i < 3; i++) {
        s->keys[i].fields = BLITREF_FIELDS_POSE | BLITREF_FIELD_SIZE;
        s->keys[i].size[0] = 5 + 10 * (double)i;
        s->keys[i].size[1] = 4 + 11.5 * (double)i;
    }
}

const blitref_feature blitref_draw_features[] = {
    {"triangles", uses_triangles, show_triangles, BLITREF_OR_NEAREST},
    {"lines", uses_lines, show_lines, BLITREF_ONE_WAY, 4},
    {"gradient", uses_gradient, show_gradient, BLITREF_ONE_WAY, 2},
    {"clip", uses_clip, show_clip, BLITREF_ONE_WAY, 2},
    {"source-rect", uses_source, show_source, BLITREF_OR_NEAREST, 2},
    {"wrap-modes", uses_wrap_modes, show_wrap_modes, BLITREF_OR_NEAREST, BLITREF_WRAP_LEGACY_CLAMP},
    {"mipmaps", uses_mipmaps, show_mipmaps, BLITREF_OR_NEAREST, 2},
    {"tilt", uses_tilt, show_tilt, BLITREF_OR_NEAREST, 2},
    {"linear-light", uses_light, show_light, BLITREF_ONE_WAY, 4},
    {"write-mask", uses_write_mask, show_write_mask, BLITREF_ONE_WAY, 3},
    {"16-bit", never_declared, show_few_bits, BLITREF_ONE_WAY, 2},
    {"curves", uses_curves, show_curves, BLITREF_ONE_WAY, 2 + CURVES},
    {"tracks", uses_tracks, show_tracks, BLITREF_ONE_WAY, 3},
    {"text", uses_text, show_text, BLITREF_ONE_WAY, 3},
    {"panel", uses_panel, show_panel, BLITREF_OR_NEAREST, 2},
    {0},
};
