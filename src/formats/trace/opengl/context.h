/* OpenGL's objects and state, as far as a flat picture depends on them. All objects are blocks. */
#ifndef BLITREF_FORMATS_TRACE_OPENGL_CONTEXT_H
#define BLITREF_FORMATS_TRACE_OPENGL_CONTEXT_H

#include "base/box.h"
#include "formats/trace/frame/batch.h"
#include "formats/trace/frame/matrix.h"
#include "formats/trace/frame/numbers.h"
#include "formats/trace/frame/target.h"
#include "formats/trace/glsl/program.h"
#include "formats/trace/opengl/enums.h"
#include "formats/trace/opengl/opengl.h"

#include <string.h>

enum {
    UNITS = BLITREF_RECTANGLE_UNITS,
    FIXED_UNITS = 8,
    ARRAYS = BLITREF_ATTRIBUTE_VERTEX_ID,
    ATTACHMENTS = 8,
    UNIFORM_BINDINGS = 96,
    MATRIX_DEPTH = 64,
    ATTRIBUTE_DEPTH = 16,
    UNKNOWN_CAPABILITIES = 8,
};

typedef struct gl_buffer {
    uint8_t *bytes; /* held; NULL: zeros */
    uint64_t size;
    uint64_t mapped_at, mapped_offset, mapped_size;
} gl_buffer;

typedef struct gl_array {
    gl_buffer *buffer; /* held */
    uint64_t offset;
    uint32_t size, type, stride, divisor;
    bool normalized, enabled;
} gl_array;

typedef struct gl_arrays {
    gl_array at[ARRAYS];
    gl_buffer *indices; /* held */
} gl_arrays;

typedef struct gl_sampler {
    uint32_t min_filter, mag_filter, wrap[2];
    blitref_color border;
    double lod_bias, anisotropy;
    bool skips_decoding, limits_lod;
} gl_sampler;

#define BLITREF_GL_DEFAULT_SAMPLER ((gl_sampler){GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR, {GL_REPEAT, GL_REPEAT}})

/* Also a renderbuffer, or a window. */
typedef struct gl_texture {
    blitref_traced_image *image; /* held; its first row is the bottom one */
    uint32_t format, base_format;
    uint32_t levels; /* a bit for each that is defined */
    uint32_t base_level, max_level, stored_levels;
    bool incomplete;      /* of a window: draws were skipped since its last swap */
    bool size_is_settled; /* of a window */
    bool srgb, multisampled, generates_mipmaps;
    gl_sampler sampler;
    blitref_swizzle swizzle;
    blitref_doubt doubt;
    const void *last_color; /* of a depth buffer: what it was last used with */
} gl_texture;

typedef struct gl_framebuffer {
    gl_texture *colors[ATTACHMENTS], *depth; /* held */
    bool elsewhere[ATTACHMENTS];             /* it is not the first level of a 2D texture */
    uint32_t draws[ATTACHMENTS], reads;
    bool used;
} gl_framebuffer;

/* A shader or a program; they share their names. */
typedef struct gl_program {
    uint32_t stage;
    char *source;                     /* held */
    blitref_handles shaders;          /* attached */
    blitref_handles bindings;         /* attributes' locations, by the address of the name */
    blitref_handles uniforms, blocks; /* by location and by index */
    blitref_glsl_program linked;
    blitref_doubt doubt;
} gl_program;

typedef struct gl_shared {
    blitref_handles textures, renderbuffers, buffers, programs, samplers, lists;
} gl_shared;

typedef struct gl_combiner {
    uint32_t function, sources[3], operands[3];
    double scale;
} gl_combiner;

typedef struct gl_unit {
    uint32_t textures[2]; /* 2D, then rectangle */
    uint32_t sampler, mode;
    gl_combiner combiners[2]; /* colour, then alpha */
    double color[4], lod_bias;
    bool replaces_coordinates;
} gl_unit;

/* Bits of a unit's enables. */
enum { UNIT_2D = 1, UNIT_RECTANGLE = 2, UNIT_OTHER_TEXTURES = 4 | 8 | 16, UNIT_GENERATES = 32 | 64 };

typedef struct gl_pixel_store {
    uint32_t alignment, row_length, skip_rows, skip_pixels;
    bool swaps_bytes, low_bit_first;
} gl_pixel_store;

/* What glPushAttrib saves, in its groups. */
typedef struct gl_state {
    uint64_t enables; /* a bit for each row of the table of capabilities */
    uint32_t unknown_enables[UNKNOWN_CAPABILITIES];
    uint16_t unit_enables[UNITS];
    struct {
        float values[ARRAYS][4];
        double raster[4];
        float raster_color[4];
        bool raster_invalid;
        blitref_doubt raster_doubt;
    } current;
    struct {
        blitref_blend blend;
        uint32_t alpha_function, window_buffer;
        double alpha_reference, clear[4];
        uint8_t unwritten;
    } color;
    struct {
        uint32_t function;
        double clear;
        bool writes;
    } depth;
    double viewport[6], scissor[4], zoom[2]; /* the viewport ends with the depth range */
    struct {
        gl_unit units[UNITS];
        uint32_t active;
    } texture;
    struct {
        uint32_t cull, front, mode;
        double offset[2];
    } polygon;
    double line_width, point_size;
    double planes[BLITREF_CLIP_PLANES][4]; /* in eye space; not a number if that is not known */
    uint32_t shade_model, matrix_mode, stencil_function;
} gl_state;

/* What glPushClientAttrib saves. */
typedef struct gl_client_state {
    gl_pixel_store unpack;
    gl_arrays *arrays;        /* held */
    gl_buffer *vertex_buffer; /* held */
    uint32_t active_unit;
} gl_client_state;

typedef struct gl_matrices {
    double stack[MATRIX_DEPTH][16];
    size_t top;
} gl_matrices;

typedef struct gl_context {
    blitref_replay *replay;
    gl_shared *shared;  /* held */
    gl_texture *window; /* held */
    bool es;
    blitref_doubt doubt; /* about every draw from here on */

    gl_state state;
    gl_client_state client;
    struct {
        uint32_t groups;
        gl_state state;
    } saved[ATTRIBUTE_DEPTH];
    struct {
        uint32_t groups;
        gl_client_state state;
    } saved_client[ATTRIBUTE_DEPTH];
    size_t saved_count, saved_client_count;
    gl_matrices matrices[2 + FIXED_UNITS]; /* in the order of the uniforms */

    blitref_handles vertex_arrays, framebuffers, buffer_bindings;
    struct {
        gl_buffer *buffer; /* held */
        uint64_t offset;
    } uniform_buffers[UNIFORM_BINDINGS];
    uint32_t draw_framebuffer, read_framebuffer, renderbuffer, multisample_texture, restart_index;
    bool selects, reads_front, first_provokes, depth_from_zero, has_texture_q, has_point_parameters;
    gl_program *program; /* held */
    blitref_glsl_program fixed;

    bool has_begun;
    uint32_t begun_mode, begun_count; /* between glBegin and glEnd */
    float *begun;                     /* held: each vertex's current values */
    struct gl_list *open_list;        /* held */
    uint32_t open_list_name, list_base;
    bool executes_list;
    int32_t list_depth;
    const gl_arrays *list_arrays; /* those that the draw in hand was compiled with, or NULL */
} gl_context;

struct blitref_gl {
    blitref_replay *replay;
    blitref_handles contexts, windows, current;    /* the last by thread */
    bool wants_srgb, wants_samples, wants_desktop; /* of the next window or context */
};

/* A function that is replayed. Its names have no vendor's suffix. */
typedef struct gl_function {
    const char *names;
    void (*replay)(gl_context *c, const blitref_call *call);
    uint32_t flags;
} gl_function;

enum {
    TYPED = 1,    /* a count, a type and "v" may follow the name; see the next enum */
    UNLISTED = 2, /* it is carried out at once, and never compiled into a display list */
    DRAWS_ARRAYS = 4,
};

/* A signature's `variant`. */
enum { VARIANT_COUNT = 7, VARIANT_ROWS_SHIFT = 3, VARIANT_NORMALIZED = 1 << 6, VARIANT_TYPE_SHIFT = 8 };

/* Each table ends in a row of zeros. */
extern const gl_function blitref_gl_state_functions[], blitref_gl_matrix_functions[],
    blitref_gl_buffer_functions[], blitref_gl_vertex_functions[], blitref_gl_texture_functions[],
    blitref_gl_framebuffer_functions[], blitref_gl_program_functions[], blitref_gl_list_functions[],
    blitref_gl_raster_functions[];

static inline bool blitref_gl_named(const blitref_call *call, const char *part) {
    return strstr(call->signature->name, part) != NULL;
}

static inline blitref_heap *blitref_gl_heap(const gl_context *c) {
    return &c->replay->heap;
}

/* opengl.c */
void blitref_gl_execute(gl_context *c, const blitref_call *call);
void blitref_gl_give_up(gl_context *c, const blitref_call *call);
void blitref_gl_delete(gl_context *c, blitref_handles *objects, const blitref_call *call);

/* windows.c: false if the call is not one of the window system's. */
bool blitref_gl_window_call(blitref_gl *gl, const blitref_call *call);
void blitref_gl_fit_window(gl_context *c, const blitref_call *call, const double viewport[4]);

/* state.c and capabilities.c */
void blitref_gl_state_init(gl_context *c);
uint64_t blitref_gl_capability_bit(uint32_t wanted);
bool blitref_gl_enabled(const gl_context *c, uint32_t wanted);
void blitref_gl_enable(gl_context *c, const blitref_call *call);
uint64_t blitref_gl_enables_in(uint32_t groups);
void blitref_gl_capability_doubts(const gl_context *c, blitref_batch *batch);

/* matrices.c */
void blitref_gl_matrices_init(gl_context *c);

static inline const double *blitref_gl_matrix(const gl_context *c, size_t stack) {
    return c->matrices[stack].stack[c->matrices[stack].top];
}

/* buffers.c */
gl_buffer *blitref_gl_buffer_of(gl_context *c, const blitref_value *blob);
gl_buffer *blitref_gl_bound_buffer(const gl_context *c, uint32_t target);
const uint8_t *blitref_gl_buffer_bytes(const gl_buffer *buffer, uint64_t offset, uint64_t size);
gl_arrays *blitref_gl_arrays_copy(gl_context *c, const gl_arrays *from, bool with_contents);
void blitref_gl_arrays_set(gl_arrays *to, const gl_arrays *from);

/* pixels.c: a block of packed RGBA, or NULL with a doubt. */
uint8_t *blitref_gl_unpack(gl_context *c, blitref_box size, uint32_t format, uint32_t type,
                           const blitref_value *pixels, blitref_doubt *doubt);

/* textures.c */
gl_texture *blitref_gl_texture(gl_context *c, blitref_handles *objects, uint64_t name);
gl_texture *blitref_gl_unit_texture(const gl_context *c, uint32_t unit);
void blitref_gl_allocate(gl_context *c, gl_texture *texture, uint32_t format, int64_t width, int64_t height);
gl_texture *blitref_gl_bound_texture(gl_context *c, uint32_t target);

/* samplers.c */
void blitref_gl_sampler_call(gl_context *c, const blitref_call *call);
void blitref_gl_texture_parameter(gl_context *c, const blitref_call *call);
void blitref_gl_bind_unit(const gl_context *c, uint32_t unit, blitref_binding *binding);

/* framebuffers.c */
gl_texture *blitref_gl_read_target(gl_context *c);
bool blitref_gl_aim(gl_context *c, blitref_batch *batch);

/* fixed.c */
void blitref_gl_environment(gl_context *c, const blitref_call *call);
void blitref_gl_fixed_fragment(gl_context *c, blitref_batch *batch);

/* draw.c: the vertices of one draw. */
typedef struct gl_vertices {
    gl_context *context;
    const gl_arrays *arrays;  /* NULL: those since glBegin */
    const gl_buffer *indices; /* NULL: they are in order */
    uint64_t first;           /* vertex, or byte of `indices` */
    uint32_t index_type, count, mode, instances, instance;
    int64_t base, restart;
    int32_t target_height;
    int64_t locations[BLITREF_MAX_TAPE_INPUTS / 4];
} gl_vertices;

void blitref_gl_draw(gl_context *c, gl_vertices *vertices);

/* lists.c */
void blitref_gl_compile(gl_context *c, blitref_call *call);
void blitref_gl_mark_font(gl_context *c, uint32_t first, uint32_t count);

#endif
