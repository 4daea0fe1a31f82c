/* Contexts and windows: GLX, EGL and WGL. */
#include "formats/trace/opengl/context.h"

#include <math.h>

enum {
    GLX_SAMPLES = 100001,
    GLX_SRGB_CAPABLE = 0x20b2,
    GLX_PROFILE_MASK = 0x9126,
    GLX_ES_PROFILE = 4,
    WGL_SAMPLES = 0x2042,
    WGL_SRGB_CAPABLE = 0x20a9,
    EGL_SAMPLES = 0x3031,
    EGL_COLORSPACE = 0x309d,
    EGL_COLORSPACE_SRGB = 0x3089,
    EGL_OPENGL_API = 0x30a2,
    MOST_ATTRIBUTES = 256,
    LARGEST_WINDOW = 8192, /* along a side, so that any two sides make a canvas */
};

static void destroy_shared(void *block) {
    gl_shared *shared = block;
    blitref_handles *all[] = {&shared->textures, &shared->renderbuffers, &shared->buffers,
                              &shared->programs, &shared->samplers,      &shared->lists};
    for (size_t i = 0; i < BLITREF_COUNT(all); i++)
        blitref_handles_free(all[i]);
}

static void destroy_context(void *block) {
    gl_context *c = block;
    void *held[] = {c->shared,  c->window, c->client.arrays, c->client.vertex_buffer,
                    c->program, c->begun,  c->open_list};
    for (size_t i = 0; i < BLITREF_COUNT(held); i++)
        blitref_drop(held[i]);
    for (size_t i = 0; i < c->saved_client_count; i++) {
        blitref_drop(c->saved_client[i].state.arrays);
        blitref_drop(c->saved_client[i].state.vertex_buffer);
    }
    for (size_t i = 0; i < UNIFORM_BINDINGS; i++)
        blitref_drop(c->uniform_buffers[i].buffer);
    blitref_handles_free(&c->vertex_arrays);
    blitref_handles_free(&c->framebuffers);
    blitref_handles_free(&c->buffer_bindings);
    blitref_glsl_program_free(&c->fixed);
}

/* The value after `key` in any list of attributes of the call, or 0. */
static double attribute(const blitref_call *call, uint32_t key) {
    double list[MOST_ATTRIBUTES];
    for (size_t i = 0; i < call->count; i++) {
        const size_t count = blitref_numbers(&call->arguments[i], 1, list, MOST_ATTRIBUTES);
        for (size_t at = 0; at + 1 < count; at++)
            if (list[at] == key)
                return list[at + 1];
    }
    return 0;
}

static gl_context *create_context(blitref_gl *gl, uint64_t handle, const gl_context *sharer) {
    blitref_heap *heap = &gl->replay->heap;
    gl_context *c = blitref_block(heap, sizeof *c, destroy_context);
    if (!c)
        return NULL;
    c->replay = gl->replay;
    c->shared =
        sharer ? blitref_hold(sharer->shared) : blitref_block(heap, sizeof *c->shared, destroy_shared);
    c->client.arrays =
        blitref_hold(blitref_handles_put(heap, &c->vertex_arrays, 0, blitref_gl_arrays_copy(c, NULL, false)));
    blitref_gl_state_init(c);
    blitref_gl_matrices_init(c);
    return blitref_handles_put(heap, &gl->contexts, handle, c);
}

static void create(blitref_gl *gl, const blitref_call *call) {
    const gl_context *sharer = NULL;
    for (size_t i = 0; i < call->count; i++)
        if (blitref_name_among(call->signature->members[i], "share* hShare*"))
            sharer = blitref_handles_get(&gl->contexts, blitref_arg_handle(call, i));
    const uint64_t handle = (uint64_t)blitref_integer(&call->result);
    gl_context *c = handle ? create_context(gl, handle, sharer) : NULL;
    if (c)
        c->es = call->signature->name[0] == 'e' ? !gl->wants_desktop
                                                : attribute(call, GLX_PROFILE_MASK) == GLX_ES_PROFILE;
}

static void renew(blitref_replay *replay, gl_texture *window, int64_t width, int64_t height) {
    blitref_replace(&window->image, blitref_traced_image_create(replay, width, height, false));
    if (window->image)
        window->image->doubt = blitref_undefined_window;
}

/* The drawable follows the display, where there is one, and the context comes last. */
static void make_current(blitref_gl *gl, const blitref_call *call) {
    const uint64_t handle = blitref_arg_handle(call, call->count - 1),
                   drawable = blitref_arg_handle(call, call->signature->name[0] != 'w');
    gl_context *c = blitref_handles_get(&gl->contexts, handle);
    if (!blitref_integer(&call->result))
        return;
    c = c || !handle ? c : create_context(gl, handle, NULL);
    if (!blitref_handles_put(&gl->replay->heap, &gl->current, call->thread, blitref_hold(c)))
        return;
    gl_texture *window = blitref_gl_texture(c, &gl->windows, drawable);
    if (window && !window->image) {
        window->srgb = gl->wants_srgb;
        window->multisampled = gl->wants_samples;
        renew(gl->replay, window, 1, 1);
    }
    blitref_replace(&c->window, blitref_hold(window));
}

/* apitrace records a window's size once, as a fake viewport, and no call says that it has changed. A viewport
 * that would fill a window of the screenshot's size, or lie in its middle, settles it. Until then one that
 * does not fit is taken for a larger window, unless it hangs over the origin or only places a sprite. */
void blitref_gl_fit_window(gl_context *c, const blitref_call *call, const double viewport[4]) {
    gl_texture *window = c->window;
    if (!window || !window->image || c->draw_framebuffer || (window->size_is_settled && !call->fake))
        return;
    const int32_t *hint = c->replay->window_hint, old[] = {window->image->width, window->image->height};
    const bool grows =
        viewport[0] >= 0 && viewport[1] >= 0 && (viewport[2] >= old[0] || viewport[3] >= old[1]);
    bool agrees = hint[0] > 0;
    double size[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const double end = viewport[axis] + viewport[2 + axis];
        agrees &= fabs(end + viewport[axis] - hint[axis]) <= (viewport[axis] != 0);
        size[axis] = call->fake ? end : grows || end == hint[axis] ? fmax(end, old[axis]) : old[axis];
    }
    const double width = agrees ? hint[0] : size[0], height = agrees ? hint[1] : size[1];
    window->size_is_settled = agrees;
    if (!(width >= 1 && height >= 1) || fmax(width, height) > LARGEST_WINDOW ||
        (width == old[0] && height == old[1]))
        return;
    blitref_traced_image *image = blitref_traced_image_edit(c->replay, &window->image);
    if (image) {
        image->width = (int32_t)width;
        image->height = (int32_t)height;
    }
}

static void swap(blitref_gl *gl, const blitref_call *call) {
    const gl_context *c = blitref_handles_get(&gl->current, call->thread);
    gl_texture *window =
        blitref_handles_get(&gl->windows, blitref_arg_handle(call, call->signature->name[0] != 'w'));
    window = window || !c ? window : c->window;
    gl_texture none = {0};
    if (!window || !window->image)
        renew(gl->replay, window = &none, 1, 1);
    if (!window->image)
        return;
    gl->replay->needs_window |= window->incomplete && !gl->replay->skips_window;
    window->incomplete = false;
    blitref_target_present(gl->replay, window->image, true);
    renew(gl->replay, window, window->image->width, window->image->height);
    blitref_drop(none.image);
}

/* The lists that the window system makes of a font are not in the trace. */
static void use_font(blitref_gl *gl, const blitref_call *call) {
    gl_context *c = blitref_handles_get(&gl->current, call->thread);
    if (c)
        blitref_gl_mark_font(c, blitref_arg_u32(call, 3), blitref_arg_u32(call, 2));
}

bool blitref_gl_window_call(blitref_gl *gl, const blitref_call *call) {
    const char *name = call->signature->name;
    if (!blitref_name_among(name, "glX* egl* wgl*"))
        return false;
    name += 3;
    if (blitref_name_among(name, "SwapBuffers* SwapLayerBuffers")) {
        swap(gl, call);
    } else if (blitref_name_among(name, "MakeCurrent* MakeContextCurrent*")) {
        make_current(gl, call);
    } else if (blitref_name_among(name, "CreateContext* CreateNewContext CreateLayerContext")) {
        create(gl, call);
    } else if (blitref_name_among(name, "DestroyContext DeleteContext")) {
        blitref_handles_put(&gl->replay->heap, &gl->contexts, blitref_arg_handle(call, call->count - 1),
                            NULL);
    } else if (blitref_name_among(name, "Choose*")) {
        gl->wants_samples =
            attribute(call, GLX_SAMPLES) + attribute(call, EGL_SAMPLES) + attribute(call, WGL_SAMPLES) > 1;
        gl->wants_srgb = attribute(call, GLX_SRGB_CAPABLE) + attribute(call, WGL_SRGB_CAPABLE) > 0;
    } else if (blitref_name_among(name, "CreateWindowSurface CreatePlatformWindowSurface*")) {
        gl->wants_srgb = attribute(call, EGL_COLORSPACE) == EGL_COLORSPACE_SRGB;
    } else if (strcmp(name, "BindAPI") == 0) {
        gl->wants_desktop = blitref_arg_u32(call, 0) == EGL_OPENGL_API;
    } else if (blitref_name_among(name, "UseXFont UseFontOutlines*")) {
        use_font(gl, call);
    } else if (strcmp(name, "ShareLists") == 0) {
        gl_context *from = blitref_handles_get(&gl->contexts, blitref_arg_handle(call, 0)),
                   *to = blitref_handles_get(&gl->contexts, blitref_arg_handle(call, 1));
        if (from && to)
            blitref_replace(&to->shared, blitref_hold(from->shared));
    }
    return true;
}
