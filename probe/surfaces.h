/* The DirectDraw side of the DX6 and DX7 devices. IDirectDraw7 and IDirectDrawSurface7 only add methods
 * after those of version 4, so both devices' objects are held as version 4. */
#ifndef PROBE_SURFACES_H
#define PROBE_SURFACES_H

#include "device.h"

#include <d3d.h>

typedef struct surfaces {
    IDirectDraw4 *ddraw; /* set by the device, before surfaces_open */
    IDirectDrawSurface4 *target, *depth, *texture;
    IDirectDrawPalette *palette;
    DDPIXELFORMAT depth_format; /* set by surfaces_note_depth_format */
    uint32_t target_bytes;
    bool hardware;
} surfaces;

extern surfaces dd;

/* The callbacks of EnumZBufferFormats and EnumTextureFormats; the second's context is the device_facts. */
HRESULT CALLBACK surfaces_note_depth_format(DDPIXELFORMAT *format, void *context);
HRESULT CALLBACK surfaces_note_texture_format(DDPIXELFORMAT *format, void *context);

/* Tries each target format, the deepest first, until `create_device` accepts one. */
bool surfaces_open(HWND window, bool hardware, bool (*list_depth_formats)(void), bool (*create_device)(void));
void surfaces_close(void);
const GUID *surfaces_device_guid(void);

void surfaces_write_caps(DWORD device_caps, const D3DPRIMCAPS *triangles, device_facts *facts);
bool surfaces_load(blitref_sheet_id sheet, const blitref_sweep *sweep);
void surfaces_unload(void);
bool surfaces_read(uint32_t *pixels);

#endif
