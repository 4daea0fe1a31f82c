#include "list.h"

#include <GLES3/gl32.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The viewport is this much larger all round, since OpenGL drops a point whose centre lies outside it. */
enum { MARGIN = 64 };

typedef struct gl_vertex {
    float position[4], uv[2], color[4];
} gl_vertex;

typedef struct gl_draw {
    GLuint program, texture;
    GLint first, count;
} gl_draw;

struct port_list {
    const blitref_draw_list *list;
    bool y_down;
    GLuint framebuffer, renderbuffer, buffer;
    gl_draw draws[];
};

static const char vertex_shader[] = "#version 300 es\n"
                                    "layout(location = 0) in vec4 position;\n"
                                    "layout(location = 1) in vec2 vertex_uv;\n"
                                    "layout(location = 2) in vec4 vertex_color;\n"
                                    "uniform float size;\n"
                                    "out vec2 uv;\n"
                                    "out vec4 color;\n"
                                    "void main() {\n"
                                    "    gl_Position = position;\n"
                                    "    gl_PointSize = size;\n"
                                    "    uv = vertex_uv;\n"
                                    "    color = vertex_color;\n"
                                    "}\n";

/* Each draw gets no more of a shader than it needs, as in an engine that cares for speed. */
static GLuint program_for(const blitref_quad *quad) {
    static const char *const tests[] = {"true",  "false",  "a < r",  "a == r", "a <= r",
                                        "a > r", "a != r", "a >= r", "true"};
    const blitref_state *state = &quad->state;
    char source[1024];
    snprintf(source, sizeof source,
             "#version 300 es\n"
             "precision highp float;\n"
             "uniform highp sampler2D picture;\n"
             "uniform float r, bias;\n"
             "in vec2 uv;\n"
             "in vec4 color;\n"
             "out vec4 result;\n"
             "void main() {\n"
             "    result = clamp(color, 0.0, 1.0);\n"
             "    %s\n    %s\n"
             "    float a = floor(result.a * 255.0 + 0.5);\n"
             "    if (!(%s)) discard;\n"
             "    %s\n"
             "}\n",
             state->srgb.color ? "result.rgb = mix(result.rgb / 12.92, pow((result.rgb + 0.055) / 1.055, "
                                 "vec3(2.4)), step(0.04045, result.rgb));"
                               : "",
             !quad->texture                 ? ""
             : state->sampler.lod_bias != 0 ? "result *= texture(picture, uv, bias);"
                                            : "result *= texture(picture, uv);",
             tests[state->alpha_test],
             state->blend.premultiply || !state->blend.color.source ? "result.rgb *= result.a;" : "");
    const GLuint program = port_program_create(vertex_shader, source);
    glUniform1f(glGetUniformLocation(program, "r"), state->alpha_reference);
    glUniform1f(glGetUniformLocation(program, "bias"), state->sampler.lod_bias);
    glUniform1f(glGetUniformLocation(program, "size"), fmaxf(quad->mesh.size, 1));
    return program;
}

static void upload(GLint level, const blitref_image *image, bool srgb) {
    glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)(image->stride / 4));
    glTexImage2D(GL_TEXTURE_2D, level, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image->width, image->height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
}

static float light_of(uint8_t stored, bool srgb) {
    const float value = (float)stored / 255;
    return !srgb ? value : value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static GLuint texture_for(const blitref_quad *quad) {
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT,
                                  GL_CLAMP_TO_BORDER};
    static const GLint filters[3][2] = {{GL_LINEAR, GL_NEAREST},
                                        {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
                                        {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR}};
    const blitref_texture_desc desc = blitref_texture_describe(quad->texture);
    const blitref_state *state = &quad->state;
    const blitref_sampler_state *sampler = &state->sampler;
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    upload(0, &desc.picture->image, state->srgb.texture);
    for (int32_t i = 0; i < desc.mipmap_count; i++)
        upload(i + 1, &desc.mipmaps[i], state->srgb.texture);
    if (desc.generate_mipmaps)
        glGenerateMipmap(GL_TEXTURE_2D);
    else
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, desc.mipmap_count);
    const blitref_filter shrunk = sampler->min_filter ? sampler->min_filter : state->filter;
    const blitref_color b = sampler->border_color;
    const bool srgb = state->srgb.texture;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    filters[0][state->filter == BLITREF_FILTER_NEAREST]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    filters[sampler->mip_filter][shrunk == BLITREF_FILTER_NEAREST]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[sampler->wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[sampler->wrap_v]);
    glTexParameterfv(
        GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR,
        (const float[]){light_of(b.r, srgb), light_of(b.g, srgb), light_of(b.b, srgb), light_of(b.a, false)});
    return texture;
}

static gl_vertex vertex_of(const port_list *self, const blitref_quad *quad, uint32_t index) {
    static const uint32_t corners[] = {0, 1, 2, 2, 1, 3};
    const blitref_image image =
        quad->texture ? blitref_texture_describe(quad->texture).picture->image : (blitref_image){NULL, 1, 1};
    const bool part = quad->texture && (quad->source.width != 0 || quad->source.height != 0),
               sized = part || !quad->texture;
    blitref_vertex in = {.color = {255, 255, 255, 255}};
    if (quad->mesh.vertices) {
        in = quad->mesh.vertices[index];
    } else {
        in.u = corners[index] & 1;
        in.v = corners[index] >> 1;
        in.x = in.u * (sized ? quad->width : image.width);
        in.y = in.v * (sized ? quad->height : image.height);
        in.color = quad->shaded ? quad->corners[corners[index]] : in.color;
    }
    if (part) {
        in.u = (quad->source.x + in.u * quad->source.width) / image.width;
        in.v = (quad->source.y + in.v * quad->source.height) / image.height;
    }
    const blitref_transform *m = &quad->transform;
    const double tilt = 1 + quad->tilt_x * in.x + quad->tilt_y * in.y,
                 w = tilt * (in.w == 0 ? 1 : (double)in.w);
    const double x =
        2 * ((m->xx * in.x + m->xy * in.y) / tilt + m->x + MARGIN) / (self->list->width + 2 * MARGIN) - 1;
    const double y =
        2 * ((m->yx * in.x + m->yy * in.y) / tilt + m->y + MARGIN) / (self->list->height + 2 * MARGIN) - 1;
    const blitref_color a = in.color, b = quad->color;
    const float scale = 255 * 255;
    return (gl_vertex){{(float)(x * w), (float)(self->y_down ? y * w : -y * w), 0, (float)w},
                       {(float)in.u, (float)in.v},
                       {(float)(a.r * b.r) / scale, (float)(a.g * b.g) / scale, (float)(a.b * b.b) / scale,
                        (float)(a.a * b.a) / scale}};
}

static void upload_vertices(port_list *self, GLint count) {
    gl_vertex *vertices = calloc((size_t)count + 1, sizeof *vertices);
    if (!vertices)
        errx(2, "out of memory");
    for (size_t i = 0; i < self->list->count; i++)
        for (GLint k = 0; k < self->draws[i].count; k++)
            vertices[self->draws[i].first + k] = vertex_of(self, &self->list->quads[i], (uint32_t)k);
    glGenBuffers(1, &self->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *vertices, vertices, GL_STATIC_DRAW);
    free(vertices);
    const GLuint offsets[] = {offsetof(gl_vertex, position), offsetof(gl_vertex, uv),
                              offsetof(gl_vertex, color)};
    for (GLuint i = 0; i < 3; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribFormat(i, i == 1 ? 2 : 4, GL_FLOAT, GL_FALSE, offsets[i]);
        glVertexAttribBinding(i, 0);
    }
    glBindVertexBuffer(0, self->buffer, 0, sizeof *vertices);
}

static GLenum format_of(const blitref_draw_list *list) {
    if (list->quads[0].state.srgb.target)
        return GL_SRGB8_ALPHA8;
    if (list->bits.r)
        return list->bits.r == 4 ? GL_RGBA4 : list->bits.a ? GL_RGB5_A1 : GL_RGB565;
    return list->target_alpha ? GL_RGBA8 : GL_RGB8;
}

port_list *port_list_create(const blitref_draw_list *list, bool y_down) {
    static GLuint vertex_array;
    port_list *self = calloc(1, sizeof *self + list->count * sizeof *self->draws);
    if (!self)
        errx(2, "out of memory");
    *self = (port_list){list, y_down};
    GLint count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad *quad = &list->quads[i];
        self->draws[i] = (gl_draw){program_for(quad), quad->texture ? texture_for(quad) : 0, count,
                                   quad->mesh.vertices ? (GLint)quad->mesh.count : 6};
        count += self->draws[i].count;
    }
    if (!vertex_array)
        glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    upload_vertices(self, count);
    glGenFramebuffers(1, &self->framebuffer);
    glGenRenderbuffers(1, &self->renderbuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, self->renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format_of(list), list->width + 2 * MARGIN,
                          list->height + 2 * MARGIN);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, self->renderbuffer);
    glViewport(0, 0, list->width + 2 * MARGIN, list->height + 2 * MARGIN);
    if (glGetError() != GL_NO_ERROR)
        errx(2, "%s does not take the list", (const char *)glGetString(GL_RENDERER));
    return self;
}

void port_list_free(port_list *self) {
    for (size_t i = 0; i < self->list->count; i++) {
        glDeleteProgram(self->draws[i].program);
        glDeleteTextures(1, &self->draws[i].texture);
    }
    glDeleteBuffers(1, &self->buffer);
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteRenderbuffers(1, &self->renderbuffer);
    free(self);
}

static void set_blend(const blitref_blend *blend) {
    static const GLenum factors[] = {0,
                                     GL_ZERO,
                                     GL_ONE,
                                     GL_SRC_COLOR,
                                     GL_ONE_MINUS_SRC_COLOR,
                                     GL_SRC_ALPHA,
                                     GL_ONE_MINUS_SRC_ALPHA,
                                     GL_DST_ALPHA,
                                     GL_ONE_MINUS_DST_ALPHA,
                                     GL_DST_COLOR,
                                     GL_ONE_MINUS_DST_COLOR};
    static const GLenum ops[] = {GL_FUNC_ADD, GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT,
                                 GL_MIN,      GL_MAX};
    const blitref_equation color = blend->color.source ? blend->color : blitref_blend_over().color;
    const blitref_equation alpha = blend->color.source && blend->alpha.source ? blend->alpha : color;
    glBlendFuncSeparate(factors[color.source], factors[color.destination], factors[alpha.source],
                        factors[alpha.destination]);
    glBlendEquationSeparate(ops[color.op], ops[alpha.op]);
}

static void set_scissor(const port_list *self, blitref_box box) {
    const int32_t bottom = self->y_down ? box.y : self->list->height - box.y - box.height;
    glScissor(box.x + MARGIN, bottom + MARGIN, box.width, box.height);
}

void port_list_draw(const port_list *self) {
    static const GLenum modes[] = {GL_TRIANGLES, GL_LINES, GL_POINTS};
    const blitref_draw_list *list = self->list;
    const blitref_box canvas = {0, 0, list->width, list->height};
    const blitref_color back = list->background;
    const bool srgb = list->quads[0].state.srgb.target;
    glEnable(GL_SCISSOR_TEST);
    set_scissor(self, canvas);
    glColorMask(true, true, true, true);
    glClearColor(light_of(back.r, srgb), light_of(back.g, srgb), light_of(back.b, srgb),
                 light_of(back.a, false));
    glClear(GL_COLOR_BUFFER_BIT);
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad *quad = &list->quads[i];
        const uint8_t kept = quad->state.unwritten;
        glUseProgram(self->draws[i].program);
        glBindTexture(GL_TEXTURE_2D, self->draws[i].texture);
        set_blend(&quad->state.blend);
        set_scissor(self, quad->clipped ? quad->clip : canvas);
        glColorMask(!(kept & 1), !(kept & 2), !(kept & 4), !(kept & 8));
        glLineWidth(fmaxf(quad->mesh.size, 1));
        glDrawArrays(modes[quad->mesh.primitive], self->draws[i].first, self->draws[i].count);
    }
    glFinish();
}

void port_list_read(const port_list *self, const blitref_image *image) {
    for (int32_t y = 0; y < image->height; y++)
        glReadPixels(MARGIN, MARGIN + (self->y_down ? y : image->height - 1 - y), image->width, 1, GL_RGBA,
                     GL_UNSIGNED_BYTE, image->pixels + (ptrdiff_t)4 * y * image->width);
}
