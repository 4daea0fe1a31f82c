/* Quads to the render target: one draw call each. */
#include "port.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

static const GLenum gl_factors[] = {
    [BLITREF_FACTOR_ZERO] = GL_ZERO,
    [BLITREF_FACTOR_ONE] = GL_ONE,
    [BLITREF_FACTOR_SRC_COLOR] = GL_SRC_COLOR,
    [BLITREF_FACTOR_INV_SRC_COLOR] = GL_ONE_MINUS_SRC_COLOR,
    [BLITREF_FACTOR_SRC_ALPHA] = GL_SRC_ALPHA,
    [BLITREF_FACTOR_INV_SRC_ALPHA] = GL_ONE_MINUS_SRC_ALPHA,
    [BLITREF_FACTOR_DEST_ALPHA] = GL_ONE, /* the canvas is opaque */
    [BLITREF_FACTOR_INV_DEST_ALPHA] = GL_ZERO,
    [BLITREF_FACTOR_DEST_COLOR] = GL_DST_COLOR,
    [BLITREF_FACTOR_INV_DEST_COLOR] = GL_ONE_MINUS_DST_COLOR,
};

static const GLenum gl_equations[] = {
    [BLITREF_OP_DEFAULT] = GL_FUNC_ADD,
    [BLITREF_OP_ADD] = GL_FUNC_ADD,
    [BLITREF_OP_SUBTRACT] = GL_FUNC_SUBTRACT,
    [BLITREF_OP_REV_SUBTRACT] = GL_FUNC_REVERSE_SUBTRACT,
    [BLITREF_OP_MIN] = GL_MIN,
    [BLITREF_OP_MAX] = GL_MAX,
};

static blitref_blend wrong_blend(const blitref_blend *declared, const port_mistake *mistake) {
    if (port_says(mistake, "opaque"))
        return (blitref_blend){.color = {BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO}};
    if (port_says(mistake, "multiply"))
        return (blitref_blend){.color = {BLITREF_FACTOR_DEST_COLOR, BLITREF_FACTOR_ZERO}};
    const bool add = port_says(mistake, "add") ||
                     (port_says(mistake, "other") && blitref_blend_classify(declared) == BLITREF_BLEND_OVER);
    return add ? blitref_blend_add() : blitref_blend_over();
}

static void set_blend(const port_canvas *canvas, const blitref_element_desc *element,
                      const port_faults *faults) {
    blitref_blend blend = port_declared_blend(canvas->port->scene, element);
    if (faults->of[CAUSE_BLEND])
        blend = wrong_blend(&blend, faults->of[CAUSE_BLEND]);
    if (blend.color.source > BLITREF_FACTOR_INV_DEST_COLOR ||
        blend.color.destination > BLITREF_FACTOR_INV_DEST_COLOR)
        errx(2, "%s: the port lacks this blend factor", element->name);
    if (blitref_blend_classify(&blend) != BLITREF_BLEND_OTHER) {
        const bool twice = faults->of[CAUSE_PREMULTIPLIED_TWICE], never = faults->of[CAUSE_NOT_PREMULTIPLIED];
        const bool in_shader = blend.premultiply && !canvas->port->style.straight;
        blend.premultiply = twice || (in_shader && !never);
        blend.color.source = twice || (!in_shader && !never) ? BLITREF_FACTOR_SRC_ALPHA : BLITREF_FACTOR_ONE;
    }
    glUniform1i(glGetUniformLocation(canvas->program, "premultiply"), blend.premultiply);
    glBlendFunc(gl_factors[blend.color.source], gl_factors[blend.color.destination]);
    glBlendEquation(gl_equations[blend.color.op]);
}

static void set_sampler(port_canvas *canvas, const blitref_element_desc *element, const port_quad *quad) {
    const blitref_sprite_desc *sprite = blitref_scene_sprite(canvas->port->scene, element->sprite);
    if (!canvas->textures[quad->element])
        canvas->textures[quad->element] = port_texture_create(sprite, &quad->faults);
    glBindTexture(GL_TEXTURE_2D, canvas->textures[quad->element]);

    const bool keyed = sprite && sprite->texture.key.kind != BLITREF_KEY_NONE;
    bool nearest = element->state.filter ? element->state.filter == BLITREF_FILTER_NEAREST : keyed;
    const port_mistake *filter = quad->faults.of[CAUSE_FILTER];
    if (filter)
        nearest = port_says(filter, "other") ? !nearest : port_says(filter, "nearest");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    glUniform1i(glGetUniformLocation(canvas->program, "drop_clear"), keyed && nearest);
}

/* From 0..255 to the value that the shader works with. */
static float shade(float stored, const port_faults *faults) {
    const float value = stored / 255;
    if (!port_says(faults->of[CAUSE_LINEAR_LIGHT], "all"))
        return value;
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static void set_color(const port_canvas *canvas, const port_quad *quad) {
    const port_mistake *range = quad->faults.of[CAUSE_ALPHA_128], *test = quad->faults.of[CAUSE_ALPHA_TEST];
    float alpha = quad->color[3] / 255;
    if (port_says(range, "vertex"))
        alpha = fminf(quad->color[3] / 128, 1);
    if (port_says(range, "halved"))
        alpha *= 128.0F / 255;
    glUniform4f(glGetUniformLocation(canvas->program, "color"), shade(quad->color[0], &quad->faults),
                shade(quad->color[1], &quad->faults), shade(quad->color[2], &quad->faults), alpha);
    glUniform1f(glGetUniformLocation(canvas->program, "alpha_reference"),
                test ? (test->amounts[0] + 0.5F) / 255 : 0);
}

static void draw_quad(port_canvas *canvas, const port_quad *quad) {
    const blitref_element_desc *element = blitref_scene_element(canvas->port->scene, quad->element);
    const blitref_state *state = &element->state;
    const bool modulates = state->stages[0].color.op == BLITREF_STAGE_MODULATE &&
                           state->stages[1].color.op == BLITREF_STAGE_DISABLE;
    if (!modulates || state->alpha_test || state->depth_test || state->keying)
        errx(2, "%s: the port has no texture stages, tests or other ways to key", element->name);
    set_blend(canvas, element, &quad->faults);
    set_sampler(canvas, element, quad);
    set_color(canvas, quad);

    const port_mistake *flip = quad->faults.of[CAUSE_FLIP];
    const int mirror = port_says(flip, "x") | port_says(flip, "y") << 1;
    float vertices[4][4];
    for (int i = 0; i < 4; i++) {
        const float down = quad->corners[i][1] * 2 / (float)canvas->frame.height - 1;
        vertices[i][0] = quad->corners[i][0] * 2 / (float)canvas->frame.width - 1;
        vertices[i][1] = canvas->port->style.y_down ? down : -down;
        vertices[i][2] = (float)((i ^ mirror) & 1);
        vertices[i][3] = (float)((i ^ mirror) >> 1);
    }
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, vertices);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

port_canvas port_canvas_create(const port *self, GLuint program) {
    const blitref_scene_desc scene = blitref_scene_describe(self->scene);
    const size_t elements = blitref_scene_element_count(self->scene);
    const size_t pixels = (size_t)scene.width * (size_t)scene.height;
    port_canvas canvas = {
        .port = self,
        .program = program,
        .textures = port_allocate(elements + 1, sizeof(GLuint)),
        .quads = port_allocate(elements, sizeof(port_quad)),
        .read_back = {port_allocate(pixels, 4), scene.width, scene.height, .format = BLITREF_RGBA},
        .frame = {port_allocate(pixels, 3), scene.width, scene.height, .format = BLITREF_RGB},
    };
    const port_faults faults = port_faults_of(&self->mistakes, self->scene, 0);
    GLenum format = faults.of[CAUSE_LINEAR_LIGHT] ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    if (port_says(faults.of[CAUSE_16_BIT], "target"))
        format = GL_RGB565;
    glGenRenderbuffers(1, &canvas.renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, canvas.renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, scene.width, scene.height);
    glGenFramebuffers(1, &canvas.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas.framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, canvas.renderbuffer);
    glViewport(0, 0, scene.width, scene.height);
    glClearColor(shade(scene.background.r, &faults), shade(scene.background.g, &faults),
                 shade(scene.background.b, &faults), 1);
    return canvas;
}

void port_canvas_draw(port_canvas *canvas, float t) {
    glClear(GL_COLOR_BUFFER_BIT);
    const size_t count = port_lay_out(canvas->port, t, canvas->quads);
    for (size_t i = 0; i < count; i++)
        if (!canvas->quads[i].faults.of[CAUSE_MISSING])
            draw_quad(canvas, &canvas->quads[i]);
    const blitref_image *image = &canvas->read_back;
    glReadPixels(0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        errx(2, "OpenGL error 0x%x", error);
    port_display(canvas->port, image, &canvas->frame);
}

void port_canvas_free(port_canvas *canvas) {
    glDeleteTextures((GLsizei)blitref_scene_element_count(canvas->port->scene) + 1, canvas->textures);
    glDeleteFramebuffers(1, &canvas->framebuffer);
    glDeleteRenderbuffers(1, &canvas->renderbuffer);
    free(canvas->textures);
    free(canvas->quads);
    free(canvas->read_back.pixels);
    free(canvas->frame.pixels);
}
