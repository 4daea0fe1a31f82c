#include "surfaces.h"

surfaces dd;

typedef struct named_format {
    const char *name;
    DWORD flags, bits, red, green, blue, alpha;
} named_format;

enum { TARGET_FORMATS = 3, RGBA = DDPF_RGB | DDPF_ALPHAPIXELS };

static const named_format formats[] = {
    {"X8R8G8B8", DDPF_RGB, 32, 0xff0000, 0xff00, 0xff, 0},
    {"R5G6B5", DDPF_RGB, 16, 0xf800, 0x7e0, 0x1f, 0},
    {"X1R5G5B5", DDPF_RGB, 16, 0x7c00, 0x3e0, 0x1f, 0},
    {"A8R8G8B8", RGBA, 32, 0xff0000, 0xff00, 0xff, 0xff000000},
    {"A4R4G4B4", RGBA, 16, 0xf00, 0xf0, 0xf, 0xf000},
    {"A1R5G5B5", RGBA, 16, 0x7c00, 0x3e0, 0x1f, 0x8000},
    {"P8", DDPF_RGB | DDPF_PALETTEINDEXED8, 8, 0, 0, 0, 0},
};

/* Each sheet's format, exactly as the device listed it. */
static DDPIXELFORMAT listed[BLITREF_SHEET_COUNT];

const GUID *surfaces_device_guid(void) {
    return dd.hardware ? &IID_IDirect3DHALDevice : &IID_IDirect3DRGBDevice;
}

static const char *format_name(const DDPIXELFORMAT *format) {
    if (format->dwFlags & DDPF_PALETTEINDEXED8)
        return format->dwRGBBitCount == 8 ? "P8" : NULL;
    for (size_t i = 0; i < ARRAYSIZE(formats); i++)
        if (format->dwFlags == formats[i].flags && format->dwRGBBitCount == formats[i].bits &&
            format->dwRBitMask == formats[i].red && format->dwGBitMask == formats[i].green &&
            format->dwBBitMask == formats[i].blue &&
            (!formats[i].alpha || format->dwRGBAlphaBitMask == formats[i].alpha))
            return formats[i].name;
    return NULL;
}

HRESULT CALLBACK surfaces_note_texture_format(DDPIXELFORMAT *format, void *context) {
    device_facts *facts = context;
    const char *name = format_name(format);
    receipt_open(NULL, '{');
    receipt_text("name", name);
    receipt_hex("flags", format->dwFlags);
    receipt_hex("fourcc", format->dwFourCC);
    receipt_number("bits", format->dwRGBBitCount);
    receipt_hex("red", format->dwRBitMask);
    receipt_hex("green", format->dwGBitMask);
    receipt_hex("blue", format->dwBBitMask);
    receipt_hex("alpha", format->dwRGBAlphaBitMask);
    receipt_close('}');
    for (blitref_sheet_id sheet = 0; name && sheet < BLITREF_SHEET_COUNT; sheet++) {
        if (!facts->lists[sheet] && lstrcmpA(name, blitref_matrix_sheet(sheet).format) == 0) {
            facts->lists[sheet] = true;
            listed[sheet] = *format;
        }
    }
    return D3DENUMRET_OK;
}

/* Many old cards need depth as wide as colour. */
HRESULT CALLBACK surfaces_note_depth_format(DDPIXELFORMAT *format, void *context) {
    (void)context;
    const bool fits = format->dwZBufferBitDepth == 8 * dd.target_bytes;
    if (fits || !dd.depth_format.dwSize)
        dd.depth_format = *format;
    return fits ? D3DENUMRET_CANCEL : D3DENUMRET_OK;
}

static DDSURFACEDESC2 describe(DWORD side, DWORD caps, DDPIXELFORMAT format) {
    return (DDSURFACEDESC2){.dwSize = sizeof(DDSURFACEDESC2),
                            .dwFlags = DDSD_CAPS | DDSD_WIDTH | DDSD_HEIGHT | DDSD_PIXELFORMAT,
                            .dwWidth = side,
                            .dwHeight = side,
                            .ddpfPixelFormat = format,
                            .ddsCaps = {.dwCaps = caps}};
}

static bool create_target(const named_format *named, bool (*list_depth_formats)(void)) {
    const DWORD memory = dd.hardware ? DDSCAPS_VIDEOMEMORY : DDSCAPS_SYSTEMMEMORY;
    const DDPIXELFORMAT format = {.dwSize = sizeof format,
                                  .dwFlags = named->flags,
                                  .dwRGBBitCount = named->bits,
                                  .dwRBitMask = named->red,
                                  .dwGBitMask = named->green,
                                  .dwBBitMask = named->blue};
    dd.target_bytes = named->bits / 8;
    dd.depth_format.dwSize = 0;
    if (!list_depth_formats() || !dd.depth_format.dwSize)
        return false;
    DDSURFACEDESC2 target = describe(TARGET_SIDE, DDSCAPS_OFFSCREENPLAIN | DDSCAPS_3DDEVICE | memory, format);
    DDSURFACEDESC2 depth = describe(TARGET_SIDE, DDSCAPS_ZBUFFER | memory, dd.depth_format);
    return CALL(dd.ddraw, CreateSurface, &target, &dd.target, NULL) &&
           CALL(dd.ddraw, CreateSurface, &depth, &dd.depth, NULL) &&
           CALL(dd.target, AddAttachedSurface, dd.depth);
}

static void write_driver(void) {
    /* Version 7 fills a longer struct that starts the same, and some runtimes write past even that. */
    static union {
        DDDEVICEIDENTIFIER id;
        char room[2 * sizeof(DDDEVICEIDENTIFIER2)];
    } identity;
    if (!CALL(dd.ddraw, GetDeviceIdentifier, &identity.id, 0))
        return;
    const DDDEVICEIDENTIFIER *id = &identity.id;
    write_driver_identity(id->szDescription, id->szDriver, id->liDriverVersion,
                          (const DWORD[]){id->dwVendorId, id->dwDeviceId, id->dwSubSysId, id->dwRevision});
}

bool surfaces_open(HWND window, bool hardware, bool (*list_depth_formats)(void),
                   bool (*create_device)(void)) {
    dd.hardware = hardware;
    write_driver();
    if (!CALL(dd.ddraw, SetCooperativeLevel, window, DDSCL_NORMAL))
        return false;
    for (size_t i = 0; i < TARGET_FORMATS; i++) {
        if (create_target(&formats[i], list_depth_formats) && create_device()) {
            receipt_text("target", formats[i].name);
            receipt_number("depth_bits", dd.depth_format.dwZBufferBitDepth);
            return true;
        }
        RELEASE(dd.target);
        RELEASE(dd.depth);
    }
    return false;
}

void surfaces_close(void) {
    RELEASE(dd.target);
    RELEASE(dd.depth);
    RELEASE(dd.ddraw);
}

void surfaces_write_caps(DWORD device_caps, const D3DPRIMCAPS *triangles, device_facts *facts) {
    /* DirectX 6 refuses a size that it does not know. */
    DDCAPS_DX6 driver = {.dwSize = sizeof driver}, emulation = {.dwSize = sizeof emulation};
    CALL(dd.ddraw, GetCaps, (DDCAPS *)&driver, (DDCAPS *)&emulation);
    facts->alpha_palette = triangles->dwTextureCaps & D3DPTEXTURECAPS_ALPHAPALETTE;
    receipt_open("caps", '{');
    receipt_hex("device", device_caps);
    receipt_hex("texture", triangles->dwTextureCaps);
    receipt_hex("alpha_compare", triangles->dwAlphaCmpCaps);
    receipt_hex("source_blend", triangles->dwSrcBlendCaps);
    receipt_hex("destination_blend", triangles->dwDestBlendCaps);
    receipt_hex("palette", dd.hardware ? driver.dwPalCaps : emulation.dwPalCaps);
    receipt_hex("color_key", dd.hardware ? driver.dwCKeyCaps : emulation.dwCKeyCaps);
    receipt_close('}');
}

static bool attach_palette(bool alpha, const blitref_sweep *sweep) {
    static PALETTEENTRY entries[256], read_back[256];
    fill_palette(entries, sweep);
    DWORD flags = DDPCAPS_8BIT | DDPCAPS_ALLOW256 | (alpha ? DDPCAPS_ALPHA : 0);
    if (!CALL(dd.ddraw, CreatePalette, flags, entries, &dd.palette, NULL) ||
        !CALL(dd.texture, SetPalette, dd.palette) || !CALL(dd.palette, GetCaps, &flags) ||
        !CALL(dd.palette, GetEntries, 0, 0, 256, read_back))
        return false;
    receipt_hex("palette_flags", flags);
    write_palette(read_back);
    return true;
}

/* The key is part of the description, since some drivers ignore one that is set later. */
bool surfaces_load(blitref_sheet_id sheet, const blitref_sweep *sweep) {
    DDSURFACEDESC2 desc =
        describe(TEXTURE_SIDE, DDSCAPS_TEXTURE | (dd.hardware ? 0 : DDSCAPS_SYSTEMMEMORY), listed[sheet]);
    desc.ddsCaps.dwCaps2 = dd.hardware ? DDSCAPS2_TEXTUREMANAGE : 0;
    desc.dwFlags |= DDSD_CKSRCBLT;
    desc.ddckCKSrcBlt = (DDCOLORKEY){sweep->texels[0], sweep->texels[0]};
    DDCOLORKEY key = {0, 0};
    if (!CALL(dd.ddraw, CreateSurface, &desc, &dd.texture, NULL) ||
        (blitref_matrix_sheet(sheet).indexed &&
         !attach_palette(sheet == BLITREF_SHEET_ALPHA_PALETTE, sweep)) ||
        !CALL(dd.texture, Lock, NULL, &desc, DDLOCK_WAIT, NULL))
        return false;
    fill_texture(desc.lpSurface, desc.lPitch, sheet, sweep);
    if (!CALL(dd.texture, Unlock, NULL) || !CALL(dd.texture, GetColorKey, DDCKEY_SRCBLT, &key))
        return false;
    receipt_hex("key_low", key.dwColorSpaceLowValue);
    receipt_hex("key_high", key.dwColorSpaceHighValue);
    return true;
}

void surfaces_unload(void) {
    RELEASE(dd.texture);
    RELEASE(dd.palette);
}

bool surfaces_read(uint32_t *pixels) {
    DDSURFACEDESC2 desc = {.dwSize = sizeof desc};
    if (!CALL(dd.target, Lock, NULL, &desc, DDLOCK_WAIT | DDLOCK_READONLY, NULL))
        return false;
    copy_target(pixels, desc.lpSurface, desc.lPitch, dd.target_bytes);
    return CALL(dd.target, Unlock, NULL);
}
