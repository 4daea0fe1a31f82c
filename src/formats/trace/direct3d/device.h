/* The objects and the state of a Direct3D device. One device is followed at a time. */
#ifndef BLITREF_FORMATS_TRACE_DIRECT3D_DEVICE_H
#define BLITREF_FORMATS_TRACE_DIRECT3D_DEVICE_H

#include "base/box.h"
#include "formats/trace/direct3d/direct3d.h"
#include "formats/trace/frame/batch.h"
#include "formats/trace/frame/numbers.h"
#include "formats/trace/frame/target.h"
#include "scene/direct3d/sprite.h"

#include <string.h>

enum { STAGES = 8, STAGE_STATES = 33, SAMPLERS = 16, STREAMS = 16, CONSTANTS = 256, MOST_LOCKS = 64 };

/* A state is one array of numbers, so that a state block is that array and a mask. These are its parts. */
enum {
    AT_RENDER = 0,
    AT_STAGES = 256,
    AT_SAMPLERS = AT_STAGES + STAGES * STAGE_STATES,
    AT_MATRICES = AT_SAMPLERS + SAMPLERS * 16, /* world, view, projection, then each stage's */
    AT_VIEWPORT = AT_MATRICES + 16 * (3 + STAGES),
    AT_SCISSOR = AT_VIEWPORT + 6,
    AT_FVF = AT_SCISSOR + 4,
    AT_BASE_VERTEX,
    AT_PALETTE,
    AT_STREAMS,                              /* offset and stride */
    AT_CONSTANTS = AT_STREAMS + 2 * STREAMS, /* the vertex shader's, then the pixel shader's */
    NUMBERS = AT_CONSTANTS + 2 * 4 * CONSTANTS,
};

/* And its objects. */
enum {
    TEXTURES = 0,
    BUFFERS = SAMPLERS,
    INDICES = BUFFERS + STREAMS,
    DECLARATION,
    VERTEX_SHADER,
    PIXEL_SHADER,
    OBJECTS
};

/* Direct3D's numbers for the render states that are read. */
enum {
    RS_ZENABLE = 7,
    RS_FILLMODE,
    RS_SHADEMODE,
    RS_ZWRITEENABLE = 14,
    RS_ALPHATESTENABLE,
    RS_LASTPIXEL,
    RS_SRCBLEND = 19,
    RS_DESTBLEND,
    RS_CULLMODE = 22,
    RS_ZFUNC,
    RS_ALPHAREF,
    RS_ALPHAFUNC,
    RS_DITHERENABLE,
    RS_ALPHABLENDENABLE,
    RS_FOGENABLE,
    RS_SPECULARENABLE,
    RS_EDGEANTIALIAS = 40,
    RS_COLORKEYENABLE,
    RS_ZBIAS = 47,
    RS_STENCILENABLE = 52,
    RS_STENCILFUNC = 56,
    RS_TEXTUREFACTOR = 60,
    RS_WRAP0 = 128,
    RS_LIGHTING = 137,
    RS_COLORKEYBLENDENABLE = 144,
    RS_VERTEXBLEND = 151,
    RS_CLIPPLANEENABLE,
    RS_POINTSIZE = 154,
    RS_POINTSPRITEENABLE = 156,
    RS_POINTSCALEENABLE,
    RS_COLORWRITEENABLE = 168,
    RS_BLENDOP = 171,
    RS_SCISSORTESTENABLE = 174,
    RS_ANTIALIASEDLINEENABLE = 176,
    RS_BLENDFACTOR = 193,
    RS_SRGBWRITEENABLE,
    RS_DEPTHBIAS,
    RS_SEPARATEALPHABLENDENABLE = 206,
    RS_SRCBLENDALPHA,
    RS_DESTBLENDALPHA,
    RS_BLENDOPALPHA,
};

/* Likewise for stages and samplers. */
enum {
    TSS_COLOROP = 1,
    TSS_COLORARG1,
    TSS_COLORARG2,
    TSS_ALPHAOP,
    TSS_ALPHAARG1,
    TSS_ALPHAARG2,
    TSS_TEXCOORDINDEX = 11,
    TSS_TEXTURETRANSFORMFLAGS = 24,
    TSS_COLORARG0 = 26,
    TSS_ALPHAARG0,
    TSS_RESULTARG,
};
enum {
    SAMP_ADDRESSU = 1,
    SAMP_ADDRESSV,
    SAMP_BORDERCOLOR = 4,
    SAMP_MAGFILTER,
    SAMP_MINFILTER,
    SAMP_MIPFILTER,
    SAMP_MIPMAPLODBIAS,
    SAMP_MAXMIPLEVEL,
    SAMP_SRGBTEXTURE = 11,
};

/* A vertex tape has four inputs for each of these. */
enum {
    SLOT_POSITION,
    SLOT_COLOR,
    SLOT_SPECULAR,
    SLOT_TEXTURE,
    SLOT_NORMAL = SLOT_TEXTURE + STAGES,
    SLOT_SIZE,
    SLOTS
};

typedef struct d3d_element {
    uint32_t stream, offset, count; /* a count of 0: the vertices lack it */
    blitref_number_type type;
    bool normalized, reversed;
} d3d_element;

typedef struct d3d_layout {
    d3d_element slots[SLOTS];
    bool transformed;
    uint32_t stride; /* of an FVF */
} d3d_layout;

/* A block. Whoever else holds one sees no change. */
typedef struct d3d_palette {
    blitref_color entries[256];
    bool known[256], has_alpha;
} d3d_palette;

/* A block: a surface, a texture, or with no size a buffer. */
typedef struct d3d_resource {
    int32_t width, height, level_count;
    blitref_texel_format format;
    int32_t dxt;                           /* 1, 3 or 5; with neither this nor a format it is not modelled */
    uint32_t size;                         /* of a buffer */
    uint8_t *levels[BLITREF_IMAGE_LEVELS]; /* held: packed rows; NULL: zeros */
    bool generates_mipmaps, multisampled, is_screen;
    blitref_doubt doubt;
    blitref_color_key key;

    blitref_traced_image *image; /* held: made from the above when needed */
    bool drawn;                  /* the image is the content, and `levels` are out of date */
    d3d_palette *image_palette;  /* held: the one that the image was made with */
    blitref_d3d_facts facts;
} d3d_resource;

/* A block: whatever an interface pointer stands for. Each kind uses a few of the members. */
typedef struct d3d_object {
    d3d_resource *resource; /* held */
    int32_t level;
    struct d3d_object *palette, *back;     /* held: of a DirectDraw surface */
    bool is_primary, has_depth, has_third; /* the last: its chain has more than two buffers */
    d3d_palette *entries;                  /* held: of a palette */
    d3d_layout layout;                     /* of a declaration, or of a buffer with an FVF */
    blitref_tape tape;                     /* of a shader */
} d3d_object;

/* A block. */
typedef struct d3d_state {
    double numbers[NUMBERS];
    d3d_object *objects[OBJECTS]; /* held */
    bool recorded[NUMBERS + OBJECTS];
    bool partial; /* of the pixel or the vertex states alone */
} d3d_state;

typedef struct d3d_lock {
    d3d_resource *resource; /* held; NULL: the place is free */
    int32_t level;
    uint64_t address, size; /* of a buffer; of a surface, `size` is the pitch */
    uint64_t offset;        /* in a buffer */
    blitref_box box;
    bool written;
} d3d_lock;

struct blitref_d3d {
    blitref_replay *replay;
    blitref_d3d_api api;
    blitref_handles objects, palettes, state_blocks, shaders; /* the last three by the program's numbers */
    d3d_state *state, *recording;
    d3d_object *back_buffer, *target; /* held */
    bool has_depth, keeps_back_buffer;
    int32_t mode[3]; /* DirectDraw's: width, height and bits */
    d3d_lock locks[MOST_LOCKS];
    blitref_tape vertex, fragment; /* of the fixed functions */
    blitref_doubt doubt;           /* about every frame from here on */
};

/* A method that is replayed, if the call succeeded. */
typedef struct d3d_method {
    const char *interfaces, *names;
    void (*replay)(blitref_d3d *d, const blitref_call *call);
} d3d_method;

#define DEVICES "IDirect3DDevice7* IDirect3DDevice8* IDirect3DDevice9*"

/* Each table ends in a row of zeros. */
extern const d3d_method blitref_d3d_device_methods[], blitref_d3d_state_methods[], blitref_d3d_lock_methods[],
    blitref_d3d_draw_methods[], blitref_d3d_directdraw_methods[], blitref_d3d_shader_methods[];

static inline uint32_t blitref_d3d_number(const blitref_d3d *d, size_t at) {
    return (uint32_t)blitref_whole(d->state->numbers[at]);
}

/* A state that holds the bits of a float. */
static inline double blitref_d3d_float(const blitref_d3d *d, size_t at) {
    const uint32_t bits = blitref_d3d_number(d, at);
    return blitref_number_read((const uint8_t *)&bits, BLITREF_FLOAT32, false);
}

/* Of texels or, for DXT, of blocks. */
static inline int32_t blitref_d3d_rows(const d3d_resource *resource, int32_t height) {
    return resource->dxt ? (height + 3) / 4 : height;
}

/* directdraw.c */
void blitref_d3d_read_palette(d3d_palette *palette, uint32_t first, const blitref_value *entries);

/* direct3d.c */
bool blitref_d3d_is(const blitref_call *call, const char *names);
const blitref_value *blitref_d3d_parameter(const blitref_call *call, const char *names);
d3d_object *blitref_d3d_object(const blitref_d3d *d, const blitref_call *call, size_t index);
d3d_resource *blitref_d3d_resource(const blitref_d3d *d, const blitref_call *call, size_t index);
d3d_object *blitref_d3d_new_object(blitref_d3d *d, d3d_resource *resource); /* takes the reference */
d3d_object *blitref_d3d_hand_out(blitref_d3d *d, const blitref_value *pointer,
                                 d3d_object *object); /* likewise */
blitref_box blitref_d3d_rect(const blitref_value *rect, blitref_box otherwise);
void blitref_d3d_give_up(blitref_d3d *d, const blitref_call *call);

/* states.c */
void blitref_d3d_reset_state(blitref_d3d *d);
void blitref_d3d_cover_target(blitref_d3d *d);
void blitref_d3d_set_object(blitref_d3d *d, size_t at, d3d_object *object);
void blitref_d3d_set_number(blitref_d3d *d, size_t at, double value);

/* resources.c */
d3d_resource *blitref_d3d_new_resource(blitref_d3d *d, int64_t width, int64_t height, uint32_t format);
blitref_box blitref_d3d_level_box(const d3d_resource *resource, int32_t level);
blitref_box blitref_d3d_whole(const d3d_object *surface);
size_t blitref_d3d_row_bytes(const d3d_resource *resource, int32_t width);
uint8_t *blitref_d3d_edit(blitref_d3d *d, d3d_resource *resource, int32_t level);
blitref_traced_image *blitref_d3d_image(blitref_d3d *d, const d3d_object *object);
blitref_traced_image **blitref_d3d_draw_into(blitref_d3d *d, const d3d_object *object);
void blitref_d3d_show_written(blitref_d3d *d, d3d_resource *resource, blitref_box box);
void blitref_d3d_forget(d3d_resource *resource, blitref_doubt doubt);
void blitref_d3d_present(blitref_d3d *d, const d3d_object *surface);

/* copies.c */
typedef struct d3d_copy {
    const d3d_object *from, *to;
    blitref_box source, target;
    blitref_filter filter; /* DEFAULT: how it is stretched is not known */
    bool keyed;
} d3d_copy;

void blitref_d3d_copy(blitref_d3d *d, const d3d_copy *copy);
void blitref_d3d_copy_levels(blitref_d3d *d, const d3d_object *from, const d3d_object *to);
void blitref_d3d_fill(blitref_d3d *d, const d3d_object *to, blitref_box box, uint32_t texel);

/* vertices.c */
d3d_layout blitref_d3d_fvf_layout(uint32_t fvf);
void blitref_d3d_declare(blitref_d3d *d, const blitref_call *call);
uint32_t blitref_d3d_slot_of(uint32_t usage, uint32_t index); /* SLOTS: none */
void blitref_d3d_fixed_vertex(blitref_d3d *d, const d3d_layout *layout, blitref_batch *batch);

/* pipeline.c */
blitref_box blitref_d3d_clip(const blitref_d3d *d);
void blitref_d3d_bind(blitref_d3d *d, uint32_t unit, blitref_binding *binding);
void blitref_d3d_pipeline(blitref_d3d *d, const d3d_layout *layout, blitref_batch *batch,
                          blitref_keying *keying);

/* bytecode.c */
void blitref_d3d_translate(blitref_replay *replay, const blitref_value *code, bool pixel, blitref_tape *tape);

#endif
