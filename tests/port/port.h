/* A small OpenGL ES port: a second renderer to try `verify` on. blitref only reads the files for it.
 * Keys, transforms, sampling and blending are its own and the driver's, in floats.
 * Any failure ends the program with one line and exit 2. */
#ifndef PORT_PORT_H
#define PORT_PORT_H

#include "mistakes.h"

#include <GLES3/gl3.h>

/* Ways in which correct ports differ from one another. */
typedef struct port_style {
    bool float_color; /* tint and alpha stay floats, and are not rounded down to 8 bits */
    bool straight;    /* the blender multiplies by alpha, not the shader */
    bool y_down;      /* row 0 is OpenGL's bottom row, which turns the rule for ties on an edge over */
} port_style;

typedef struct port {
    const blitref_scene *scene;
    port_style style;
    port_mistakes mistakes;
} port;

typedef struct port_quad {
    uint32_t element;
    float corners[4][2]; /* on the screen: top left, top right, bottom left, bottom right */
    float color[4];      /* 0 to 255 */
    port_faults faults;  /* its own and its groups' */
} port_quad;

/* layout.c. Fills `quads`, which has room for one an element, back to front. Returns how many. */
size_t port_lay_out(const port *self, float t, port_quad *quads);

/* device.c. Makes a context current, with the port's shaders, and returns the program.
 * It is llvmpipe's unless `hardware`. */
GLuint port_device_open(bool hardware);
/* Its two steps. The program is left in use. */
void port_context_open(bool hardware);
GLuint port_program_create(const char *vertex_source, const char *fragment_source);

/* texture.c. Uploads a sprite as the faults would have it; with no sprite, one white texel. */
GLuint port_texture_create(const blitref_sprite_desc *sprite, const port_faults *faults);

/* draw.c. What the GPU holds for one scene. */
typedef struct port_canvas {
    const port *port;
    GLuint program, framebuffer, renderbuffer;
    GLuint *textures; /* by element; made at first use */
    port_quad *quads;
    blitref_image read_back, frame; /* RGBA as OpenGL gives it; RGB as it is shown */
} port_canvas;

port_canvas port_canvas_create(const port *self, GLuint program);
void port_canvas_draw(port_canvas *canvas, float t);
void port_canvas_free(port_canvas *canvas);

/* display.c. The way from the render target to the picture that is captured. */
void port_display(const port *self, const blitref_image *read_back, const blitref_image *frame);

/* main.c */
void *port_allocate(size_t count, size_t size);

#endif
