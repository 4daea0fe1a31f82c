/* What the matrix needs of a Direct3D device, whichever the API. One device is open at a time. */
#ifndef PROBE_DEVICE_H
#define PROBE_DEVICE_H

#include "evidence/direct3d/probe/matrix.h"
#include "receipt.h"

/* Old cards want textures that are square, a power of two, and not tiny. */
enum { TEXTURE_SIDE = 8, TARGET_SIDE = 128 };

#define RELEASE(object)                        \
    do {                                       \
        if (object)                            \
            (object)->lpVtbl->Release(object); \
        (object) = NULL;                       \
    } while (0)

/* D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1 */
enum { VERTEX_FORMAT = 0x144 };
typedef struct vertex {
    float x, y, z, rhw;
    DWORD diffuse;
    float u, v;
} vertex;

typedef struct device_facts {
    bool lists[BLITREF_SHEET_COUNT]; /* the sheet's format was enumerated */
    bool alpha_palette;              /* D3DPTEXTURECAPS_ALPHAPALETTE */
} device_facts;

typedef struct device {
    const char *api, *library;
    bool d3d9;
    /* Writes the driver, the caps, the formats and the target to the receipt. */
    bool (*open)(HMODULE library, HWND window, bool hardware, device_facts *facts);
    void (*close)(void); /* also after a failed open */
    /* Makes a fresh texture and binds it. Writes its key and its palette as read back. */
    bool (*load)(blitref_sheet_id sheet, const blitref_sweep *sweep);
    bool (*unload)(void); /* also after a failed load */
    bool (*clear)(void);
    bool (*begin)(void);
    bool (*end)(void);
    /* Sets a state, and reads it back. */
    bool (*set)(blitref_matrix_state state, DWORD *read_back);
    bool (*draw)(vertex strip[4]);
    bool (*read)(uint32_t *pixels);
} device;

extern const device device_dx6, device_dx7, device_d3d9;

/* These methods are spelt alike in all three APIs, on three unrelated types. */
#define DEFINE_SCENE_AND_STATE_CALLS(dev)                                                        \
    static bool begin(void) {                                                                    \
        return CALL0(dev, BeginScene);                                                           \
    }                                                                                            \
    static bool end(void) {                                                                      \
        return CALL0(dev, EndScene);                                                             \
    }                                                                                            \
    static bool set(blitref_matrix_state state, DWORD *read_back) {                              \
        if (state.stage < 0)                                                                     \
            return CALL(dev, SetRenderState, state.number, state.value) &&                       \
                   CALL(dev, GetRenderState, state.number, read_back);                           \
        return CALL(dev, SetTextureStageState, (DWORD)state.stage, state.number, state.value) && \
               CALL(dev, GetTextureStageState, (DWORD)state.stage, state.number, read_back);     \
    }

/* NULL where this Windows is too old to have it. */
#define FIND_FUNCTION(type, library, name) ((type)(void (*)(void))GetProcAddress((library), (name)))

/* matrix.c */
void run_matrix(const device *d, const device_facts *facts);
void fill_texture(void *bits, LONG pitch, blitref_sheet_id sheet, const blitref_sweep *sweep);
void fill_palette(PALETTEENTRY entries[256], const blitref_sweep *sweep);
void write_palette(const PALETTEENTRY entries[256]);
void copy_target(uint32_t *pixels, const void *bits, LONG pitch, uint32_t pixel_bytes);

/* system.c */
void write_system(void);
HMODULE load_runtime(const char *name); /* writes "runtime" */
/* `ids`: vendor, device, subsystem, revision. */
void write_driver_identity(const char *description, const char *file, LARGE_INTEGER version,
                           const DWORD ids[4]);

#endif
