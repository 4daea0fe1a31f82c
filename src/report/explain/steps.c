#include "formats/scene_file/names.h"
#include "raster/texture.h"
#include "report/explain/explain.h"
#include "report/words.h"
#include "scene/scene.h"

const char *const blitref_step_names[] = {"texel", "key", "stages", "alpha test", "depth", "blend"};

typedef struct subject {
    const blitref_scene *scene;
    const blitref_quad *quad;
    const blitref_fragment *fragment;
} subject;

static void append_color(blitref_buffer *text, blitref_color color) {
    blitref_appendf(text, "%d %d %d alpha %d", color.r, color.g, color.b, color.a);
}

static void append_value(blitref_buffer *text, blitref_d3d_state_id id, uint32_t value) {
    char name[48];
    blitref_d3d_value_text(id, value, name);
    blitref_appendf(text, "%s", name);
}

static void describe_texel(const subject *s, blitref_buffer *text) {
    const blitref_fragment *fragment = s->fragment;
    if (!s->quad->texture) {
        blitref_appendf(text, "no texture");
        return;
    }
    const blitref_picture *picture = &s->quad->texture->picture;
    const int32_t x = (int32_t)fragment->u, y = (int32_t)fragment->v;
    const char *format = blitref_texel_format_name(&picture->texel_format);
    blitref_append_sampling(text, s->quad, fragment);
    blitref_appendf(text, ": ");
    /* Under a border colour or in a mipmap, the texel is none of the picture's. */
    if (fragment->u < 0 || fragment->v < 0 || x >= picture->image.width || y >= picture->image.height ||
        blitref_fragment_level(s->quad, fragment) > 0) {
        append_color(text, fragment->texel);
        return;
    }
    if (picture->raw)
        blitref_appendf(text, "%s 0x%0*x, ", format ? format : "raw",
                        (int)(picture->texel_format.bits + 3) / 4,
                        picture->raw[y * picture->image.width + x]);
    if (fragment->index >= 0)
        blitref_appendf(text, "index %d, ", fragment->index);
    const blitref_plane *plane = &s->quad->texture->plain.plane;
    append_color(text, s->quad->state.filter == BLITREF_FILTER_NEAREST ? plane->origin[y * plane->stride + x]
                                                                       : fragment->texel);
}

static void describe_key(const subject *s, blitref_buffer *text) {
    const blitref_color_key key = s->quad->texture->key;
    blitref_appendf(text, key.kind == BLITREF_KEY_INDEX ? "index %u: %s" : "0x%x: %s", key.value,
                    !s->fragment->is_key                             ? "no match"
                    : s->fragment->outcome == BLITREF_DROPPED_BY_KEY ? "a match, dropped with no depth"
                    : s->quad->state.keying == BLITREF_KEYING_IGNORE ? "a match, ignored"
                                                                     : "a match, alpha becomes 0");
}

static void append_combiner(blitref_buffer *text, const blitref_combiner *combiner) {
    const blitref_stage_op op = combiner->op;
    if (op > BLITREF_STAGE_LERP)
        blitref_appendf(text, op == BLITREF_STAGE_DECAL_MASK ? "DECALMASK" : "MODULATEMASK");
    else if (op != BLITREF_STAGE_SELECT_ARG1 && op != BLITREF_STAGE_SELECT_ARG2)
        append_value(text, BLITREF_RS_FIRST_STAGE, op);
    if (op == BLITREF_STAGE_SELECT_ARG1 || op == BLITREF_STAGE_SELECT_ARG2) {
        append_value(text, BLITREF_RS_FIRST_STAGE + 1,
                     combiner->args[op == BLITREF_STAGE_SELECT_ARG1 ? 1 : 2]);
        return;
    }
    const size_t first = op == BLITREF_STAGE_MULTIPLY_ADD || op == BLITREF_STAGE_LERP ? 0 : 1;
    for (size_t i = first; op != BLITREF_STAGE_DISABLE && i < 3; i++) {
        blitref_appendf(text, i == first ? "(" : ", ");
        append_value(text, BLITREF_RS_FIRST_STAGE + 1, combiner->args[i]);
        blitref_appendf(text, "%s", i == 2 ? ")" : "");
    }
}

static void describe_stages(const subject *s, blitref_buffer *text) {
    const blitref_stage *stages = s->quad->state.stages;
    blitref_appendf(text, "vertex ");
    append_color(text, s->fragment->color);
    for (size_t i = 0; i < 2 && stages[i].color.op != BLITREF_STAGE_DISABLE; i++) {
        blitref_appendf(text, "; colour ");
        append_combiner(text, &stages[i].color);
        blitref_appendf(text, " and alpha ");
        append_combiner(text, &stages[i].alpha);
        blitref_appendf(text, " give ");
        append_color(text, s->fragment->stages[i]);
    }
}

static void describe_alpha_test(const subject *s, blitref_buffer *text) {
    blitref_appendf(text, "%d ", s->fragment->stages[1].a);
    append_value(text, BLITREF_RS_ALPHAFUNC, s->quad->state.alpha_test);
    blitref_appendf(text, " %d: %s", s->quad->state.alpha_reference,
                    s->fragment->outcome == BLITREF_DROPPED_BY_ALPHA_TEST ? "fails, dropped with no depth"
                                                                          : "passes");
}

static void describe_depth(const subject *s, blitref_buffer *text) {
    if (s->quad->state.depth_test) {
        blitref_appendf(text, "%g ", (double)s->quad->z);
        append_value(text, BLITREF_RS_ZFUNC, s->quad->state.depth_test);
        blitref_appendf(text, " %g: ", (double)s->fragment->depth_before);
    }
    blitref_appendf(text, "%s",
                    !s->quad->state.depth_test                              ? "not tested, not written"
                    : s->fragment->outcome == BLITREF_DROPPED_BY_DEPTH_TEST ? "fails, dropped"
                    : s->fragment->depth_written                            ? "passes, written"
                                                                            : "passes, not written");
}

static void describe_blend(const subject *s, blitref_buffer *text) {
    blitref_appendf(text, "%s", blitref_blend_label_of(&s->quad->state.blend).text);
}

/* A withheld quad stops at the first step whose rule has no reading. */
static blitref_d3d_step last_step(const subject *s) {
    static const blitref_d3d_step by_outcome[] = {BLITREF_D3D_BLEND, BLITREF_D3D_KEY, BLITREF_D3D_ALPHA_TEST,
                                                  BLITREF_D3D_DEPTH, BLITREF_D3D_STAGES};
    const blitref_element *element = &s->scene->elements[s->quad->element - 1];
    return element->withheld ? element->unknown_step : by_outcome[s->fragment->outcome];
}

bool blitref_append_step(blitref_buffer *text, const blitref_account *account,
                         const blitref_fragment *fragment, blitref_d3d_step step) {
    static void (*const describers[BLITREF_D3D_STEP_COUNT])(const subject *, blitref_buffer *) = {
        describe_texel, describe_key, describe_stages, describe_alpha_test, describe_depth, describe_blend};
    const subject s = {account->scene, &account->list.quads[fragment->quad], fragment};
    if (step > last_step(&s) ||
        (!blitref_scene_rule(s.scene, s.quad->element, fragment, step) && step != BLITREF_D3D_STAGES))
        return false;
    if (blitref_quad_withheld(s.scene, s.quad) && step == last_step(&s))
        blitref_appendf(text, "no expected value; what follows leaves this draw out");
    else
        describers[step](&s, text);
    return true;
}
