/* Where draws go, clears and blits. */
#include "formats/trace/opengl/context.h"

#include "formats/trace/shader/form.h"
#include "formats/trace/trace.h"

#include <math.h>

static void destroy(void *block) {
    gl_framebuffer *framebuffer = block;
    for (size_t i = 0; i < ATTACHMENTS; i++)
        blitref_drop(framebuffer->colors[i]);
    blitref_drop(framebuffer->depth);
}

/* NULL for the window. */
static gl_framebuffer *bound(gl_context *c, bool for_reading) {
    const uint32_t name = for_reading ? c->read_framebuffer : c->draw_framebuffer;
    gl_framebuffer *framebuffer =
        name ? blitref_handles_make(blitref_gl_heap(c), &c->framebuffers, name, sizeof *framebuffer, destroy)
             : NULL;
    if (framebuffer && !framebuffer->used) {
        framebuffer->used = true;
        framebuffer->draws[0] = framebuffer->reads = GL_COLOR_ATTACHMENT0;
    }
    return framebuffer;
}

static void bind(gl_context *c, const blitref_call *call) {
    const uint32_t target = blitref_arg_u32(call, 0), name = blitref_arg_u32(call, 1);
    c->renderbuffer = target == GL_RENDERBUFFER ? name : c->renderbuffer;
    c->draw_framebuffer =
        target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER ? name : c->draw_framebuffer;
    c->read_framebuffer =
        target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER ? name : c->read_framebuffer;
}

static void delete_objects(gl_context *c, const blitref_call *call) {
    bound(c, false);
    bound(c, true);
    blitref_gl_delete(c, blitref_gl_named(call, "Frame") ? &c->framebuffers : &c->shared->renderbuffers,
                      call);
    c->draw_framebuffer =
        blitref_handles_get(&c->framebuffers, c->draw_framebuffer) ? c->draw_framebuffer : 0;
    c->read_framebuffer =
        blitref_handles_get(&c->framebuffers, c->read_framebuffer) ? c->read_framebuffer : 0;
}

static void allocate(gl_context *c, const blitref_call *call) {
    gl_texture *buffer = blitref_gl_texture(c, &c->shared->renderbuffers, c->renderbuffer);
    const size_t at = call->count - 3;
    if (!buffer)
        return;
    blitref_gl_allocate(c, buffer, blitref_arg_u32(call, at), blitref_arg_i32(call, at + 1),
                        blitref_arg_i32(call, at + 2));
    buffer->multisampled = at > 1 && blitref_arg_u32(call, 1) > 0;
}

static void attach(gl_context *c, const blitref_call *call) {
    gl_framebuffer *framebuffer = bound(c, blitref_arg_u32(call, 0) == GL_READ_FRAMEBUFFER);
    const bool renderbuffer = blitref_gl_named(call, "Renderbuffer"),
               has_target = renderbuffer || blitref_gl_named(call, "2D");
    const uint32_t point = blitref_arg_u32(call, 1), index = point - GL_COLOR_ATTACHMENT0,
                   name = blitref_arg_u32(call, 2 + has_target);
    gl_texture *texture =
        name ? blitref_gl_texture(c, renderbuffer ? &c->shared->renderbuffers : &c->shared->textures, name)
             : NULL;
    if (framebuffer && index < ATTACHMENTS) {
        blitref_replace(&framebuffer->colors[index], blitref_hold(texture));
        framebuffer->elsewhere[index] = blitref_arg_u32(call, 3 + has_target) != 0;
    } else if (framebuffer && point != GL_STENCIL_ATTACHMENT) {
        blitref_replace(&framebuffer->depth, blitref_hold(texture));
    }
}

static void choose_buffers(gl_context *c, const blitref_call *call) {
    const bool reads = blitref_gl_named(call, "Read");
    gl_framebuffer *framebuffer = bound(c, reads);
    double buffers[ATTACHMENTS] = {0};
    blitref_arg_numbers(call, call->count - 1, buffers, ATTACHMENTS);
    const uint32_t first = (uint32_t)blitref_whole(buffers[0]);
    if (framebuffer && reads)
        framebuffer->reads = first;
    else if (reads)
        c->reads_front = first == GL_FRONT || first == GL_FRONT_LEFT;
    else if (!framebuffer && first < GL_COLOR_ATTACHMENT0)
        c->state.color.window_buffer = first;
    for (size_t i = 0; framebuffer && !reads && i < ATTACHMENTS; i++)
        framebuffer->draws[i] = (uint32_t)blitref_whole(buffers[i]);
}

static gl_texture *attachment(const gl_framebuffer *framebuffer, uint32_t buffer) {
    const uint32_t index = buffer - GL_COLOR_ATTACHMENT0;
    return index < ATTACHMENTS && !framebuffer->elsewhere[index] ? framebuffer->colors[index] : NULL;
}

gl_texture *blitref_gl_read_target(gl_context *c) {
    const gl_framebuffer *framebuffer = bound(c, true);
    gl_texture *texture = framebuffer      ? attachment(framebuffer, framebuffer->reads)
                          : c->reads_front ? NULL
                                           : c->window;
    c->replay->needs_window |= texture && texture->incomplete;
    return texture && !texture->doubt ? texture : NULL;
}

/* The first target that is drawn to. What goes to the others is not followed. */
static gl_texture *draw_target(gl_context *c) {
    const gl_framebuffer *framebuffer = bound(c, false);
    const uint32_t buffer = c->state.color.window_buffer;
    if (!framebuffer)
        return buffer == GL_NONE || buffer == GL_FRONT || buffer == GL_FRONT_LEFT ? NULL : c->window;
    for (size_t i = 0; i < ATTACHMENTS; i++) {
        const uint32_t index = framebuffer->draws[i] - GL_COLOR_ATTACHMENT0;
        gl_texture *other = index < ATTACHMENTS ? framebuffer->colors[index] : NULL;
        if (other && framebuffer->elsewhere[index])
            other->sampler.limits_lod = true;
        else if (other && i > 0)
            blitref_target_doubt(c->replay, &other->image, BLITREF_EVERYWHERE, "a second render target");
    }
    gl_texture *texture = attachment(framebuffer, framebuffer->draws[0]), *depth = framebuffer->depth;
    if (depth && depth->last_color != texture && texture &&
        blitref_traced_image_edit(c->replay, &texture->image))
        texture->image->depths.unknown = BLITREF_EVERYWHERE;
    if (depth)
        depth->last_color = texture;
    return texture;
}

static void set_blend(const gl_context *c, const gl_texture *target, blitref_batch *batch) {
    const blitref_blend *blend = &c->state.color.blend;
    batch->state.blend = BLITREF_NO_BLEND;
    if (!blitref_gl_enabled(c, GL_BLEND))
        return;
    if (!blend->color.source || !blend->color.destination || !blend->color.op || !blend->alpha.source ||
        !blend->alpha.destination || !blend->alpha.op)
        batch->doubt = "a blend with two sources or an advanced equation";
    else if (target == c->window && blitref_reads_target_alpha(&blend->color))
        batch->doubt = "a blend with the window's alpha, which it may not have,";
    else
        batch->state.blend = *blend;
}

/* Fills in the target, the scissor, and all that follows the fragment shader. False if nothing is drawn. */
bool blitref_gl_aim(gl_context *c, blitref_batch *batch) {
    const gl_state *s = &c->state;
    gl_texture *target = draw_target(c);
    if (!target || !target->image || target->doubt || c->selects ||
        blitref_gl_enabled(c, GL_RASTERIZER_DISCARD))
        return false;
    batch->target = &target->image;
    batch->skipped = c->replay->skips_window && target == c->window;
    target->incomplete |= batch->skipped;
    batch->clip = !blitref_gl_enabled(c, GL_SCISSOR_TEST)
                      ? BLITREF_EVERYWHERE
                      : blitref_box_on_canvas(s->scissor[0], s->scissor[1], s->scissor[0] + s->scissor[2],
                                              s->scissor[1] + s->scissor[3]);
    blitref_state *state = &batch->state;
    set_blend(c, target, batch);
    state->unwritten = s->color.unwritten;
    if (!target->image->has_alpha && (state->unwritten | BLITREF_CHANNEL_ALPHA) != BLITREF_ALL_CHANNELS)
        state->unwritten &= (uint8_t)~BLITREF_CHANNEL_ALPHA;
    if (blitref_gl_enabled(c, GL_ALPHA_TEST))
        blitref_state_set_alpha_test(state, s->color.alpha_function - GL_NEVER + BLITREF_COMPARE_NEVER,
                                     s->color.alpha_reference);
    const gl_framebuffer *framebuffer = bound(c, false);
    if (blitref_gl_enabled(c, GL_DEPTH_TEST) && (!framebuffer || framebuffer->depth)) {
        state->depth_test = s->depth.function - GL_NEVER + BLITREF_COMPARE_NEVER;
        state->depth_write = s->depth.writes;
    }
    const bool encodes = blitref_gl_enabled(c, GL_FRAMEBUFFER_SRGB);
    state->srgb.target = target->srgb && (encodes || c->es);
    if (encodes && !framebuffer && !target->srgb && !c->es) {
        const blitref_assumption_id id = blitref_trace_assumption_id(BLITREF_TRACE_WINDOW_SRGB);
        state->srgb.target = blitref_reading_is(&c->replay->rules.assume, id, "yes");
        batch->assumed = (uint64_t)1 << id;
    }
    if (blitref_gl_enabled(c, GL_STENCIL_TEST) && s->stencil_function != GL_ALWAYS)
        batch->doubt = "a stencil test";
    if (target->image->play)
        batch->doubt = "a render target of under 8 bits";
    batch->multisampled = target->multisampled && blitref_gl_enabled(c, GL_MULTISAMPLE);
    return true;
}

static void clear(gl_context *c, const blitref_call *call) {
    blitref_batch batch = {0};
    if (!blitref_gl_aim(c, &batch))
        return;
    double color[4], depth = c->state.depth.clear;
    memcpy(color, c->state.color.clear, sizeof color);
    uint32_t mask = blitref_arg_u32(call, 0);
    if (call->count > 1) {
        blitref_arg_numbers(call, 2, mask == GL_COLOR ? color : &depth, mask == GL_COLOR ? 4 : 1);
        mask = mask == GL_STENCIL || blitref_arg_u32(call, 1) ? 0
               : mask == GL_COLOR                             ? GL_COLOR_BUFFER_BIT
                                                              : GL_DEPTH_BUFFER_BIT;
    }
    for (size_t i = 0; batch.state.srgb.target && i < 3; i++)
        color[i] = blitref_srgb_of(color[i]);
    blitref_target_clear(
        c->replay, batch.target,
        &(blitref_clear){batch.clip,
                         mask & GL_COLOR_BUFFER_BIT ? batch.state.unwritten : BLITREF_ALL_CHANNELS,
                         blitref_color_of(color), mask & GL_DEPTH_BUFFER_BIT && c->state.depth.writes,
                         (float)fmin(fmax(depth, 0), 1), blitref_color_is_rounded(color)});
    if (mask & GL_COLOR_BUFFER_BIT && c->doubt)
        blitref_target_doubt(c->replay, batch.target, batch.clip, c->doubt);
    if (mask & GL_COLOR_BUFFER_BIT && batch.assumed) /* only a draw can carry it; this one writes nothing */
        blitref_target_add(
            c->replay, batch.target,
            &(blitref_traced_draw){{.state.unwritten = BLITREF_ALL_CHANNELS}, .assumed = batch.assumed});
}

static void blit(gl_context *c, const blitref_call *call) {
    double n[8] = {0};
    blitref_arg_numbers(call, 0, n, 8);
    bool fits = true;
    for (size_t i = 0; i < 8; i++)
        fits &= fabs(n[i]) <= 2 * BLITREF_MAX_SIDE;
    for (size_t i = 4; i < 6; i++) { /* the target runs forward, and the source as it must */
        if (n[i] > n[i + 2]) {
            const double source = n[i - 4], target = n[i];
            n[i - 4] = n[i - 2];
            n[i] = n[i + 2];
            n[i - 2] = source;
            n[i + 2] = target;
        }
    }
    blitref_gl_fit_window(c, call, (const double[]){n[4], n[5], n[6] - n[4], n[7] - n[5]});
    blitref_batch batch = {0};
    if (!blitref_gl_aim(c, &batch))
        return;
    const gl_texture *from = blitref_gl_read_target(c);
    const blitref_box to =
        fits ? blitref_box_between((int32_t)n[4], (int32_t)n[5], (int32_t)n[6], (int32_t)n[7])
             : BLITREF_EVERYWHERE;
    if (blitref_arg_u32(call, 8) & GL_DEPTH_BUFFER_BIT && blitref_traced_image_edit(c->replay, batch.target))
        (*batch.target)->depths.unknown = BLITREF_EVERYWHERE;
    if (!(blitref_arg_u32(call, 8) & GL_COLOR_BUFFER_BIT) || batch.skipped)
        return;
    const bool inside = fits && from && from->image && fmin(fmin(n[0], n[2]), fmin(n[1], n[3])) >= 0 &&
                        fmax(n[0], n[2]) <= from->image->width && fmax(n[1], n[3]) <= from->image->height;
    if (!inside || c->doubt ||
        (from->srgb && (c->es || blitref_gl_enabled(c, GL_FRAMEBUFFER_SRGB))) != batch.state.srgb.target)
        blitref_target_doubt(c->replay, batch.target, blitref_box_intersect(to, batch.clip),
                             c->doubt ? c->doubt : "a blit from outside its source or between colour spaces");
    else
        blitref_target_copy(c->replay, batch.target,
                            &(blitref_copy){from->image,
                                            {n[0], n[1], n[2] - n[0], n[3] - n[1]},
                                            to,
                                            batch.clip,
                                            blitref_arg_u32(call, 9) == GL_LINEAR ? BLITREF_FILTER_BILINEAR
                                                                                  : BLITREF_FILTER_NEAREST});
}

const gl_function blitref_gl_framebuffer_functions[] = {
    {"glBindFramebuffer glBindRenderbuffer", bind, UNLISTED},
    {"glDeleteFramebuffers glDeleteRenderbuffers", delete_objects, UNLISTED},
    {"glRenderbufferStorage glRenderbufferStorageMultisample", allocate, UNLISTED},
    {"glFramebufferTexture glFramebufferTexture2D glFramebufferTextureLayer glFramebufferRenderbuffer",
     attach, UNLISTED},
    {"glDrawBuffer glDrawBuffers glReadBuffer", choose_buffers},
    {"glClear glClearBufferfv glClearBufferiv glClearBufferuiv glClearBufferfi", clear},
    {"glBlitFramebuffer", blit, UNLISTED},
    {0}};
