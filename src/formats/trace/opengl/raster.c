/* The raster position, and the pictures that are put there: glBitmap and glDrawPixels. */
#include "formats/trace/opengl/context.h"

#include <math.h>

typedef struct picture {
    blitref_traced_image *image;
    double left, bottom, right, top, depth;
} picture;

static void set_position(gl_context *c, const blitref_call *call) {
    gl_state *s = &c->state;
    double at[4] = {0, 0, 0, 1}, eye[4];
    blitref_arg_numbers(call, 0, at, 4);
    s->current.raster_invalid = false;
    memcpy(s->current.raster_color, s->current.values[BLITREF_ATTRIBUTE_COLOR],
           sizeof s->current.raster_color);
    s->current.raster_doubt = blitref_gl_enabled(c, GL_LIGHTING) ? "lighting" : NULL;
    if (call->signature->name[2] == 'R') {
        blitref_matrix_apply(blitref_gl_matrix(c, 0), at, eye);
        blitref_matrix_apply(blitref_gl_matrix(c, 1), eye, at);
        for (size_t i = 0; i < 3; i++) {
            s->current.raster_invalid |= !(fabs(at[i]) <= at[3] * (1 + 0x1p-22));
            const double share = (at[i] / at[3] + 1) / 2;
            at[i] = i < 2 ? s->viewport[i] + share * s->viewport[2 + i] : share;
        }
    }
    at[2] = s->viewport[4] + fmin(fmax(at[2], 0), 1) * (s->viewport[5] - s->viewport[4]);
    memcpy(s->current.raster, at, sizeof at);
}

static blitref_fetched fetch(const void *context, uint32_t index, const blitref_tape *tape, double *inputs) {
    const picture *p = context;
    (void)tape;
    const double corner[] = {index & 1 ? p->right : p->left, index & 2 ? p->top : p->bottom, p->depth,
                             index & 1, index >> 1};
    memcpy(inputs, corner, sizeof corner);
    return BLITREF_FETCHED;
}

static void bind(const void *context, uint32_t unit, blitref_binding *binding) {
    (void)unit;
    binding->image = ((const picture *)context)->image;
    binding->filter = BLITREF_FILTER_NEAREST;
    binding->sampler.wrap_u = binding->sampler.wrap_v = BLITREF_WRAP_CLAMP;
}

static void make_tapes(gl_context *c, bool bitmap, blitref_tape *vertex, blitref_tape *fragment) {
    blitref_tape_reset(vertex, blitref_gl_heap(c), BLITREF_MAX_TAPE_INPUTS);
    blitref_tape_reset(fragment, blitref_gl_heap(c), BLITREF_FRAGMENT_OUTPUTS);
    for (uint32_t i = 0; i < 5; i++)
        vertex->outputs[i < 3 ? i : BLITREF_VARYING_TEXTURE + i - 3] = blitref_tape_input(vertex, i);
    vertex->outputs[3] = BLITREF_NODE_ONE;
    const blitref_node where[4] = {0, blitref_tape_input(fragment, BLITREF_VARYING_TEXTURE),
                                   blitref_tape_input(fragment, BLITREF_VARYING_TEXTURE + 1)};
    blitref_node *color = fragment->outputs;
    blitref_tape_sample(fragment, BLITREF_SAMPLE_BIASED, where, color);
    for (size_t i = 0; bitmap && i < 4; i++)
        color[i] = blitref_tape_apply(
            fragment, BLITREF_DO_MULTIPLY, color[i],
            blitref_tape_constant(fragment, fmin(fmax(c->state.current.raster_color[i], 0), 1)));
    if (bitmap)
        color[BLITREF_OUTPUT_DISCARD] =
            blitref_tape_apply(fragment, BLITREF_DO_EQUAL, color[3], BLITREF_NODE_ZERO);
}

static void draw(gl_context *c, picture *p, bool bitmap, blitref_doubt doubt) {
    blitref_tape vertex = {0}, fragment = {0};
    blitref_batch batch = {.topology = BLITREF_TOPOLOGY_TRIANGLE_STRIP,
                           .count = 4,
                           .fetch = fetch,
                           .bind = bind,
                           .context = p,
                           .vertex = &vertex,
                           .fragment = &fragment,
                           .scale = {1, 1, 1},
                           .depth_clip = BLITREF_CLIP_NO_DEPTH};
    if (c->state.current.raster_invalid || !blitref_gl_aim(c, &batch))
        return;
    make_tapes(c, bitmap, &vertex, &fragment);
    if (c->program || c->state.unit_enables[0] & ~UNIT_GENERATES || blitref_gl_enabled(c, GL_FOG) ||
        blitref_gl_enabled(c, GL_COLOR_LOGIC_OP))
        doubt = "a picture at the raster position that is textured or shaded";
    doubt = c->doubt ? c->doubt : bitmap && !doubt ? c->state.current.raster_doubt : doubt;
    batch.doubt = doubt ? doubt : batch.doubt;
    blitref_batch_draw(c->replay, &batch);
    blitref_tape_free(&vertex);
    blitref_tape_free(&fragment);
}

/* Drivers add a little to a bitmap's position, so that one on the line between two pixels is not moved back.
 */
static double bitmap_corner(double position) {
    return floor(position + 0.0001);
}

static void put_picture(gl_context *c, const blitref_call *call) {
    const bool bitmap = call->signature->name[2] == 'B';
    double n[6] = {0}, *raster = c->state.current.raster;
    blitref_arg_numbers(call, 0, n, bitmap ? 6 : 2);
    const blitref_box box = blitref_box_on_canvas(0, 0, n[0], n[1]);
    const double x = bitmap ? bitmap_corner(raster[0] - n[2]) : raster[0],
                 y = bitmap ? bitmap_corner(raster[1] - n[3]) : raster[1];
    picture p = {NULL,
                 x,
                 y,
                 x + n[0] * (bitmap ? 1 : c->state.zoom[0]),
                 y + n[1] * (bitmap ? 1 : c->state.zoom[1]),
                 raster[2]};
    if (!blitref_box_empty(box)) {
        blitref_doubt doubt = NULL;
        uint8_t *texels = blitref_gl_unpack(c, box, bitmap ? GL_ALPHA : blitref_arg_u32(call, 2),
                                            bitmap ? GL_BITMAP : blitref_arg_u32(call, 3),
                                            blitref_arg(call, call->count - 1), &doubt);
        p.image = texels ? blitref_traced_image_create(c->replay, box.width, box.height, true) : NULL;
        blitref_traced_image_write(c->replay, &p.image, 0, box, texels);
        draw(c, &p, bitmap, doubt);
        blitref_drop(texels);
        blitref_drop(p.image);
    }
    raster[0] += n[4];
    raster[1] += n[5];
}

const gl_function blitref_gl_raster_functions[] = {
    {"glRasterPos glWindowPos", set_position, TYPED}, {"glBitmap glDrawPixels", put_picture}, {0}};
