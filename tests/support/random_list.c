#include "support/random_list.h"

#include "support/random_scene.h"

#include <string.h>

enum { MOST_TEXELS = 40 };

static const blitref_color white = {255, 255, 255, 255};

static blitref_texture *random_texture(test_rng *rng, bool portable) {
    static blitref_color texels[MOST_TEXELS * MOST_TEXELS];
    const bool powers = test_one_in(rng, 2), opaque = test_one_in(rng, 3);
    const int32_t width = powers ? 1 << test_between(rng, 0, 5) : test_between(rng, 1, MOST_TEXELS);
    const int32_t height = powers ? 1 << test_between(rng, 0, 5) : test_between(rng, 1, MOST_TEXELS);
    test_fill(rng, (uint8_t *)texels, sizeof texels);
    for (int32_t i = 0; opaque && i < MOST_TEXELS * MOST_TEXELS; i++)
        texels[i].a = 255;
    blitref_image mipmaps[5];
    blitref_texture_desc desc = {&(blitref_picture){{(uint8_t *)texels, width, height}}, .mipmaps = mipmaps};
    const int32_t levels = test_between(rng, 0, 2);
    desc.generate_mipmaps = levels == 1;
    for (int32_t i = 1; levels == 2 && (width | height) >> i; i++)
        mipmaps[desc.mipmap_count++] = (blitref_image){
            (uint8_t *)(texels + 7 * i), width >> i ? width >> i : 1, height >> i ? height >> i : 1};
    if (!portable && test_one_in(rng, 6))
        desc.key = (blitref_color_key){BLITREF_KEY_RAW, 0, 0xfffffffe};
    if (!portable && test_one_in(rng, 6))
        desc.border = BLITREF_BORDER_WRAP;
    blitref_texture *texture;
    blitref_error err;
    test_require(blitref_texture_create(&desc, &texture, &err), &err);
    return texture;
}

static blitref_sampler_state random_sampler(test_rng *rng, bool portable) {
    const int32_t last = portable ? BLITREF_WRAP_BORDER : BLITREF_WRAP_LEGACY_CLAMP;
    blitref_sampler_state sampler = {(blitref_wrap_mode)test_between(rng, 0, last)};
    sampler.wrap_v = test_one_in(rng, 2) ? sampler.wrap_u : (blitref_wrap_mode)test_between(rng, 0, last);
    sampler.border_color = test_random_color(rng);
    if (test_one_in(rng, 3))
        sampler.min_filter = (blitref_filter)test_between(rng, 1, BLITREF_FILTER_BILINEAR);
    if (test_one_in(rng, 2))
        sampler.mip_filter = (blitref_mip_filter)test_between(rng, 1, BLITREF_MIP_LINEAR);
    if (test_one_in(rng, 6))
        sampler.lod_bias = (float)test_between(rng, -6, 6) / 4;
    return sampler;
}

static blitref_state random_state(test_rng *rng, bool portable) {
    blitref_state state = test_random_state(rng);
    if (portable) {
        state.depth_test = BLITREF_COMPARE_OFF;
        if (state.blend.color.source >= BLITREF_FACTOR_SRC_ALPHA_SAT ||
            state.blend.alpha.source >= BLITREF_FACTOR_SRC_ALPHA_SAT ||
            state.blend.color.destination == BLITREF_FACTOR_SRC_ALPHA_SAT ||
            state.blend.alpha.destination == BLITREF_FACTOR_SRC_ALPHA_SAT)
            state.blend = (blitref_blend){0};
    }
    if (test_one_in(rng, 4)) {
        state.blend = (blitref_blend){.color = {BLITREF_FACTOR_SRC_ALPHA, BLITREF_FACTOR_INV_SRC_ALPHA}};
        if (test_one_in(rng, 2))
            state.blend.color.destination = BLITREF_FACTOR_ONE;
    }
    if (!test_one_in(rng, 4))
        state.sampler = random_sampler(rng, portable);
    if (test_one_in(rng, 10))
        state.unwritten = (uint8_t)test_between(rng, 1, 15);
    if (!portable && test_one_in(rng, 10))
        state.stages[0].color =
            (blitref_combiner){test_one_in(rng, 2) ? BLITREF_STAGE_ADD : BLITREF_STAGE_SELECT_ARG1,
                               {0, BLITREF_ARG_TEXTURE, BLITREF_ARG_DIFFUSE}};
    return state;
}

static void random_mesh(test_rng *rng, const blitref_draw_list *list, blitref_quad *quad,
                        blitref_vertex *vertices) {
    const int32_t kind = test_between(rng, 0, 7);
    const bool tilted = test_one_in(rng, 3), flat = test_one_in(rng, 3), strip = test_one_in(rng, 2);
    const double reach = test_one_in(rng, 3) ? 5 : 1, offset = test_one_in(rng, 12) ? 100 : 0;
    quad->transform = (blitref_transform){.xx = 1, .yy = 1};
    quad->mesh = (blitref_mesh){vertices, 6 * (uint32_t)test_between(rng, 1, 2),
                                kind > 2 ? BLITREF_TRIANGLES : (blitref_primitive)kind};
    quad->mesh.size = (float)test_between(rng, 0, 3);
    for (uint32_t i = 0; i < quad->mesh.count; i++) {
        blitref_vertex *vertex = &vertices[i];
        vertex->x = test_random_place(rng, list->width + 20);
        vertex->y = test_random_place(rng, list->height + 20);
        vertex->u = offset + test_real(rng, 1 - reach, reach);
        vertex->v = test_real(rng, 1 - reach, reach);
        vertex->w = tilted ? (float)test_real(rng, 0.5, 3) : 0;
        vertex->color = flat ? white : test_random_color(rng);
        if (strip && quad->mesh.primitive == BLITREF_TRIANGLES && i > 2 && i % 3 < 2)
            *vertex = vertices[i - 2];
        if (strip && quad->mesh.primitive == BLITREF_LINES && i % 2)
            *(i % 4 == 1 ? &vertex->x : &vertex->y) = i % 4 == 1 ? vertex[-1].x : vertex[-1].y;
    }
}

static void random_rectangle(test_rng *rng, const blitref_draw_list *list, blitref_quad *quad) {
    blitref_transform *m = &quad->transform;
    quad->width = test_between(rng, 1, 60);
    quad->height = test_between(rng, 1, 60);
    m->x = test_random_place(rng, list->width / 2);
    m->y = test_random_place(rng, list->height / 2);
    m->xx = m->yy = test_one_in(rng, 2) ? 1 : test_real(rng, 0.2, 3);
    if (test_one_in(rng, 4)) {
        m->xy = test_real(rng, -1, 1);
        m->yx = -m->xy;
    }
    if (test_one_in(rng, 2)) {
        const int32_t most = test_one_in(rng, 2) ? 8 : 60;
        quad->source.x = test_between(rng, most > 8 ? -most : 0, most);
        quad->source.y = test_between(rng, most > 8 ? -most : 0, most);
        const bool unscaled = test_one_in(rng, 2);
        quad->source.width = unscaled ? quad->width : test_real(rng, -most, 3 * most);
        quad->source.height = unscaled ? quad->height : test_between(rng, 1, most);
    }
    quad->shaded = test_one_in(rng, 4);
    test_fill(rng, (uint8_t *)quad->corners, sizeof quad->corners);
    if (test_one_in(rng, 6)) {
        quad->tilt_x = test_real(rng, -0.005, 0.02);
        quad->tilt_y = test_real(rng, -0.005, 0.02);
    }
}

/* Red and green are two of the weights, and every seventh column is discarded. */
static void show_weights(const void *context, const blitref_shader_input *in, blitref_shader_output *out) {
    (void)context;
    out->discard = in->x % 7 == 0;
    for (size_t i = 0; i < 4; i++) {
        const double x = i < 2 ? in->weights_per_x[i] : 0, y = i < 2 ? in->weights_per_y[i] : 0;
        const double value = i < 2 ? in->weights[i] : 0.7,
                     play = in->play * ((x < 0 ? -x : x) + (y < 0 ? -y : y));
        out->color.value[i] = (float)value;
        out->color.low[i] = (float)(value - play);
        out->color.high[i] = (float)(value + play);
    }
}

void test_list_fill(test_list *made, uint64_t seed, bool portable) {
    static const blitref_shader shader = {show_weights};
    static const blitref_color depths[] = {{5, 6, 5}, {5, 5, 5, 1}, {4, 4, 4, 4}};
    test_rng rng = {seed};
    memset(made, 0, sizeof *made);
    blitref_draw_list *list = &made->list;
    list->width = test_between(&rng, 1, TEST_LIST_SIDE);
    list->height = test_between(&rng, 1, test_one_in(&rng, 8) ? TEST_LIST_SIDE : 40);
    list->background = test_random_color(&rng);
    list->arithmetic = test_one_in(&rng, 2) ? BLITREF_ROUND : BLITREF_TRUNCATE;
    const bool srgb = test_one_in(&rng, 8);
    if (!srgb && test_one_in(&rng, 8))
        list->bits = depths[test_between(&rng, 0, 2)];
    list->target_alpha = list->bits.r ? list->bits.a : test_one_in(&rng, 4) || (srgb && portable);
    list->quads = made->quads;
    list->count = (size_t)test_between(&rng, 1, TEST_LIST_QUADS);
    for (size_t i = 0; i < list->count; i++) {
        blitref_quad *quad = &made->quads[i];
        quad->texture = made->textures[i] = test_one_in(&rng, 5) ? NULL : random_texture(&rng, portable);
        quad->color = test_one_in(&rng, 3) ? test_random_color(&rng) : white;
        quad->state = random_state(&rng, portable);
        quad->state.srgb.target = srgb;
        quad->state.srgb.color = test_one_in(&rng, srgb ? 2 : 30);
        quad->state.srgb.texture = test_one_in(&rng, srgb ? 2 : 30);
        quad->z = (float)test_between(&rng, 0, 4) / 4;
        quad->shader = !portable && test_one_in(&rng, 12) ? &shader : NULL;
        quad->clipped = test_one_in(&rng, 5);
        quad->clip.x = test_between(&rng, -5, list->width / 2);
        quad->clip.y = test_between(&rng, -5, list->height / 2);
        quad->clip.width = test_between(&rng, 0, list->width);
        quad->clip.height = test_between(&rng, 0, list->height);
        if (test_one_in(&rng, 2))
            random_mesh(&rng, list, quad, made->vertices[i]);
        else
            random_rectangle(&rng, list, quad);
    }
}

void test_list_free(test_list *made) {
    for (size_t i = 0; i < TEST_LIST_QUADS; i++)
        blitref_texture_free(made->textures[i]);
}

uint64_t test_list_checksum(blitref_cpu cpu) {
    uint64_t sum = TEST_FIRST_SUM;
    for (uint64_t seed = 0; seed < TEST_CHECKSUM_LISTS; seed++) {
        test_list made;
        test_list_fill(&made, seed, false);
        sum = test_fold_list(sum, &made.list, cpu);
        test_list_free(&made);
    }
    return sum;
}
