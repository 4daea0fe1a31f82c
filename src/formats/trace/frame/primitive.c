#include "formats/trace/frame/primitive.h"

#include "base/image.h"
#include "formats/trace/frame/parts.h"
#include "formats/trace/frame/target.h"
#include "scene/recorded.h"

#include <math.h>
#include <string.h>

enum { MOST_IN_MESH = 24, ALPHA = 3, DEPTH_STEPS = 1 << 24 };

static const double SUBPIXELS = 256;
static const double POSITION_NOISE = 0x1p-9; /* pixels: what 32-bit floats leave in a corner */
static const double TEXEL_NOISE = 0x1p-10, COLOR_NOISE = 0x1p-12, TWIST_NOISE = 0x1p-16,
                    DEPTH_NOISE = 0x1p-21;

/* One primitive on its way. */
typedef struct primitive {
    blitref_shading *shading;
    const blitref_shaded_vertex *const *corners;
    size_t count;
    blitref_box box;
    blitref_traced_draw draw;
    blitref_vertex vertices[4]; /* u and v are in texels */
} primitive;

/* The corners of the two triangles of four; fewer take the start of this. */
static const uint8_t mesh_order[] = {0, 1, 2, 2, 1, 3};

static size_t mesh_count(const primitive *p) {
    return p->count == 4 ? 6 : p->count;
}

static const blitref_binding *shading_unit(blitref_shading *shading, double unit) {
    const uint32_t index = (uint32_t)blitref_whole(unit) % BLITREF_TEXTURE_UNITS;
    blitref_binding *binding = &shading->units[index];
    if (!(shading->bound >> index & 1)) {
        *binding = (blitref_binding){.swizzle = BLITREF_SAME_CHANNELS};
        shading->batch->bind(shading->batch->context, index, binding);
        if (!binding->doubt && binding->image)
            binding->doubt = binding->image->doubt;
        shading->bound |= (uint64_t)1 << index;
    }
    return binding;
}

static double snapped(double position) {
    return round(position * SUBPIXELS) / SUBPIXELS + 0.0;
}

static double tidied(double texels) {
    return fabs(texels - round(2 * texels) / 2) < TEXEL_NOISE ? round(2 * texels) / 2 + 0.0 : texels;
}

static bool passes(blitref_compare test, float incoming, float stored) {
    const uint32_t relation = incoming < stored ? 1 : incoming == stored ? 2 : 4;
    return (test - BLITREF_COMPARE_NEVER) & relation;
}

/* Gives the draw one depth, and no test where the test cannot fail. */
static blitref_doubt settle_depth(primitive *p) {
    blitref_state *state = &p->draw.quad.state;
    if (!state->depth_test)
        return NULL;
    const blitref_depths *depths = &(*p->shading->batch->target)->depths;
    double low = 1, high = 0;
    for (size_t i = 0; i < p->count; i++) {
        low = fmin(low, p->corners[i]->z);
        high = fmax(high, p->corners[i]->z);
    }
    const bool flat = high - low <= DEPTH_NOISE;
    const float z = p->draw.quad.z = (float)(round(low * DEPTH_STEPS) / DEPTH_STEPS),
                far = flat ? z : (float)high;
    if (state->depth_test != BLITREF_COMPARE_ALWAYS && !blitref_box_empty(depths->unknown) &&
        blitref_boxes_overlap(depths->unknown, p->box))
        return "a depth test against 3D, or against depths that were never cleared,";
    if (state->depth_test != BLITREF_COMPARE_NOT_EQUAL && passes(state->depth_test, z, depths->high) &&
        passes(state->depth_test, far, depths->low))
        state->depth_test = BLITREF_COMPARE_ALWAYS;
    if (state->depth_test != BLITREF_COMPARE_ALWAYS && depths->forgotten)
        return "a depth test against what an earlier frame left";
    return flat || (state->depth_test == BLITREF_COMPARE_ALWAYS && !state->depth_write) ? NULL
                                                                                        : "depth-tested 3D";
}

static blitref_doubt bind_form(primitive *p, const blitref_tape *tape, const blitref_fragment_form *form,
                               bool *fits) {
    const blitref_instruction *sample = &tape->code[form->sample];
    const blitref_binding *binding = shading_unit(p->shading, blitref_tape_value(tape, sample->args[0]));
    blitref_state *state = &p->draw.quad.state;
    const blitref_traced_image *image = p->draw.image = binding->image;
    if (binding->doubt || !image)
        return binding->doubt ? binding->doubt : "a draw that samples no texture";
    blitref_binding_apply(binding, state);
    state->sampler.lod_bias =
        (float)fmin(fmax(state->sampler.lod_bias + blitref_tape_value(tape, sample->args[3]), -16), 16);
    if (sample->index != BLITREF_SAMPLE_BIASED) {
        state->filter = sample->index == BLITREF_SAMPLE_FETCH ? BLITREF_FILTER_NEAREST : state->filter;
        state->sampler.min_filter = BLITREF_FILTER_DEFAULT;
        state->sampler.mip_filter = BLITREF_MIP_NONE;
    }
    uint8_t *from = p->draw.swizzle.from;
    for (size_t c = 0; c < 4; c++)
        from[c] = form->swizzle[c] < 4 ? binding->swizzle.from[form->swizzle[c]] : form->swizzle[c];
    const bool has_texels = !image->drawn && !image->ready;
    if (from[ALPHA] == BLITREF_SWIZZLE_ONE && !image->has_alpha) {
        from[ALPHA] = ALPHA;
    } else if (from[ALPHA] == BLITREF_SWIZZLE_ONE && !has_texels && !state->srgb.texture &&
               !state->srgb.target) {
        from[ALPHA] = ALPHA;
        state->stages[0].color = (blitref_combiner){BLITREF_STAGE_MODULATE, {0, BLITREF_ARG_TEXTURE}};
        state->stages[0].alpha = (blitref_combiner){BLITREF_STAGE_SELECT_ARG2, {0, BLITREF_ARG_TEXTURE}};
    }
    const bool same = memcmp(from, BLITREF_SAME_CHANNELS.from, 4) == 0;
    *fits = same || (has_texels && !state->srgb.texture);
    if (!same) {
        const blitref_color b = state->sampler.border_color;
        const uint8_t border[] = {b.r, b.g, b.b, b.a, 0, 255};
        state->sampler.border_color =
            (blitref_color){border[from[0]], border[from[1]], border[from[2]], border[from[3]]};
    }
    return NULL;
}

/* Works out each vertex's colour and texel. False if they are more than the pipeline holds. */
static bool find_vertices(primitive *p, const blitref_tape *tape, const blitref_fragment_form *form) {
    double values[BLITREF_MAX_PIXEL_TAPE], colors[4][4];
    bool flat = true, fits = true;
    for (size_t i = 0; i < p->count; i++) {
        blitref_tape_run(tape, p->corners[i]->varyings, values);
        for (size_t c = 0; c < 4; c++) {
            colors[i][c] = values[tape->outputs[c]];
            flat &= colors[i][c] == colors[0][c];
        }
        if (!p->draw.image)
            continue;
        p->vertices[i].u = tidied(values[tape->code[form->sample].args[1]] * p->draw.image->width);
        p->vertices[i].v = tidied(values[tape->code[form->sample].args[2]] * p->draw.image->height);
        fits &= fabs(p->vertices[i].u) + fabs(p->vertices[i].v) < BLITREF_MAX_COORDINATE / 4.0;
    }
    blitref_state *state = &p->draw.quad.state;
    /* Eight bits of linear light are too coarse near black. */
    state->srgb.color = state->srgb.target && flat;
    for (size_t i = 0; i < p->count; i++) {
        for (size_t c = 0; c < 4; c++) {
            if (form->premultiplied && c < ALPHA && colors[i][c] != 0)
                colors[i][c] /= colors[i][ALPHA];
            fits &=
                (flat && !p->draw.image) || (colors[i][c] > -COLOR_NOISE && colors[i][c] < 1 + COLOR_NOISE);
            colors[i][c] = state->srgb.color && c < ALPHA ? blitref_srgb_of(colors[i][c]) : colors[i][c];
        }
        p->vertices[i].color = blitref_color_of(colors[i]);
        p->draw.quad.rounded_color |= blitref_color_is_rounded(colors[i]);
    }
    return fits && (flat || !(form->premultiplied || state->srgb.target));
}

static bool near(double a, double b, double noise) {
    return fabs(a - b) <= noise;
}

/* Chooses the corners that are the texture's top-left, top-right and bottom-left, if it lies square. */
static bool orient(const primitive *p, bool shaded, size_t order[4]) {
    static const uint8_t neighbours[4][2] = {{1, 2}, {0, 3}, {0, 3}, {1, 2}};
    const blitref_vertex *v = p->vertices;
    double best = -INFINITY;
    for (size_t choice = 0; choice < 8; choice++) {
        const size_t a = choice / 2, b = neighbours[a][choice & 1], c = neighbours[a][!(choice & 1)],
                     d = 3 - a;
        if ((shaded && a != 0 && a != 3) || !near(v[a].v, v[b].v, TEXEL_NOISE) ||
            !near(v[a].u, v[c].u, TEXEL_NOISE) || !near(v[d].u, v[b].u, TEXEL_NOISE) ||
            !near(v[d].v, v[c].v, TEXEL_NOISE))
            continue;
        /* Best is a source that is not flipped, and then a transform that is nearest to upright. */
        const double across = v[b].x - v[a].x,
                     down = (v[c].y - v[a].y) * (p->shading->batch->scale[1] > 0 ? -1 : 1);
        const double score = 8 * ((v[b].u > v[a].u) + (v[c].v > v[a].v)) +
                             across / hypot(across, v[b].y - v[a].y) + down / hypot(down, v[c].x - v[a].x);
        if (score > best) {
            best = score;
            memcpy(order, (size_t[]){a, b, c, d}, 4 * sizeof *order);
        }
    }
    return best > -INFINITY;
}

static double side_length(double x, double y) {
    return sqrt(x * x + y * y);
}

/* Makes the draw a plain quad, if its corners are those of one. */
static bool make_quad(primitive *p) {
    const blitref_shaded_vertex *const *k = p->corners;
    if (p->count < 4 || !near(k[0]->x + k[3]->x, k[1]->x + k[2]->x, POSITION_NOISE) ||
        !near(k[0]->y + k[3]->y, k[1]->y + k[2]->y, POSITION_NOISE))
        return false;
    bool shaded = false;
    for (size_t i = 1; i < 4; i++) {
        shaded |= !blitref_color_equal(p->vertices[i].color, p->vertices[0].color);
        if (!near(k[i]->w, k[0]->w, k[0]->w * DEPTH_NOISE))
            return false;
    }
    size_t order[4];
    if (!orient(p, shaded, order))
        return false;
    const blitref_vertex *a = &p->vertices[order[0]], *b = &p->vertices[order[1]],
                         *c = &p->vertices[order[2]];
    blitref_quad *q = &p->draw.quad;
    q->width = b->u != a->u ? fabs(b->u - a->u) : side_length(b->x - a->x, b->y - a->y);
    q->height = c->v != a->v ? fabs(c->v - a->v) : side_length(c->x - a->x, c->y - a->y);
    q->transform = (blitref_transform){(b->x - a->x) / q->width, (c->x - a->x) / q->height, a->x,
                                       (b->y - a->y) / q->width, (c->y - a->y) / q->height, a->y};
    if (p->draw.image) /* a source of no size would mean the whole texture */
        q->source = (blitref_source_rect){a->u, a->v, b->u != a->u ? b->u - a->u : TEXEL_NOISE * TEXEL_NOISE,
                                          c->v != a->v ? c->v - a->v : TEXEL_NOISE * TEXEL_NOISE};
    q->shaded = shaded;
    q->rounded_color &= !shaded; /* the bounds allow for that in any vertex's colour */
    q->color = shaded ? BLITREF_WHITE : a->color;
    for (size_t i = 0; shaded && i < 4; i++)
        q->corners[i] = p->vertices[order[i]].color;
    return true;
}

static void write_mesh(const primitive *p, blitref_vertex *vertices) {
    for (size_t i = 0; i < mesh_count(p); i++) {
        vertices[i] = p->vertices[mesh_order[i]];
        vertices[i].u /= p->draw.image ? p->draw.image->width : 1;
        vertices[i].v /= p->draw.image ? p->draw.image->height : 1;
    }
}

static blitref_mesh mesh_of(const primitive *p, const blitref_vertex *vertices) {
    return (blitref_mesh){vertices, (uint32_t)mesh_count(p),
                          p->count == 2 ? BLITREF_LINES : BLITREF_TRIANGLES,
                          p->count == 2 ? (float)p->shading->batch->line_width : 0};
}

/* A mesh takes in the next primitives of its call while they are drawn alike. */
static void add_mesh(primitive *p) {
    blitref_replay *replay = p->shading->replay;
    p->draw.quad.rounded_color = false;
    blitref_traced_image *target = *p->shading->batch->target;
    blitref_traced_draw *last =
        target->count && !blitref_block_is_shared(target) ? &target->draws[target->count - 1] : NULL;
    const blitref_quad *q = &p->draw.quad;
    if (last && p->shading->mesh == last->parts && last->parts && last->image == p->draw.image &&
        last->quad.mesh.count + mesh_count(p) <= MOST_IN_MESH && last->quad.z == q->z &&
        !q->either_diagonal && !last->quad.either_diagonal && last->quad.soft_edges == q->soft_edges &&
        last->quad.state.depth_test == q->state.depth_test &&
        last->quad.state.srgb.color == q->state.srgb.color && p->shading->has_form) {
        write_mesh(p, (blitref_vertex *)last->parts + last->quad.mesh.count);
        last->quad.mesh.count += (uint32_t)mesh_count(p);
        return;
    }
    blitref_vertex *vertices = blitref_block(&replay->heap, MOST_IN_MESH * sizeof *vertices, NULL);
    if (!vertices)
        return;
    write_mesh(p, vertices);
    p->draw.quad.mesh = mesh_of(p, vertices);
    p->shading->mesh = p->draw.parts = vertices;
    blitref_target_add(replay, p->shading->batch->target, &p->draw);
    blitref_drop(vertices);
}

/* So far that the bounds of an anisotropic filter would take in anything. */
static bool is_shrunk(const primitive *p) {
    for (size_t i = 0; i < p->count; i++) {
        const blitref_vertex *a = &p->vertices[i], *b = &p->vertices[(i + 1) % p->count];
        if (side_length(a->u - b->u, a->v - b->v) > 2 * side_length(a->x - b->x, a->y - b->y) + 1 / SUBPIXELS)
            return true;
    }
    return false;
}

/* `added` is false where the form does not serve, and the primitive is then as it was. */
static blitref_doubt add_by_form(const primitive *given, const blitref_tape *tape,
                                 const blitref_fragment_form *form, bool *added) {
    primitive p = *given;
    blitref_state *state = &p.draw.quad.state;
    *added = !(form->alpha_test && state->alpha_test);
    const blitref_doubt doubt = *added && form->sample ? bind_form(&p, tape, form, added) : NULL;
    *added = !doubt && *added && find_vertices(&p, tape, form);
    if (!*added || form->alpha_test == BLITREF_COMPARE_NEVER)
        return doubt;
    if (form->sample && state->sampler.anisotropy > 1 && is_shrunk(&p))
        return "anisotropic shrinking to under half the size";
    if (form->alpha_test)
        blitref_state_set_alpha_test(state, form->alpha_test, form->alpha_reference);
    state->blend.premultiply = form->premultiplied;
    if (p.draw.image)
        p.draw.image =
            blitref_traced_image_part(p.shading->replay, p.draw.image, &state->sampler, p.vertices, p.count);
    if (!p.shading->batch->smooth_polygons && make_quad(&p))
        blitref_target_add(p.shading->replay, p.shading->batch->target, &p.draw);
    else
        add_mesh(&p);
    return NULL;
}

static blitref_doubt add_by_pixels(primitive *p, const blitref_tape *tape) {
    const double *varyings[6];
    for (size_t i = 0; i < mesh_count(p); i++)
        varyings[i] = p->corners[mesh_order[i]]->varyings;
    for (blitref_node node = 0; node < tape->count; node++)
        if (tape->code[node].operation == BLITREF_DO_SAMPLE)
            shading_unit(p->shading, blitref_tape_value(tape, tape->code[node].args[0]));
    blitref_doubt doubt = NULL;
    blitref_pixel_shader *shader = blitref_pixel_shader_create(p->shading->replay, tape, p->shading->units,
                                                               varyings, mesh_count(p), &doubt);
    if (shader) {
        shader->smooth = p->shading->smooth;
        write_mesh(p, shader->vertices);
        p->draw.quad.mesh = mesh_of(p, shader->vertices);
        p->draw.quad.shader = &shader->shader;
        p->draw.parts = shader;
        blitref_target_add(p->shading->replay, p->shading->batch->target, &p->draw);
    }
    blitref_drop(shader);
    return doubt;
}

/* Tries the batch's tape, then what is left of it within this primitive, and only then runs it. */
static blitref_doubt add(primitive *p) {
    blitref_shading *shading = p->shading;
    const blitref_tape *fragment = shading->fragment;
    if (shading->smooth.half_width > 0)
        return add_by_pixels(p, fragment);
    bool added = false;
    blitref_doubt doubt = shading->has_form ? add_by_form(p, fragment, &shading->form, &added) : NULL;
    if (doubt || added)
        return doubt;
    blitref_interval ranges[BLITREF_MAX_TAPE_INPUTS];
    for (uint32_t n = 0; n < fragment->input_count; n++) {
        const uint8_t k = fragment->inputs[n];
        ranges[k] = (blitref_interval){INFINITY, -INFINITY};
        for (size_t i = 0; i < p->count; i++)
            ranges[k] = (blitref_interval){fmin(ranges[k].low, p->corners[i]->varyings[k]),
                                           fmax(ranges[k].high, p->corners[i]->varyings[k])};
    }
    blitref_tape *tape = &shading->replay->primitive_tape;
    blitref_replay_spend(shading->replay, 8 * fragment->count);
    blitref_tape_specialize(fragment, &(blitref_knowledge){.inputs = ranges}, tape);
    blitref_fragment_form form;
    shading->mesh = NULL;
    doubt = tape->doubt                      ? tape->doubt
            : blitref_tape_form(tape, &form) ? add_by_form(p, tape, &form, &added)
                                             : NULL;
    shading->mesh = NULL;
    return doubt || added ? doubt : add_by_pixels(p, tape);
}

/* Some edge does not run between pixels. */
static bool crosses_pixels(const primitive *p) {
    static const uint8_t ring[] = {0, 1, 3, 2, 0};
    for (size_t i = 0; p->count == 4 && i < 4; i++) {
        const blitref_vertex *a = &p->vertices[ring[i]], *b = &p->vertices[ring[i + 1]];
        if (!(a->x == b->x && a->x == floor(a->x)) && !(a->y == b->y && a->y == floor(a->y)))
            return true;
    }
    return p->count != 4;
}

/* OpenGL does not say along which diagonal a quad is cut. That matters where the fourth corner's values do
 * not follow from those of the other three. */
static bool diagonal_matters(const primitive *p) {
    const blitref_topology topology = p->shading->batch->topology;
    const blitref_shaded_vertex *const *k = p->corners;
    if (p->count < 4 || topology < BLITREF_TOPOLOGY_QUADS)
        return false;
    const double bx = k[1]->x - k[0]->x, by = k[1]->y - k[0]->y, cx = k[2]->x - k[0]->x,
                 cy = k[2]->y - k[0]->y, dx = k[3]->x - k[0]->x, dy = k[3]->y - k[0]->y,
                 area = bx * cy - by * cx;
    const double b = (dx * cy - dy * cx) / area, c = (dy * bx - dx * by) / area;
    const double weights[] = {(1 - b - c) / k[0]->w, b / k[1]->w, c / k[2]->w};
    for (uint32_t n = 0; n < p->shading->fragment->input_count; n++) {
        const uint8_t input = p->shading->fragment->inputs[n];
        double off = 0;
        for (size_t i = 0; i < 3; i++)
            off += weights[i] * (k[i]->varyings[input] - k[3]->varyings[input]);
        if (fabs(off * k[3]->w) > TWIST_NOISE)
            return true;
    }
    return false;
}

static blitref_box box_around(const blitref_shaded_vertex *const *corners, size_t count, double margin) {
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        left = fmin(left, corners[i]->x);
        right = fmax(right, corners[i]->x);
        top = fmin(top, corners[i]->y);
        bottom = fmax(bottom, corners[i]->y);
    }
    return blitref_box_on_canvas(left - margin, top - margin, right + margin, bottom + margin);
}

void blitref_shading_add(blitref_shading *shading, const blitref_shaded_vertex *const *corners,
                         size_t count) {
    const blitref_batch *batch = shading->batch;
    if (!*batch->target)
        return;
    const blitref_box clip = blitref_box_given(shading->smooth.viewport) ? batch->overhang_clip : batch->clip;
    const blitref_box reach =
        box_around(corners, count, count == 2 ? batch->line_width + 1 : batch->doubt_margin);
    primitive p = {shading, corners, count, blitref_box_intersect(reach, clip)};
    const bool clipped = !blitref_box_contains(clip, blitref_traced_level_box(*batch->target, 0));
    p.draw = (blitref_traced_draw){{.transform = {1, 0, 0, 0, 1, 0},
                                    .color = BLITREF_WHITE,
                                    .state = batch->state,
                                    .call = shading->replay->call,
                                    .clipped = clipped,
                                    .clip = clipped ? clip : (blitref_box){0}},
                                   .swizzle = BLITREF_SAME_CHANNELS,
                                   .assumed = batch->assumed};
    for (size_t i = 0; i < count; i++)
        p.vertices[i] =
            (blitref_vertex){snapped(corners[i]->x), snapped(corners[i]->y),
                             .w = (float)fmin(corners[i]->w, 1 / DEPTH_NOISE), .color = BLITREF_WHITE};
    p.draw.quad.either_diagonal = diagonal_matters(&p);
    p.draw.quad.soft_edges = batch->smooth_polygons || (batch->multisampled && crosses_pixels(&p));
    /* After a doubt the rest of the batch shares it, since the box around them all is added last. */
    if (!shading->doubt)
        shading->doubt = settle_depth(&p);
    if (!shading->doubt)
        shading->doubt = add(&p);
    if (shading->doubt) {
        shading->doubted = blitref_box_union(shading->doubted, p.box);
        return;
    }
    blitref_traced_image *target =
        batch->state.depth_write ? blitref_traced_image_edit(shading->replay, batch->target) : NULL;
    if (target) {
        target->depths.low = fminf(target->depths.low, p.draw.quad.z);
        target->depths.high = fmaxf(target->depths.high, p.draw.quad.z);
    }
}
